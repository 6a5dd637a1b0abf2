package app

import (
	"context"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/clienterrors/clienterrors/health"
	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/intake"
	"github.com/clienterrors/clienterrors/internal/signin"
	"github.com/clienterrors/clienterrors/internal/sourcemap"
	"github.com/clienterrors/clienterrors/internal/store"
	"github.com/clienterrors/clienterrors/internal/web"
)

// service holds the parts of serve. Each wire method fills in some of them.
type service struct {
	*Process
	settings *Settings
	db       *store.Store
	metrics  *prometheus.Registry

	writer   *ingest.Writer
	monitor  *health.Monitor
	auth     *auth.Authenticator
	tickets  signin.Tickets
	web      *web.Server
	intake   *intake.Handlers
	maps     *sourcemap.Resolver
	uploads  *sourcemap.Receiver
	groups   *grouping.Engine
	figures  *figures.Reader
	verdicts *figures.VerdictWatcher
	ops      http.Handler

	// workers run from before the first request until after the last.
	workers []func(context.Context)
}

func newService(ctx context.Context, p *Process, settings *Settings, signIn auth.Config, db *store.Store) (*service, error) {
	s := &service{Process: p, settings: settings, db: db, metrics: newRegistry(p.Version)}
	s.writer = ingest.NewWriter(db, p.Now, s.metrics)
	s.addWorkers(s.writer.Run)

	// Each step may use what the steps before it have set up.
	for _, wire := range []func(context.Context) error{
		s.wireStorage,
		func(ctx context.Context) error { return s.wireSignIn(ctx, signIn) },
		s.wireIntake,
		s.wireSourceMaps,
		s.wireGrouping,
		s.wireVerdicts,
		s.wireAlerts,
		s.wireReading,
	} {
		if err := wire(ctx); err != nil {
			return nil, err
		}
	}
	s.ops = opsRoutes(s.monitor, s.metrics)
	return s, nil
}

func (s *service) addWorkers(workers ...func(context.Context)) {
	s.workers = append(s.workers, workers...)
}

func newRegistry(version string) *prometheus.Registry {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	promauto.With(registry).NewGauge(prometheus.GaugeOpts{
		Name: "clienterrors_build_info", Help: "1, labelled with the running version.",
		ConstLabels: prometheus.Labels{"version": version},
	}).Set(1)
	return registry
}
