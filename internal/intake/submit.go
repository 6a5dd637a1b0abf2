package intake

import (
	"cmp"
	"context"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/ingest"
)

// submit does what all formats share: it reads and decodes the body, runs the
// pipeline and counts the outcomes.
func (h *Handlers) submit(ctx context.Context, c echo.Context, caller ingest.Caller, allowed encodings, decode decoder) (result ingest.Result, err error) {
	// A large body's reservation is held to the end, as its reports are as large as it is.
	reserved := h.budget.emptyReservation(caller)
	defer reserved.release()
	reports, err := readReports(ctx, c, &reserved, allowed, decode)
	if err != nil {
		return result, err
	}
	for i := range reports {
		reports[i].UserAgent = cmp.Or(reports[i].UserAgent, c.Request().UserAgent())
	}
	if len(reports) == 1 && reports[0].Owner != nil { // only the service's own format has marks
		caller = h.attribute(c, caller, &reports[0])
	}
	result, err = h.config.Pipeline.Submit(ctx, caller, reports...)
	if err == nil && len(reports) == 1 && reports[0].FirstCrash {
		h.countCrash(c, caller, &reports[0], result.Signature)
	}
	reserved.release() // slowFlood may pause

	h.metrics.accepted.Add(float64(result.Stored))
	h.metrics.rateLimited.Add(float64(result.Limited))
	h.slowFlood(result)
	return result, err
}

// slowFlood delays the answer to a dropped report while others are being stored.
// If it were answered at once, a flood would come straight back and queue ahead of them.
func (h *Handlers) slowFlood(result ingest.Result) {
	const recently, pause = 100 * time.Millisecond, 20 * time.Millisecond
	if now := time.Now().UnixNano(); result.Stored > 0 {
		h.storedAt.Store(now)
	} else if result.Limited > 0 && time.Duration(now-h.storedAt.Load()).Abs() < recently {
		time.Sleep(pause)
	}
}
