package app

import (
	"net/http"

	"github.com/clienterrors/clienterrors"
	"github.com/clienterrors/clienterrors/internal/api"
	"github.com/clienterrors/clienterrors/internal/console"
	"github.com/clienterrors/clienterrors/internal/mcp"
	"github.com/clienterrors/clienterrors/internal/sentryapi"
	"github.com/clienterrors/clienterrors/internal/sourcemap"
	"github.com/clienterrors/clienterrors/internal/web"
)

// addRoutes lists every public route but the console's, with who may call it.
func (s *service) addRoutes(h *api.Handlers, agents *mcp.Server) {
	e, p, guard, in := s.web.Echo, s.settings.path(), s.web, s.intake
	deadline, getOrHead := web.Within(web.Deadline), []string{http.MethodGet, http.MethodHead}

	sentry := in.CountRefusals(in.Sentry())
	e.POST(p, in.CountRefusals(in.Native))
	e.POST(p+"/sentry", sentry)
	e.POST(p+"/sentry/api/:project/envelope", sentry)
	e.POST(p+"/reporting", in.CountRefusals(in.Reporting()))
	e.POST(p+"/session", in.Session)
	e.GET(p+"/session", web.PostOnly)
	e.GET(p+"/sentry", web.PostOnly)
	e.GET(p+"/reporting", web.PostOnly)
	e.Match(getOrHead, p+"/sdk.js", web.Script(clienterrors.BrowserSDK))
	e.Match(getOrHead, p+"/readyz", web.Ready(s.monitor.Ready))

	uploadDeadline, sentryTools := web.Within(sourcemap.UploadTimeout), guard.Uploader(sentryapi.New(s.uploads, s.settings.URL).Handle)
	e.PUT(p+sourcemap.Route, guard.Uploader(s.uploads.Handle), uploadDeadline)
	e.Any(sentryapi.Root, sentryTools, uploadDeadline, sentryapi.WithDetail(s.web))
	e.Any(sentryapi.Root+"/*", sentryTools, uploadDeadline, sentryapi.WithDetail(s.web))

	e.GET(p, guard.UserOrReader(h.ListReports), deadline)
	e.GET(p+"/:id", guard.UserOrReader(h.GetReport), deadline)
	e.GET(p+"/groups", guard.Reader(h.ListGroups), deadline)
	e.PATCH(p+"/groups", guard.Triager(h.PatchGroups), deadline)
	e.POST(p+"/groups/merge", guard.Triager(h.MergeGroups), deadline)
	e.POST(p+"/groups/delete", guard.Admin(h.DeleteGroups), deadline)
	e.GET(p+"/groups/:id", guard.Reader(h.GetGroup), deadline)
	e.PATCH(p+"/groups/:id", guard.Triager(h.PatchGroup), deadline)
	e.DELETE(p+"/groups/:id", guard.Admin(h.DeleteGroup), deadline)
	e.GET(p+"/groups/:id/users", guard.Reader(h.ListGroupUsers), deadline)
	e.GET(p+"/groups/:id/history", guard.Reader(h.GetGroupHistory), deadline)
	e.GET(p+"/groups/:id/markdown", guard.Reader(h.GetGroupMarkdown), deadline)
	e.POST(p+"/groups/:id/merge", guard.Triager(h.Merge), deadline)
	e.DELETE(p+"/groups/:id/merge", guard.Triager(h.Unmerge), deadline)
	e.DELETE(p+"/groups/:id/merge/:partId", guard.Triager(h.UnmergePart), deadline)
	e.GET(p+"/releases", guard.Reader(h.ListReleases), deadline)
	e.POST(p+"/mcp", guard.Reader(agents.Handle), deadline)
	e.GET(p+"/mcp", web.PostOnly)
	e.DELETE(p+"/users/:userId", guard.SignedIn(h.EraseUser), deadline)
}

// addConsole lists the console's routes, with who may call them.
func addConsole(s *web.Server, p string, con *console.Console) {
	s.Echo.GET("/", con.Home)
	// Scripts call this, so it answers in JSON and not as a page.
	s.Echo.POST(p+console.Route+console.SessionRoute, s.SignedIn(con.ExchangeToken), web.Within(web.Deadline))

	g := s.Echo.Group(p+console.Route, web.Within(web.Deadline), con.Guard)
	g.GET("/assets/:file", con.Asset)
	g.GET(console.SignInRoute, con.SignIn)
	g.GET(console.NoticeRoute, con.Notice)
	g.GET(console.OIDCRoute, con.BeginOIDC)
	g.GET(console.CallbackRoute, con.FinishOIDC)
	g.POST(console.SignOutRoute, con.SignOut)
	g.GET("", con.SignedIn(con.Overview))
	g.GET("/reports", con.SignedIn(con.Reports))
	g.GET("/reports/:id", con.SignedIn(con.Report))
	g.GET("/help", con.SignedIn(con.Help))
	g.POST("/test-report", con.SignedIn(con.TestReport))
	g.GET("/groups/:id", con.Admin(con.Group))
	g.POST("/groups/:id", con.Admin(con.ChangeGroup))
	g.GET("/groups/:id/users", con.Admin(con.Users))
	g.POST("/groups/:id/unmerge", con.Admin(con.Unmerge))
	g.POST("/groups", con.WithSelection(con.ChangeGroups))
	g.POST("/merge", con.WithSelection(con.Merge))
	g.POST("/delete", con.WithSelection(con.Delete))
	g.GET("/releases", con.Admin(con.Releases))
	g.RouteNotFound("/*", con.NotFound)
}
