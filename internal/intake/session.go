package intake

import (
	"errors"
	"net/http"

	"github.com/google/uuid"
	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/format"
	"github.com/clienterrors/clienterrors/internal/problem"
	"github.com/clienterrors/clienterrors/internal/sessions"
	"github.com/clienterrors/clienterrors/internal/web"
)

const maxSessionBody = 4 << 10

var errSessionTooLarge = problem.New(problem.TooLarge, "The body is over 4 KiB.",
	"Send only app, environment, appVersion and started.")

// visitor is the sender of a session, who need not be signed in.
type visitor struct {
	ingest.Caller
	// unknown says that the visitor has a credential which could not be checked.
	unknown bool
}

// Session counts the start of a visit, and gives the page its user's mark.
func (h *Handlers) Session(c echo.Context) error {
	c.Response().Header().Set(echo.HeaderCacheControl, "no-store")
	who, err := h.identifyVisitor(c)
	if err != nil {
		return err
	}
	body := newBuffer()
	defer body.free()
	if err := web.BodyError(body.fill(c.Request().Body, maxSessionBody+1)); err != nil {
		return err
	} else if len(body.data) > maxSessionBody {
		return errSessionTooLarge
	}
	update, err := format.Session(body.data)
	if err != nil {
		return err
	}

	answer := struct {
		Owner   *string `json:"owner"`
		Counted bool    `json:"counted"`
	}{Counted: update.Started > 0 && h.countsSessionsOf(who)}
	if answer.Counted {
		h.countSession(who.Caller, update)
	}
	if !who.unknown {
		answer.Owner = new(h.config.Marks.Of(who.UserID, who.Known))
	}
	return c.JSON(http.StatusOK, answer)
}

// countSession scrubs the update's release, and counts it.
func (h *Handlers) countSession(caller ingest.Caller, u sessions.Update) {
	u.App, u.Environment, u.Version = h.config.Pipeline.CleanRelease(caller, u.App, u.Environment, u.Version)
	h.config.Sessions.Add(caller.Key(), u)
}

// countCrash counts a report's session as crashed, even if the report was over the limit.
// If the report is of an ignored group it tells the page, whose next crash is then its first.
func (h *Handlers) countCrash(c echo.Context, caller ingest.Caller, report *ingest.Report, signature int64) {
	if h.config.Sessions.Ignores(signature) {
		c.Response().Header().Set(web.HeaderIgnored, "true")
		return
	}
	update := sessions.Update{Crashed: 1, Signature: signature}
	update.App, update.Environment, update.Version = report.App, report.Environment, report.AppVersion
	if report.ReportID != uuid.Nil {
		update.ID = report.ReportID.String()
	}
	h.countSession(caller, update)
}

// identifyVisitor refuses only a page of a site that is not allowed, and a token that may not report.
func (h *Handlers) identifyVisitor(c echo.Context) (visitor, error) {
	r := c.Request()
	if h.config.Auth.MustAskApp(r) && !h.config.Auth.TakeSpareCall(r) {
		return h.unknownVisitor(c)
	}
	who, err := h.config.Web.Identify(c, true)
	switch {
	case errors.Is(err, auth.ErrUnavailable):
		return h.unknownVisitor(c)
	case errors.Is(err, auth.ErrInvalid): // a bearer token that has lapsed
		err = h.config.Web.CheckOrigin(c)
	}
	return visitor{Caller: callerOf(c, who)}, err
}

func (h *Handlers) unknownVisitor(c echo.Context) (visitor, error) {
	return visitor{Caller: callerOf(c, auth.Identity{}), unknown: true}, h.config.Web.CheckOrigin(c)
}

// countsSessionsOf reports whether a visitor's sessions are counted. Those of a visitor whose
// reports would be refused are not, since they could never be seen to crash.
func (h *Handlers) countsSessionsOf(who visitor) bool {
	return who.UserID != "" || who.unknown || h.config.AllowAnonymous
}
