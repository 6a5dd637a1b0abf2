package console

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/internal/problem"
)

// SignInRoute is where a link leads, under Route.
const SignInRoute = "/sign-in"

const (
	sessionCookie = "clienterrors_console"
	// linkUser is the user id of whoever signed in by a link.
	linkUser = "clienterrors-console"
)

var errBadLink = problem.New(problem.Unauthenticated, "The link did not sign you in.", "Print a new one.")

// SignIn trades a link's ticket for a session. The ticket is spent by the time
// that a proxy logs it, and the answer is always a redirect, which takes it out
// of the address bar.
func (con *Console) SignIn(c echo.Context) error {
	ticket := c.QueryParam("ticket")
	if ticket == "" {
		return errBadLink
	}
	next := con.home + SignInRoute
	if con.spend(c, ticket) {
		con.setSession(c, con.config.Tickets.issue(sessionTicket), int(sessionTicket.life.Seconds()))
		next = con.home
	} else if con.hasSession(c) {
		next = con.home
	}
	return c.Redirect(http.StatusSeeOther, next)
}

// SignOut ends the session that a link started.
func (con *Console) SignOut(c echo.Context) error {
	con.setSession(c, "", -1)
	return c.Redirect(http.StatusSeeOther, con.home)
}

// spend reports whether ticket is a good link, used now for the first time.
func (con *Console) spend(c echo.Context, ticket string) bool {
	link, ok := con.config.Tickets.check(linkTicket, ticket)
	if !ok {
		return false
	}
	first, err := con.config.DB.SpendTicket(c.Request().Context(), link.ID, link.ExpiresAt.Time)
	if err != nil {
		con.config.Server.Explain(c, err) //nolint:errcheck // for its log line
	}
	return first
}

func (con *Console) hasSession(c echo.Context) bool {
	return slices.ContainsFunc(c.Request().CookiesNamed(sessionCookie), func(cookie *http.Cookie) bool {
		_, ok := con.config.Tickets.check(sessionTicket, cookie.Value)
		return ok
	})
}

func (con *Console) setSession(c echo.Context, ticket string, maxAge int) {
	c.SetCookie(&http.Cookie{
		Name: sessionCookie, Value: ticket, Path: con.home, MaxAge: maxAge,
		HttpOnly: true, Secure: c.Scheme() == "https", SameSite: http.SameSiteLaxMode,
	})
}
