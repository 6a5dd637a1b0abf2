package app

import (
	"context"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/clienterrors/clienterrors/health"
	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/admin"
	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/console"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/intake"
	"github.com/clienterrors/clienterrors/internal/sourcemap"
	"github.com/clienterrors/clienterrors/internal/store"
	"github.com/clienterrors/clienterrors/internal/webhook"
	"github.com/clienterrors/clienterrors/ratelimit"
	"github.com/clienterrors/clienterrors/scrub"
)

// service is the wiring of serve: its two handlers and its background work.
type service struct {
	*Process
	settings *Settings
	db       *store.Store
	metrics  *prometheus.Registry
	tickets  console.Tickets

	public, ops http.Handler
	// workers run from before the first request until after the last.
	workers []func(context.Context)
}

func newService(ctx context.Context, p *Process, settings *Settings, signIn auth.Config, db *store.Store) (*service, error) {
	s := &service{Process: p, settings: settings, db: db, metrics: newRegistry(p.Version)}
	db.Register(s.metrics)

	writer := ingest.NewWriter(db, p.Now, s.metrics)
	monitor := health.NewMonitor(health.Config{
		Source: db, WarnAt: settings.WarnPerHour, WritesFailing: writer.Failing, Now: p.Now, Log: p.Log,
	})
	monitor.Refresh(ctx)
	s.metrics.MustRegister(monitor)
	s.ops = opsRoutes(monitor, s.metrics)

	s.addWorkers(writer.Run, monitor.Run, func(ctx context.Context) { keepLinked(ctx, db, p.Log) })
	if every := settings.SweepEvery; every > 0 {
		s.addWorkers(func(ctx context.Context) { settings.sweeper(db).Run(ctx, every, p.Log) })
	}

	// The sender opens the outbox, so it comes before the grouping that fills it.
	sender, err := webhook.New(ctx, webhook.Config{
		URL: settings.WebhookURL, Secret: settings.WebhookSecret, TextOnly: settings.WebhookBody == "text",
		Store: db, Health: monitor.Current, Log: p.Log, Metrics: s.metrics,
	})
	if err != nil {
		return nil, err
	}
	maps := sourcemap.NewResolver(db)
	s.addWorkers(sender.Run, grouping.New(db, maps, p.Log, s.metrics).Run)

	server, err := s.newIntake(ctx, signIn, writer)
	if err != nil {
		return nil, err
	}
	if s.tickets, err = consoleTickets(ctx, p, signIn, db); err != nil {
		return nil, err
	}
	api := &admin.API{Store: db, Maps: maps}
	addRoutes(server, settings.path(), api)
	addConsole(server, settings.path(), console.New(console.Config{
		Path: settings.path(), API: api, Server: server, Tickets: s.tickets, Health: monitor.Current, Log: p.Log,
		Version: p.Version, RetentionDays: settings.RetentionDays,
	}))
	s.public = server.Echo
	return s, nil
}

func (s *service) addWorkers(workers ...func(context.Context)) {
	s.workers = append(s.workers, workers...)
}

func (s *service) newIntake(ctx context.Context, signIn auth.Config, writer *ingest.Writer) (*intake.Server, error) {
	perCaller, err := s.newLimiter(ctx, "caller", s.settings.PerUserPerMinute)
	if err != nil {
		return nil, err
	}
	var anonymous ingest.Limiter
	if s.settings.AllowAnonymous {
		if anonymous, err = s.newLimiter(ctx, "anonymous", s.settings.AnonymousPerMinute); err != nil {
			return nil, err
		}
	}
	clientAddress := intake.ClientAddress(parseList(s.settings.TrustedProxies, parseNetwork))
	signIn.Log, signIn.Now, signIn.ClientAddr = s.Log, s.Now, clientAddress
	authenticator, err := auth.New(ctx, signIn)
	if err != nil {
		return nil, err
	}
	return intake.New(intake.Config{
		Auth: authenticator,
		Pipeline: ingest.NewPipeline(ingest.Config{
			Scrubber: s.settings.scrubber(s.countRemovals()), PerCaller: perCaller, Anonymous: anonymous, Writer: writer, Now: s.Now,
		}),
		AllowedOrigins: parseList(s.settings.AllowedOrigins, parseOrigin),
		AllowAnonymous: s.settings.AllowAnonymous,
		ClientAddress:  clientAddress,
		DatabaseAway:   store.Away,
		Log:            s.Log,
		Metrics:        s.metrics,
	})
}

func (s *service) newLimiter(ctx context.Context, bucket string, perMinute int) (ingest.Limiter, error) {
	local := ratelimit.NewMemory(perMinute, s.Now)
	if s.settings.RedisURL == "" {
		s.addWorkers(local.Run)
		return local, nil
	}
	shared, err := ratelimit.NewRedis(ctx, s.settings.RedisURL, local, s.Log.With("bucket", bucket),
		prometheus.WrapRegistererWith(prometheus.Labels{"bucket": bucket}, s.metrics))
	if err != nil {
		return nil, err
	}
	s.addWorkers(shared.Run)
	return shared, nil
}

func (s *service) countRemovals() func(scrub.Kind) {
	removals := promauto.With(s.metrics).NewCounterVec(prometheus.CounterOpts{
		Name: "clienterrors_scrubbed_total", Help: "Pieces of text removed from reports, by kind.",
	}, []string{"kind"})
	counters := map[scrub.Kind]prometheus.Counter{}
	for _, kind := range scrub.Kinds() {
		counters[kind] = removals.WithLabelValues(kind.String())
	}
	return func(kind scrub.Kind) { counters[kind].Inc() }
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
