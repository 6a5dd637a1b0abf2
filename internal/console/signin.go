package console

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/problem"
	"github.com/clienterrors/clienterrors/internal/signin"
)

// The routes of signing in, under Route.
const (
	SignInRoute   = "/sign-in"
	NoticeRoute   = SignInRoute + "/:notice"
	OIDCRoute     = SignInRoute + "/oidc"
	CallbackRoute = SignInRoute + "/callback"
	SessionRoute  = "/session"
	SignOutRoute  = "/sign-out"
)

// flowCookie begins the name of the cookie that ties a sign-in at the provider to
// this browser. The flow's state ends the name, so that each tab has its own.
const flowCookie = "clienterrors_oidc_"

var errNeedsBearer = problem.New(problem.Unauthenticated, "Only a bearer token can be exchanged for a session.",
	"Send `Authorization: Bearer TOKEN`. The app's cookie opens the console as it is.")

// SignInConfig says how people get a session of the console.
type SignInConfig struct {
	Sessions *signin.Sessions
	// OIDC is nil without a provider.
	OIDC *signin.OIDC
	// URL is the console's address for browsers, or "" to take it from each request.
	URL string
}

// Link returns a link that signs an admin in to the service whose endpoint has that URL.
func Link(endpoint string, tickets signin.Tickets) string {
	return endpoint + Route + SignInRoute + "?ticket=" + tickets.NewLink()
}

// signInPage is the data of the template "sign-in".
type signInPage struct {
	// Next is the page to open after signing in.
	Next string
	// Problem says why the last attempt failed, if there was one.
	Problem *problem.Error
	// Ended is set when a session has ended by itself. The page may then renew it with the app's next token.
	Ended bool
	// Provider is the provider's host, and ProviderLink starts a sign-in there. Both are empty without one.
	Provider, ProviderLink string
	LinkMinutes            float64
}

func (con *Console) showSignIn(c echo.Context, status int, page signInPage) error {
	page.LinkMinutes = signin.LinkLife.Minutes()
	if provider := con.config.SignIn.OIDC; provider != nil {
		issuer, _ := url.Parse(provider.Issuer) // the setting has been checked
		query := url.Values{"next": {page.Next}}
		if status == http.StatusForbidden {
			query.Set("account", "other")
		}
		// The flow starts at the address where it will end, since its cookie is for that host alone.
		page.Provider, page.ProviderLink = issuer.Host, cmp.Or(con.config.SignIn.URL, con.home)+OIDCRoute+"?"+query.Encode()
	}
	return con.render(c, status, "sign-in", "Sign in", page)
}

// showFailedSignIn says what went wrong, and offers every way to sign in again.
func (con *Console) showFailedSignIn(c echo.Context, err error, next string) error {
	p, status := con.config.Server.Explain(c, err)
	return con.showSignIn(c, status, signInPage{Next: next, Problem: p})
}

// SignIn trades a link's ticket for a session, or shows the ways to sign in. The
// ticket is used by the time that a proxy logs it, and a redirect takes it out of the address bar.
func (con *Console) SignIn(c echo.Context) error {
	next, ticket := con.nextPage(c), c.QueryParam("ticket")
	if ticket == "" {
		con.remember(c, next)
		return con.showSignIn(c, http.StatusUnauthorized, signInPage{Next: next})
	}
	session, err := con.config.SignIn.Sessions.StartByLink(c.Request().Context(), ticket)
	if refusal := con.noticePage(err); refusal != "" {
		// An admin who opens their own link again loses nothing by it.
		if holder, _ := con.findSession(c); holder == nil || !holder.Admin {
			next = refusal
		}
		return c.Redirect(http.StatusSeeOther, next)
	}
	if err != nil {
		return err // the database is down, so the link is not used and a reload tries it again
	}
	if err := con.setSession(c, session); err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, next)
}

// ExchangeToken trades a bearer token of the app for a session of the same user.
func (con *Console) ExchangeToken(c echo.Context, who auth.Identity) error {
	if who.FromCookie {
		return errNeedsBearer
	}
	session, err := con.config.SignIn.Sessions.StartByToken(c.Response().Header(), c.Request(), who)
	if err != nil {
		return err
	}
	if err := con.setSession(c, session); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}

// BeginOIDC sends the browser to the provider.
func (con *Console) BeginOIDC(c echo.Context) error {
	if con.config.SignIn.OIDC == nil {
		return errNoPage
	}
	next := con.nextPage(c)
	// The provider returns only to addresses that are registered with it, so a forged Host gains nothing.
	callback := cmp.Or(con.config.SignIn.URL, c.Scheme()+"://"+c.Request().Host+con.home) + CallbackRoute
	flow, err := con.config.SignIn.OIDC.Begin(callback, next, c.QueryParam("account") == "other")
	if err != nil {
		return con.showFailedSignIn(c, err, next)
	}
	con.dropOldFlows(c)
	con.setCookie(c, flowCookie+flow.State, flow.Ticket, signin.FlowLife)
	return c.Redirect(http.StatusSeeOther, flow.URL)
}

// dropOldFlows keeps abandoned sign-ins from filling the Cookie header, which a
// proxy would then refuse. Browsers send the oldest cookies first.
func (con *Console) dropOldFlows(c echo.Context) {
	const mostBytes = 2048
	size := 0
	for _, cookie := range slices.Backward(c.Request().Cookies()) {
		if !strings.HasPrefix(cookie.Name, flowCookie) {
			continue
		}
		if size += len(cookie.Value); size > mostBytes {
			con.clearCookie(c, cookie.Name)
		}
	}
}

// FinishOIDC takes the browser back from the provider.
func (con *Console) FinishOIDC(c echo.Context) error {
	if con.config.SignIn.OIDC == nil {
		return errNoPage
	}
	ctx := c.Request().Context()
	flow, err := c.Cookie(flowCookie + c.QueryParam("state"))
	if err != nil {
		if holder, _ := con.findSession(c); holder != nil { // as after the browser's Back button
			return c.Redirect(http.StatusSeeOther, con.nextPage(c))
		}
		return con.showFailedSignIn(c, signin.ErrUnknownFlow, con.nextPage(c))
	}
	con.clearCookie(c, flow.Name)
	account, next, err := con.config.SignIn.OIDC.Finish(ctx, flow.Value, c.QueryParams())
	next = cmp.Or(next, con.nextPage(c))
	if err != nil {
		return con.showFailedSignIn(c, err, next)
	}
	session, err := con.config.SignIn.Sessions.StartByAccount(ctx, account)
	if err != nil {
		return con.showFailedSignIn(c, err, next)
	}
	if err := con.setSession(c, session); err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, next)
}
