// Package webhook sends alerts to webhooks, mailboxes and chats: of new, regressed and spiking
// errors, of worse releases, and of changes of health. Every replica runs a Sender. They share an
// outbox in PostgreSQL, so each event is queued once, and delivered to each route at least once.
package webhook

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/clienterrors/clienterrors/health"
	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/problem"
	"github.com/clienterrors/clienterrors/internal/stack"
	"github.com/clienterrors/clienterrors/internal/store"
)

const (
	pollEvery = time.Second
	// A replica says which routes it has every upkeepEvery. A route that none has named
	// for lapse is removed, and the outbox is closed with the last one.
	upkeepEvery, lapse = 5 * time.Second, 15 * time.Second
	// An event is given up at maxAge, and its row kept for keepFinished more.
	maxAge, keepFinished        = 24 * time.Hour, time.Hour
	queryTimeout, recordTimeout = 30 * time.Second, 2 * time.Second
)

// Config sets up a Sender.
type Config struct {
	// Without any route, the Sender only keeps the outbox empty.
	RouteSettings
	// ConsoleURL is where links lead. Without it, events have none.
	ConsoleURL string
	Store      *store.Store
	Figures    *figures.Reader
	// Frames returns the frames of a report's stack. If it is nil, events do not link to the repository.
	Frames func(ctx context.Context, reportID int64) ([]stack.Frame, error)
	// Verdicts returns the releases that are in use. Like Health, it must be quick.
	Verdicts func() []figures.Release
	Health   func() health.Result
	Log      *slog.Logger
	Metrics  prometheus.Registerer
}

// Sender is one replica's part in sending alerts.
type Sender struct {
	routes     routeList
	consoleURL string
	store      *Store
	figures    *figures.Reader
	frames     func(ctx context.Context, reportID int64) ([]stack.Frame, error)
	verdicts   func() []figures.Release
	health     func() health.Result
	log        *slog.Logger
	metrics    metrics
	// calmSince is when the health was last other than Up.
	calmSince time.Time
}

// New opens the outbox if there is a route, so call it before any grouping starts.
func New(ctx context.Context, config Config) (*Sender, error) {
	routes, err := config.routes()
	if err != nil {
		return nil, err
	}
	s := &Sender{
		routes: routes, consoleURL: config.ConsoleURL, store: &Store{config.Store},
		figures: config.Figures, frames: config.Frames, verdicts: config.Verdicts, health: config.Health,
		log: config.Log, metrics: newMetrics(config.Metrics),
	}
	err = s.upkeep(ctx)
	for _, r := range routes {
		err = errors.Join(err, s.store.MarkGone(ctx, r, nil)) // a restart is how an operator asks for another try
	}
	if err != nil {
		return nil, fmt.Errorf("preparing the webhook outbox: %w", err)
	}
	return s, nil
}

// activeRoutes returns the routes whose receivers take events.
func (s *Sender) activeRoutes() routeList {
	return slices.DeleteFunc(slices.Clone(s.routes), func(r *route) bool { return r.gone.Load() })
}

func (s *Sender) active() bool { return len(s.activeRoutes()) > 0 }

// stop makes this replica act as one without that route, until it is restarted.
func (s *Sender) stop(r *route) {
	if !r.gone.Swap(true) {
		s.metrics.gone.Set(1)
		s.metrics.waiting.WithLabelValues(r.name).Set(0)
		s.log.Error("a receiver answered 410 Gone, so it is sent no more events; give it a working URL and restart", "route", r.name)
	}
}

// Run works until ctx ends. Each route has a loop of its own, so that a receiver that
// hangs holds up its own deliveries alone.
func (s *Sender) Run(ctx context.Context) {
	var loops sync.WaitGroup
	every := func(interval time.Duration, pass func(context.Context) error) {
		loops.Go(func() { repeat(ctx, s.log, time.Tick(interval), pass) })
	}
	every(upkeepEvery, s.upkeep)
	if len(s.routes) > 0 {
		every(pollEvery, s.queue)
		every(spikeCheckEvery, s.checkSpikes)
		every(verdictCheckEvery, s.checkVerdicts)
	}
	for _, r := range s.routes {
		loops.Go(func() { repeat(ctx, s.log, r.due, func(ctx context.Context) error { return s.deliverDue(ctx, r) }) })
	}
	loops.Wait()
}

// repeat makes a pass each time it is woken. It logs only the first of a run of failures.
func repeat[T any](ctx context.Context, log *slog.Logger, wake <-chan T, pass func(context.Context) error) {
	guarded := func() (err error) {
		defer problem.Recover(&err)
		return pass(ctx)
	}
	for failing := false; ; {
		select {
		case <-ctx.Done():
			return
		case <-wake:
		}
		err := guarded()
		if err != nil && !failing && ctx.Err() == nil {
			log.Error("the webhook outbox cannot be worked on", "cause", err)
		}
		failing = err != nil
	}
}

// queue turns changes of health and newly reported groups into due events, and wakes the routes that have any.
func (s *Sender) queue(ctx context.Context) error {
	if !s.active() {
		s.metrics.pending.Set(0)
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	outbox, err := s.store.Outbox(ctx)
	if err != nil {
		return err
	}
	return errors.Join(s.announceHealth(ctx, outbox), s.store.AdmitEvents(ctx, stormCap), s.wakeRoutes(ctx))
}

func (s *Sender) wakeRoutes(ctx context.Context) error {
	backlogs, err := s.store.Backlogs(ctx)
	if err != nil {
		return err
	}
	pending := 0
	for _, r := range s.activeRoutes() {
		backlog := backlogs[r.id]
		if bytes.Equal(backlog.GoneURL, r.digest()) {
			s.stop(r)
			continue
		}
		pending += backlog.Pending
		s.metrics.waiting.WithLabelValues(r.name).Set(backlog.Waited.Seconds())
		if backlog.Due {
			select {
			case r.due <- struct{}{}:
			default: // It has been woken already.
			}
		}
	}
	s.metrics.pending.Set(float64(pending))
	return nil
}

func (s *Sender) upkeep(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	routes := s.activeRoutes()
	dropped, err := s.store.KeepRoutes(ctx, routes, lapse)
	if err != nil {
		return err
	}
	if dropped > 0 {
		s.metrics.outcomes.WithLabelValues(string(EventFailed)).Add(float64(dropped))
		s.log.Warn("webhook events were dropped, since no replica has their route any longer", "events", dropped)
	}
	if len(routes) == 0 {
		return s.store.CloseOutbox(ctx, lapse)
	}
	if err := s.store.OpenOutbox(ctx); err != nil {
		return err
	}
	failed, err := s.store.TidyOutbox(ctx, maxAge, keepFinished)
	if failed > 0 {
		s.metrics.outcomes.WithLabelValues(string(EventFailed)).Add(float64(failed))
		s.log.Error("webhook events were given up after a day", "events", failed)
	}
	return err
}
