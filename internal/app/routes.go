package app

import (
	"net/http"

	"github.com/clienterrors/clienterrors"
	"github.com/clienterrors/clienterrors/internal/api"
	"github.com/clienterrors/clienterrors/internal/console"
	"github.com/clienterrors/clienterrors/internal/intake"
	"github.com/clienterrors/clienterrors/internal/web"
)

// addRoutes lists every public route, with who may call it.
func addRoutes(s *web.Server, p string, in *intake.Handlers, h *api.Handlers) {
	e, deadline := s.Echo, web.Within(web.Deadline)

	sentry := in.Reporter(in.Sentry())
	e.POST(p, in.Reporter(in.Native))
	e.POST(p+"/sentry", sentry)
	e.POST(p+"/sentry/api/:project/envelope", sentry)
	e.POST(p+"/reporting", in.Reporter(in.Reporting()))
	e.GET(p+"/sentry", web.PostOnly)
	e.GET(p+"/reporting", web.PostOnly)
	e.Match([]string{http.MethodGet, http.MethodHead}, p+"/sdk.js", web.Script(clienterrors.BrowserSDK))

	e.GET(p, s.SignedIn(h.ListReports), deadline)
	e.GET(p+"/:id", s.SignedIn(h.GetReport), deadline)
	e.GET(p+"/groups", s.Admin(h.ListGroups), deadline)
	e.GET(p+"/groups/:id", s.Admin(h.GetGroup), deadline)
	e.PATCH(p+"/groups/:id", s.Admin(h.PatchGroup), deadline)
	e.GET(p+"/groups/:id/users", s.Admin(h.ListGroupUsers), deadline)
	e.GET(p+"/groups/:id/history", s.Admin(h.GetGroupHistory), deadline)
	e.GET(p+"/groups/:id/markdown", s.Admin(h.GetGroupMarkdown), deadline)
	e.POST(p+"/groups/:id/merge", s.Admin(h.Merge), deadline)
	e.DELETE(p+"/groups/:id/merge", s.Admin(h.Unmerge), deadline)
	e.GET(p+"/releases", s.Admin(h.ListReleases), deadline)
	e.DELETE(p+"/users/:userId", s.SignedIn(h.EraseUser), deadline)
}

// addConsole lists the console's routes, with who may call them.
func addConsole(s *web.Server, p string, con *console.Console) {
	s.Echo.GET("/", con.Home)
	// Scripts call this, so it answers in JSON and not as a page.
	s.Echo.POST(p+console.Route+console.SessionRoute, s.SignedIn(con.ExchangeToken), web.Within(web.Deadline))

	g := s.Echo.Group(p+console.Route, web.Within(web.Deadline), con.Guard)
	g.GET("/assets/:file", con.Asset)
	g.GET(console.SignInRoute, con.SignIn)
	g.GET(console.BadLinkRoute, con.BadLink)
	g.GET(console.OIDCRoute, con.BeginOIDC)
	g.GET(console.CallbackRoute, con.FinishOIDC)
	g.POST("/sign-out", con.SignOut)
	g.GET("", con.SignedIn(con.Overview))
	g.GET("/reports", con.SignedIn(con.Reports))
	g.GET("/reports/:id", con.SignedIn(con.Report))
	g.GET("/help", con.SignedIn(con.Help))
	g.POST("/test-report", con.SignedIn(con.TestReport))
	g.GET("/groups/:id", con.Admin(con.Group))
	g.POST("/groups/:id", con.Admin(con.SetStatus))
	g.GET("/groups/:id/users", con.Admin(con.Users))
	g.POST("/groups/:id/unmerge", con.Admin(con.Unmerge))
	g.POST("/merge", con.Admin(con.Merge))
	g.GET("/releases", con.Admin(con.Releases))
	g.RouteNotFound("/*", con.NotFound)
}
