package console

import (
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/problem"
	"github.com/clienterrors/clienterrors/internal/web"
)

const policy = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// viewerKey holds a request's viewer in its echo.Context.
const viewerKey = "console.viewer"

var (
	errCrossSite = problem.New(problem.Forbidden, "This change was asked for by another site.",
		"Make it from the console's own pages. Behind a proxy, pass the Host header on unchanged.")
	errNotAdmin = problem.New(problem.Forbidden, "Groups are for admins.",
		"They hold the reports of all users. Sign in as a user who is named in CLIENTERRORS_ADMINS, or with a link.")
	errNoPage = problem.New(problem.NotFound, "There is no such page.", "Check the address.")
)

// viewer is who looks at a page.
type viewer struct {
	auth.Identity
	// HasSession is set when the sign-in is the console's own, which it can end.
	HasSession bool
	// ByToken is set when that session was opened with a bearer token.
	ByToken bool
}

// Guard wraps every page of the console. It sets the headers that confine a
// page, refuses changes from other sites, and turns an error into a page.
func (con *Console) Guard(next echo.HandlerFunc) echo.HandlerFunc {
	handle := func(c echo.Context) (err error) {
		defer problem.Recover(&err)
		if con.origins.Check(c.Request()) != nil {
			return errCrossSite
		}
		return next(c)
	}
	return func(c echo.Context) error {
		header := c.Response().Header()
		header.Set(echo.HeaderContentSecurityPolicy, policy)
		header.Set(echo.HeaderXContentTypeOptions, "nosniff")
		header.Set(echo.HeaderCacheControl, "no-store")
		// Under no-referrer a form's POST would name no origin, and be refused.
		header.Set(echo.HeaderReferrerPolicy, "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Del(echo.HeaderAccessControlAllowOrigin)

		if err := handle(c); err != nil {
			return con.showProblem(c, err)
		}
		return nil
	}
}

// SignedIn lets through the holder of a console session, and any user of the app.
func (con *Console) SignedIn(handler web.UserHandler) echo.HandlerFunc {
	asUserOfApp := con.config.Server.SignedIn(func(c echo.Context, who auth.Identity) error {
		c.Set(viewerKey, viewer{Identity: who})
		return handler(c, who)
	})
	return func(c echo.Context) error {
		holder, err := con.findSession(c)
		if err != nil {
			return err
		}
		if holder == nil {
			return asUserOfApp(c)
		}
		c.Set(viewerKey, viewer{Identity: holder.Identity, HasSession: true, ByToken: holder.ByToken})
		return con.config.Server.InTurn(handler)(c, holder.Identity)
	}
}

// Admin lets admins through.
func (con *Console) Admin(handler web.UserHandler) echo.HandlerFunc {
	return con.SignedIn(func(c echo.Context, who auth.Identity) error {
		if !who.Admin {
			return errNotAdmin
		}
		return handler(c, who)
	})
}

// NotFound answers the paths under the console that are no page.
func (*Console) NotFound(echo.Context) error { return errNoPage }

// problemPage is the data of the templates "problem" and "still-signed-in".
type problemPage struct {
	Code                     problem.Code
	Message, Hint, RequestID string
}

func (con *Console) showProblem(c echo.Context, err error) error {
	p, status := con.config.Server.Explain(c, err)
	view := problemPage{p.Code, p.Message, p.Hint, c.Response().Header().Get(echo.HeaderXRequestID)}
	switch {
	case c.Path() == con.home+SignOutRoute:
		return con.render(c, status, "still-signed-in", "You are still signed in", view)
	case status == http.StatusUnauthorized && hadSession(c):
		return con.showSignIn(c, status, signInPage{Next: con.rememberPage(c), Problem: errSessionEnded, Ended: true})
	case errors.Is(err, auth.ErrNoCredentials):
		return con.showSignIn(c, status, signInPage{Next: con.rememberPage(c)})
	case status == http.StatusUnauthorized, errors.Is(err, errNotAdmin), errors.Is(err, auth.ErrUnavailable):
		// The provider and links work even while the app cannot be asked.
		return con.showSignIn(c, status, signInPage{Next: con.rememberPage(c), Problem: p})
	}
	return con.render(c, status, "problem", http.StatusText(status), view)
}
