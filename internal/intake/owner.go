package intake

import (
	"time"

	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/format"
	"github.com/clienterrors/clienterrors/internal/owner"
	"github.com/clienterrors/clienterrors/internal/web"
	"github.com/clienterrors/clienterrors/scrub"
)

// tooSoonToReturn is less time than a user needs to sign out and in again. A younger report
// cannot have been delivered before while its owner was away.
const tooSoonToReturn = 3 * time.Second

// attribute compares a report's mark with the caller's, and so decides whose report it is.
// It returns the caller, with what the pipeline needs to store the report once, under that user.
func (h *Handlers) attribute(c echo.Context, caller ingest.Caller, report *ingest.Report) ingest.Caller {
	callersMark := h.config.Marks.Of(caller.UserID, caller.Known)
	c.Response().Header().Set(web.HeaderOwner, callersMark)
	if h.config.Now().Sub(report.OccurredAt) > tooSoonToReturn {
		caller.EarlierUserID = new("") // an earlier delivery may have been stored with no user
	}
	if owner.Same(*report.Owner, callersMark) {
		return caller
	}
	marked := h.config.Marks.Open(*report.Owner)
	if marked.Known != nil { // either of the two may have been at the page
		caller.Known = scrub.NewKnown(append(marked.Known.Values(), caller.Known.Values()...)...)
	}
	if report.ByCaller && caller.UserID != "" {
		report.Breadcrumbs = nil
		return caller
	}
	caller.NotOwner, caller.EarlierUserID = true, nil
	if marked.UserID != "" {
		caller.EarlierUserID = &marked.UserID
	}
	return caller
}

// hasRecentMark reports whether a body starts a report whose owner was lately signed in.
// Such a report is taken from a signed-out caller, whatever AllowAnonymous says.
func (h *Handlers) hasRecentMark(head []byte) bool {
	return h.config.Marks.Open(format.NativeOwner(head)).Recent
}
