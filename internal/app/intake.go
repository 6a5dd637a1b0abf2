package app

import (
	"context"
	"crypto/rand"
	"fmt"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/intake"
	"github.com/clienterrors/clienterrors/internal/noise"
	"github.com/clienterrors/clienterrors/internal/owner"
	"github.com/clienterrors/clienterrors/internal/sessions"
	"github.com/clienterrors/clienterrors/internal/store"
	"github.com/clienterrors/clienterrors/internal/web"
	"github.com/clienterrors/clienterrors/ratelimit"
	"github.com/clienterrors/clienterrors/scrub"
)

// wireIntake sets up the HTTP server and the path of a report through it.
func (s *service) wireIntake(ctx context.Context) (err error) {
	pipeline := ingest.Config{Scrubber: s.settings.scrubber(s.countRemovals()), Writer: s.writer, IsStored: s.db.IsStored, Now: s.Now}
	pipeline.Noise = noise.NewFilter(s.settings.IgnoreMessages, s.settings.IgnoreScripts)
	if pipeline.PerCaller, err = s.newLimiter(ctx, "caller", s.settings.PerUserPerMinute); err != nil {
		return err
	}
	if pipeline.Anonymous, err = s.newLimiter(ctx, "anonymous", s.settings.AnonymousPerMinute); err != nil {
		return err
	}
	markKey, err := s.db.StateOrSet(ctx, "owner_key", rand.Text()+rand.Text())
	if err != nil {
		return fmt.Errorf("reading the key of owners' marks: %w", err)
	}
	s.web, err = web.New(web.Config{
		Auth:           s.auth,
		AllowedOrigins: parseList(s.settings.AllowedOrigins, parseOrigin),
		ClientAddress:  s.settings.clientAddress(),
		DatabaseAway:   store.Away,
		Log:            s.Log,
		Metrics:        s.metrics,
	})
	counter := sessions.NewCounter(sessions.Config{
		Store: s.db, Limit: sessions.LimitFor(s.settings.PerUserPerMinute), Now: s.Now, Log: s.Log, Metrics: s.metrics,
	})
	s.addWorkers(counter.Run)
	s.intake = intake.New(intake.Config{
		Web: s.web, Auth: s.auth, Marks: owner.NewMarks([]byte(markKey), s.Now), Sessions: counter, Now: s.Now,
		Pipeline: ingest.NewPipeline(pipeline), AllowAnonymous: s.settings.AllowAnonymous, Metrics: s.metrics,
	})
	return err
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
