package intake

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/problem"
	"github.com/clienterrors/clienterrors/internal/web"
)

const (
	// MaxBody bounds a body, both as sent and unpacked.
	MaxBody = 1 << 20
	// A body of smallBody or more, as sent or unpacked, needs some of the body
	// budget. So large bodies share a fixed amount of memory, and ordinary reports never wait.
	smallBody = 32 << 10
	// slowAfter is how long a body may take to arrive while others wait for the budget.
	slowAfter = time.Second
)

var (
	errTooLarge = problem.New(problem.TooLarge, "The body is over 1 MiB, as sent or unpacked.",
		"Shorten it before sending: no more than 4,000 characters of a stack are stored.")
	errBudgetSpent = problem.New(problem.Unavailable, "Too many large bodies are being read.",
		"Send it again after Retry-After, or keep it under 32 KiB.")
)

// decoder turns a body into reports that keep no reference to it.
type decoder func(body []byte) ([]ingest.Report, error)

// readReports reads, unpacks and decodes the request's body. For a large body it first
// reserves memory, which it records in reserved.
func readReports(ctx context.Context, c echo.Context, reserved *reservation, allowed encodings, decode decoder) ([]ingest.Report, error) {
	r := c.Request()
	if r.ContentLength > MaxBody {
		return nil, errTooLarge
	}
	encoding, err := allowed.of(r.Header)
	if err != nil {
		return nil, err
	}
	sent := newBuffer()
	defer sent.free()

	err = web.BodyError(sent.fill(r.Body, smallBody))
	large := err == nil && len(sent.data) == smallBody
	if large && encoding != nil {
		// It may unpack to any size, and a caller's share cannot safely grow later.
		err = reserved.reserveShare(ctx, callerBytes)
	}
	if large && err == nil {
		err = receiveRest(ctx, c, reserved, sent)
	}
	if err != nil {
		return nil, err
	} else if len(sent.data) > MaxBody {
		return nil, errTooLarge
	}

	data := sent.data
	if encoding != nil {
		unpacked := newBuffer()
		defer unpacked.free()
		err = encoding.unpack(ctx, reserved, data, unpacked)
		data = unpacked.data
	} else if large {
		err = reserved.reserveToDecode(ctx, len(data))
	}
	if err != nil {
		return nil, err
	}
	return decode(data)
}

// bodyStartMatches reports whether test holds for the start of a plain or gzipped body. It
// reserves nothing, so it is fit for a caller who was refused. The body can still be read whole.
func bodyStartMatches(r *http.Request, test func(head []byte) bool) bool {
	sent, unpacked := newBuffer(), newBuffer()
	defer sent.free()
	defer unpacked.free()
	encoding, err := plainOrGzip.of(r.Header)
	if err != nil {
		return false
	}
	err = sent.fill(r.Body, smallBody)
	r.Body = struct {
		io.Reader
		io.Closer
	}{io.MultiReader(bytes.NewReader(bytes.Clone(sent.data)), r.Body), r.Body}
	switch {
	case err != nil:
		return false
	case encoding == nil:
		return test(sent.data)
	default:
		_ = encoding.read(sent.data, unpacked, smallBody) // a stream that is cut still has a start
		return test(unpacked.data)
	}
}

// receiveRest reads a large body on to its end, or to a byte over MaxBody.
func receiveRest(ctx context.Context, c echo.Context, reserved *reservation, sent *buffer) error {
	size := MaxBody + 1
	if declared := c.Request().ContentLength; declared > 0 {
		size = int(declared) + 1
	}
	if err := reserved.reserveToReceive(ctx, size); err != nil {
		return err
	}
	received := make(chan struct{})
	var watching sync.WaitGroup
	watching.Go(func() { abortSlowBody(http.NewResponseController(c.Response().Writer), reserved.budget, received) })
	defer watching.Wait()
	defer close(received)
	return web.BodyError(sent.fill(c.Request().Body, size))
}

// abortSlowBody ends the reading of a slow body as soon as another waits for the budget.
func abortSlowBody(conn *http.ResponseController, budget *bodyBudget, received <-chan struct{}) {
	for wait := slowAfter; ; wait = slowAfter / 10 {
		select {
		case <-received:
			return
		case <-time.After(wait):
			if budget.waitingToReceive.Load() > 0 {
				_ = conn.SetReadDeadline(time.Now())
				return
			}
		}
	}
}
