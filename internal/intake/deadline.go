package intake

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/labstack/echo/v4"
)

// Deadline is the time that a request has, so that it is answered within 10 s.
const Deadline = 9 * time.Second

// Within gives a route's requests a deadline.
func Within(limit time.Duration) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			ctx, cancel := context.WithTimeout(c.Request().Context(), limit)
			defer cancel()
			c.SetRequest(c.Request().WithContext(ctx))
			return next(c)
		}
	}
}

// sharedDeadline gives the reports that come close together one context, which
// spares each a timer and a channel. It ends by its deadline alone.
type sharedDeadline struct {
	latest atomic.Pointer[context.Context]
}

// context counts from the arrival of the request's first byte.
func (d *sharedDeadline) context(arrived time.Time) context.Context {
	const sharedFor = 100 * time.Millisecond
	wanted := arrived.Add(Deadline)
	if latest := d.latest.Load(); latest != nil {
		if deadline, _ := (*latest).Deadline(); deadline.Sub(wanted).Abs() < sharedFor {
			return *latest
		}
	}
	ctx, cancel := context.WithDeadline(context.Background(), wanted)
	context.AfterFunc(ctx, cancel) // no one request may cancel it
	d.latest.Store(&ctx)
	return ctx
}
