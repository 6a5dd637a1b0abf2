package intake

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"sync"

	"github.com/clienterrors/clienterrors/internal/problem"
)

const (
	// MaxBody bounds a body, both as sent and unpacked.
	MaxBody = 1 << 20
	// A body over smallBody is read only while it holds one of largeBodies
	// slots. So large bodies share a fixed amount of memory, and ordinary
	// reports never wait behind them.
	smallBody   = 32 << 10
	largeBodies = 8
)

var (
	errTooLarge = problem.New(problem.TooLarge, "The body is over 1 MiB, as sent or unpacked.",
		"Shorten it before sending: no more than 4,000 characters of a stack are stored.")
	errBodyCut      = problem.New(problem.Validation, "The body ended early.", "Send the request again.")
	errBodySlow     = problem.New(problem.Timeout, "The body took too long to arrive.", "Send the request again.")
	errTooManyLarge = problem.New(problem.Unavailable, "Too many large bodies are being read.",
		"Send it again after Retry-After, or keep it under 32 KiB.")
)

var smallBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// body is the memory that one request's body holds.
type body struct {
	slots   chan struct{}
	hasSlot bool
	buffers [2]*bytes.Buffer // as sent, and unpacked
}

// withBody calls use with the request's body, unpacked. The bytes are valid
// only during the call.
func (s *Server) withBody(ctx context.Context, r *http.Request, taken encodings, use func(data []byte) error) error {
	if r.ContentLength > MaxBody {
		return errTooLarge
	}
	encoding, err := taken.of(r.Header)
	if err != nil {
		return err
	}
	b := body{slots: s.largeSlots}
	defer b.release()

	data, err := b.read(ctx, 0, r.Body, errBodyCut)
	if err == nil && encoding != nil {
		data, err = b.unpack(ctx, encoding, data)
	}
	if err != nil {
		return err
	}
	return use(data)
}

// read reads source to its end into the nth buffer. If source fails, so does
// read, with broken.
func (b *body) read(ctx context.Context, n int, source io.Reader, broken *problem.Error) ([]byte, error) {
	buffer := smallBuffers.Get().(*bytes.Buffer)
	buffer.Reset()
	b.buffers[n] = buffer

	limited := &io.LimitedReader{R: source, N: smallBody}
	_, err := buffer.ReadFrom(limited)
	if err == nil && limited.N == 0 {
		if err := b.takeSlot(ctx); err != nil {
			return nil, err
		}
		limited.N = MaxBody + 1 - smallBody
		_, err = buffer.ReadFrom(limited)
	}
	switch {
	case buffer.Len() > MaxBody:
		return nil, errTooLarge
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, errBodySlow
	case err != nil:
		return nil, broken
	}
	return buffer.Bytes(), nil
}

func (b *body) takeSlot(ctx context.Context) error {
	if b.hasSlot {
		return nil
	}
	select {
	case b.slots <- struct{}{}:
		b.hasSlot = true
		return nil
	case <-ctx.Done():
		return errTooManyLarge
	}
}

func (b *body) release() {
	for _, buffer := range b.buffers {
		if buffer != nil && buffer.Len() < smallBody {
			smallBuffers.Put(buffer)
		}
	}
	if b.hasSlot {
		<-b.slots
	}
}
