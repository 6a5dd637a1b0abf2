package app

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/clienterrors/clienterrors/health"
	"github.com/clienterrors/clienterrors/internal/admin"
	"github.com/clienterrors/clienterrors/internal/intake"
)

// addRoutes lists every public route, with who may call it.
func addRoutes(s *intake.Server, p string, api *admin.API) {
	e, deadline := s.Echo, intake.Within(intake.Deadline)

	e.POST(p, s.Reporter(s.Native))

	e.GET(p, s.SignedIn(api.ListReports), deadline)
	e.GET(p+"/:id", s.SignedIn(api.GetReport), deadline)
}

// opsRoutes lists the routes of the second listener.
func opsRoutes(monitor *health.Monitor, metrics *prometheus.Registry) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /health", monitor)
	mux.Handle("GET /livez", probeRoute(func() bool { return true }))
	mux.Handle("GET /readyz", probeRoute(monitor.Ready))
	mux.Handle("GET /metrics", promhttp.HandlerFor(metrics, promhttp.HandlerOpts{}))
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
