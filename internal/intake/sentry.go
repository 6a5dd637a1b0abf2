package intake

import (
	"context"
	"encoding/hex"
	"net/http"
	"time"

	"github.com/google/uuid"
	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/format"
	"github.com/clienterrors/clienterrors/internal/problem"
	"github.com/clienterrors/clienterrors/internal/sessions"
	"github.com/clienterrors/clienterrors/internal/web"
)

// sentryBackOff is the time in which a bucket fills again. An SDK that waited
// only for the next token would be back at the limit with its second event.
const sentryBackOff = time.Minute

var errSentryLimit = problem.New(problem.RateLimited, "The caller is over the limit, and the event was dropped.",
	"Send no events until Retry-After has passed.")

// Sentry returns the handler of Sentry envelopes, by tunnel or by DSN. A DSN's
// key and project are public, so they are not looked at. Call it once.
func (h *Handlers) Sentry() echo.HandlerFunc {
	countSkipped := h.skipCounter("sentry", format.SentrySkips)
	handle := func(ctx context.Context, c echo.Context, caller ingest.Caller) error {
		var envelope format.Envelope
		result, err := h.submit(ctx, c, caller, anyEncoding, func(body []byte) (_ []ingest.Report, err error) {
			envelope, err = format.Sentry(body)
			return envelope.Reports, err
		})
		countSkipped(envelope.Skipped)
		if err == nil {
			for _, update := range envelope.Sessions {
				h.countSession(caller, update)
			}
		}
		switch {
		case err != nil:
			return err
		case result.Limited > 0:
			c.Response().Header().Set("X-Sentry-Rate-Limits", web.SetRetryAfter(c, sentryBackOff)+":error:key")
			return errSentryLimit
		case envelope.ID == uuid.Nil:
			return c.JSONBlob(http.StatusOK, []byte(`{}`))
		default:
			return c.JSONBlob(http.StatusOK, []byte(`{"id":"`+hex.EncodeToString(envelope.ID[:])+`"}`))
		}
	}
	return func(c echo.Context) error {
		if envelope, found := sessionsAlone(c.Request()); found {
			countSkipped(envelope.Skipped)
			return h.sentrySessions(c, envelope.Sessions)
		}
		return h.admit(c, format.SentryHasNoEvent, handle)
	}
}

// sessionsAlone returns the request's envelope if that is small, and holds sessions and no event.
func sessionsAlone(r *http.Request) (envelope format.Envelope, found bool) {
	if r.ContentLength > maxSessionBody {
		return envelope, false
	}
	found = bodyStartMatches(r, func(head []byte) bool {
		if len(head) > maxSessionBody || !format.SentryHasNoEvent(head) {
			return false
		}
		envelope, _ = format.Sentry(head) // one that is invalid has no sessions
		return len(envelope.Sessions) > 0
	})
	return envelope, found
}

// sentrySessions takes sessions as Session does: from anyone, and sparing the session URL.
func (h *Handlers) sentrySessions(c echo.Context, updates []sessions.Update) error {
	who, err := h.identifyVisitor(c)
	if err != nil {
		return uncounted{err}
	}
	if h.countsSessionsOf(who) {
		for _, update := range updates {
			h.countSession(who.Caller, update)
		}
	}
	return c.JSONBlob(http.StatusOK, []byte(`{}`))
}
