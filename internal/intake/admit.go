package intake

import (
	"context"
	"errors"
	"net/netip"

	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/web"
)

// reportHandler handles a request that brings reports.
type reportHandler = func(ctx context.Context, c echo.Context, caller ingest.Caller) error

// uncounted is the refusal of a request that brought no report.
type uncounted struct{ error }

func (u uncounted) Unwrap() error { return u.error }

// CountRefusals wraps the handler of a route that takes reports, and counts a report that it refuses.
func (h *Handlers) CountRefusals(handler echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		err := web.Safely(handler, c)
		if err == nil {
			return nil
		}
		if _, ok := errors.AsType[uncounted](err); !ok {
			h.metrics.countFailure(h.config.Web.Classify(err).Code)
		}
		return err
	}
}

// admit lets those who may report through to handler.
//
// Each view of a signed-out page may send a Sentry transaction or a deprecation notice. To
// refuse those loses no report, so they are not counted as refused. noReport recognises
// such a body by its first bytes.
func (h *Handlers) admit(c echo.Context, noReport func(head []byte) bool, handler reportHandler) error {
	ctx, cancel := reportContext(c)
	defer cancel()
	who, err := h.config.Web.Identify(c, h.config.AllowAnonymous)
	if err != nil {
		if bodyStartMatches(c.Request(), noReport) {
			return uncounted{err}
		}
		return err
	}
	return handler(ctx, c, callerOf(c, who))
}

// reportContext outlives the connection: a tab that reports as it closes does not wait for the answer.
func reportContext(c echo.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(c.Request().Context()), web.Deadline)
}

func callerOf(c echo.Context, who auth.Identity) ingest.Caller {
	caller := ingest.Caller{UserID: who.UserID, Known: who.Known}
	if caller.UserID == "" {
		caller.Address, _ = netip.ParseAddr(c.RealIP())
	}
	return caller
}

func isUnauthenticated(err error) bool {
	return errors.Is(err, auth.ErrNoCredentials) || errors.Is(err, auth.ErrInvalid)
}
