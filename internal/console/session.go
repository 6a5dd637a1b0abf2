package console

import (
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/internal/signin"
)

const (
	sessionCookie = "clienterrors_console"
	// hadSessionCookie outlasts the session's own, so that the sign-in page can say that a session has ended.
	hadSessionCookie     = "clienterrors_had_session"
	hadSessionCookieLife = 7 * day
)

// SignOut ends the session on the server. If that fails the cookie stays, so that the person can try again.
func (con *Console) SignOut(c echo.Context) error {
	if err := con.endSessions(c); err != nil {
		return err
	}
	con.clearCookie(c, sessionCookie)
	con.clearCookie(c, hadSessionCookie)
	return c.Redirect(http.StatusSeeOther, con.noticePage(errSignedOut))
}

// setSession gives the browser a new session. It ends the one that this replaces,
// which no later Sign out could reach.
func (con *Console) setSession(c echo.Context, session signin.Session) error {
	if err := con.endSessions(c); err != nil {
		return err
	}
	con.setCookie(c, sessionCookie, session.Ticket, max(session.Life, time.Second))
	con.setCookie(c, hadSessionCookie, "1", hadSessionCookieLife)
	if _, err := c.Cookie(nextCookie); err == nil {
		con.clearCookie(c, nextCookie)
	}
	return nil
}

// findSession returns the holder of the request's session, or nil.
func (con *Console) findSession(c echo.Context) (holder *signin.Holder, err error) {
	for _, ticket := range sessionTickets(c) {
		if holder, err = con.config.SignIn.Sessions.Find(c.Response().Header(), c.Request(), ticket); holder != nil || err != nil {
			break
		}
	}
	return holder, err
}

// hadSession reports whether the browser was given a session, and has not signed out of it.
func hadSession(c echo.Context) bool {
	_, err := c.Cookie(hadSessionCookie)
	return err == nil || len(sessionTickets(c)) > 0
}

func (con *Console) endSessions(c echo.Context) error {
	for _, ticket := range sessionTickets(c) {
		if err := con.config.SignIn.Sessions.End(c.Request().Context(), ticket); err != nil {
			return err
		}
	}
	return nil
}

// sessionTickets returns the request's session cookies. There are several when
// another installation has set one for a wider path or domain.
func sessionTickets(c echo.Context) (tickets []string) {
	const most = 4
	for _, cookie := range c.Request().CookiesNamed(sessionCookie) {
		tickets = append(tickets, cookie.Value)
	}
	return tickets[:min(len(tickets), most)]
}

// setCookie sets a cookie that only the console's pages receive, and no script can read.
func (con *Console) setCookie(c echo.Context, name, value string, life time.Duration) {
	// A proxy may hide that the browser uses HTTPS, which the setting URL then tells.
	secure := c.Scheme() == "https" || strings.HasPrefix(con.config.SignIn.URL, "https://"+c.Request().Host+"/")
	c.SetCookie(&http.Cookie{
		Name: name, Value: value, Path: con.home, MaxAge: int(life.Seconds()),
		HttpOnly: true, Secure: secure, SameSite: http.SameSiteLaxMode,
	})
}

func (con *Console) clearCookie(c echo.Context, name string) {
	con.setCookie(c, name, "", -time.Second)
}
