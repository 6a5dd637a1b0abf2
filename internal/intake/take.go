package intake

import (
	"cmp"
	"context"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/ingest"
)

// take is all that the ways in share: it reads and decodes the body, runs the
// pipeline and counts the outcomes.
func (h *Handlers) take(ctx context.Context, c echo.Context, caller ingest.Caller, taken encodings, decode decoder) (result ingest.Result, err error) {
	// A large body's room is held to the end, as the reports are as large as it is.
	stay := stay{room: h.room, caller: caller}
	defer stay.leave()
	reports, err := readReports(ctx, c, &stay, taken, decode)
	if err != nil {
		return result, err
	}
	for i := range reports {
		reports[i].UserAgent = cmp.Or(reports[i].UserAgent, c.Request().UserAgent())
	}
	result, err = h.config.Pipeline.Submit(ctx, caller, reports...)
	stay.leave() // before giveWay may pause

	h.metrics.accepted.Add(float64(result.Stored))
	h.metrics.rateLimited.Add(float64(result.Limited))
	h.giveWay(result)
	return result, err
}

// giveWay holds back the answer to a dropped report while others are being stored.
// Answered at once, a flood would come straight back and queue ahead of them.
func (h *Handlers) giveWay(result ingest.Result) {
	const lately, pause = 100 * time.Millisecond, 20 * time.Millisecond
	if now := time.Now().UnixNano(); result.Stored > 0 {
		h.storedAt.Store(now)
	} else if result.Limited > 0 && time.Duration(now-h.storedAt.Load()).Abs() < lately {
		time.Sleep(pause)
	}
}
