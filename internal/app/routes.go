package app

import (
	"net/http"
	"net/http/pprof"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/clienterrors/clienterrors"
	"github.com/clienterrors/clienterrors/health"
	"github.com/clienterrors/clienterrors/internal/admin"
	"github.com/clienterrors/clienterrors/internal/console"
	"github.com/clienterrors/clienterrors/internal/intake"
	"github.com/clienterrors/clienterrors/internal/sourcemap"
)

// addRoutes lists every public route, with who may call it.
func addRoutes(s *intake.Server, p string, api *admin.API) {
	e, deadline := s.Echo, intake.Within(intake.Deadline)

	sentry := s.Reporter(s.Sentry())
	e.POST(p, s.Reporter(s.Native))
	e.POST(p+"/sentry", sentry)
	e.POST(p+"/sentry/api/:project/envelope", sentry)
	e.POST(p+"/reporting", s.Reporter(s.Reporting()))
	e.GET(p+"/sentry", intake.PostOnly)
	e.GET(p+"/reporting", intake.PostOnly)
	e.Match([]string{http.MethodGet, http.MethodHead}, p+"/sdk.js", intake.Script(clienterrors.BrowserSDK))

	e.GET(p, s.SignedIn(api.ListReports), deadline)
	e.GET(p+"/:id", s.SignedIn(api.GetReport), deadline)
	e.GET(p+"/groups", s.Admin(api.ListGroups), deadline)
	e.GET(p+"/groups/:id", s.Admin(api.GetGroup), deadline)
	e.PATCH(p+"/groups/:id", s.Admin(api.PatchGroup), deadline)
	e.DELETE(p+"/users/:userId", s.SignedIn(api.EraseUser), deadline)
	e.PUT(p+sourcemap.Route, s.Admin(api.PutSourceMap), intake.Within(sourcemap.UploadTimeout))
}

// addConsole lists the console's routes, with who may call them.
func addConsole(s *intake.Server, p string, con *console.Console) {
	s.Echo.GET("/", con.Home)

	g := s.Echo.Group(p+console.Route, intake.Within(intake.Deadline), con.Guard)
	g.GET("/assets/:file", con.Asset)
	g.GET(console.SignInRoute, con.SignIn)
	g.POST("/sign-out", con.SignOut)
	g.GET("", con.SignedIn(con.Overview))
	g.GET("/reports", con.SignedIn(con.Reports))
	g.GET("/reports/:id", con.SignedIn(con.Report))
	g.GET("/help", con.SignedIn(con.Help))
	g.POST("/test-report", con.SignedIn(con.TestReport))
	g.GET("/groups/:id", con.Admin(con.Group))
	g.POST("/groups/:id", con.Admin(con.SetStatus))
	g.RouteNotFound("/*", con.NotFound)
}

// opsRoutes lists the routes of the second listener.
func opsRoutes(monitor *health.Monitor, metrics *prometheus.Registry) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /health", monitor)
	mux.Handle("GET /livez", probeRoute(func() bool { return true }))
	mux.Handle("GET /readyz", probeRoute(monitor.Ready))
	mux.Handle("GET /metrics", promhttp.HandlerFor(metrics, promhttp.HandlerOpts{}))
	mux.HandleFunc("GET /debug/pprof/profile", pprof.Profile)
	mux.Handle("GET /debug/pprof/heap", pprof.Handler("heap"))
	return intake.WithRequestID(mux)
}

func probeRoute(ok func() bool) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if !ok() {
			http.Error(w, "the database is not taking reports", http.StatusServiceUnavailable)
			return
		}
		_, _ = w.Write([]byte("ok\n"))
	}
}
