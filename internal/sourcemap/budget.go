package sourcemap

import (
	"bytes"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"golang.org/x/sync/semaphore"

	"github.com/clienterrors/clienterrors/internal/problem"
)

const (
	// budgetBytes bounds the uploads that are arriving, or waiting to be stored. They are
	// held compressed, so this is room for about eight maps of the largest size.
	budgetBytes = 128 << 20
	// An upload takes from the budget one block at a time.
	blockBytes = 1 << 20
)

var errBusy = problem.New(problem.Unavailable, "Too many source maps are being uploaded at once.",
	"Send this one again after Retry-After.")

// uploadBudget bounds the memory of all uploads together.
type uploadBudget struct {
	free     *semaphore.Weighted
	refusals prometheus.Counter
}

func newUploadBudget(metrics prometheus.Registerer) *uploadBudget {
	return &uploadBudget{
		free: semaphore.NewWeighted(budgetBytes),
		refusals: promauto.With(metrics).NewCounter(prometheus.CounterOpts{
			Name: "clienterrors_upload_refusals_total", Help: "Uploads answered 503 because those under way had used up their memory.",
		}),
	}
}

// A budgetedBuffer holds the bytes of one upload. A write fails at once, with errBusy,
// when the budget is used up.
type budgetedBuffer struct {
	budget *uploadBudget
	blocks [][]byte
}

func (b *uploadBudget) newBuffer() *budgetedBuffer { return &budgetedBuffer{budget: b} }

func (b *budgetedBuffer) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0; {
		if len(b.blocks) == 0 || len(b.blocks[len(b.blocks)-1]) == blockBytes {
			if !b.budget.free.TryAcquire(blockBytes) {
				b.budget.refusals.Inc()
				return 0, errBusy
			}
			b.blocks = append(b.blocks, nil)
		}
		last := &b.blocks[len(b.blocks)-1]
		n := min(len(rest), blockBytes-len(*last))
		*last, rest = append(*last, rest[:n]...), rest[n:]
	}
	return len(p), nil
}

// bytes returns all that was written. It may be called once.
func (b *budgetedBuffer) bytes() []byte {
	defer clear(b.blocks)
	return bytes.Join(b.blocks, nil)
}

// release gives the buffer's blocks back to the budget.
func (b *budgetedBuffer) release() {
	b.budget.free.Release(int64(len(b.blocks)) * blockBytes)
	b.blocks = nil
}
