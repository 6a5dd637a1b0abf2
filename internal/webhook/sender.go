// Package webhook tells a chat tool or another receiver about new, regressed and
// spiking errors, and changes of health. Every replica runs a Sender; they share an
// outbox in PostgreSQL, so each event is queued once and delivered at least once.
package webhook

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/clienterrors/clienterrors/health"
	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/problem"
	"github.com/clienterrors/clienterrors/internal/store"
)

const (
	pollEvery = time.Second
	// A replica with a webhook says so every upkeepEvery; one without closes the
	// outbox when none has for lapse.
	upkeepEvery, lapse = 5 * time.Second, 15 * time.Second
	// An event is given up at maxAge, and its row kept for keepFinished more.
	maxAge, keepFinished        = 24 * time.Hour, time.Hour
	queryTimeout, recordTimeout = 30 * time.Second, 2 * time.Second
)

var stormCap = StormCap{Events: 20, Window: 5 * time.Minute, Lull: 10 * time.Second, MaxWait: time.Minute}

// Config sets up a Sender.
type Config struct {
	// URL is the receiver. Without one, the Sender only keeps the outbox empty.
	URL string
	// Secret is whsec_ and a key in base64. Without one, events are not signed.
	Secret string
	// TextOnly posts an event's text and no other field.
	TextOnly bool
	// ConsoleURL is where links lead. Without it, events have none.
	ConsoleURL string
	// Environments are those whose reports count, besides reports with none. Nil means all.
	Environments []string
	Store        *store.Store
	Figures      *figures.Reader
	Health       func() health.Result
	Log          *slog.Logger
	Metrics      prometheus.Registerer
}

// Sender is one replica's part in the webhook.
type Sender struct {
	endpoint     *endpoint // nil without a URL
	textOnly     bool
	consoleURL   string
	environments []string
	store        *Store
	figures      *figures.Reader
	health       func() health.Result
	log          *slog.Logger
	outcomes     *prometheus.CounterVec
	pending      prometheus.Gauge
	// gone is set once the receiver has answered 410.
	gone atomic.Bool
	// calmSince is when the health was last other than Up.
	calmSince time.Time
}

// Check returns what is wrong with the two settings, if anything.
func Check(url, secret string) error {
	_, err := newEndpoint(url, secret)
	return err
}

// New opens the outbox if there is a URL, so call it before any grouping starts.
func New(ctx context.Context, config Config) (*Sender, error) {
	endpoint, err := newEndpoint(config.URL, config.Secret)
	if err != nil {
		return nil, err
	}
	metrics := promauto.With(config.Metrics)
	s := &Sender{
		endpoint: endpoint, textOnly: config.TextOnly, consoleURL: config.ConsoleURL, environments: config.Environments,
		store: &Store{config.Store}, figures: config.Figures, health: config.Health, log: config.Log,
		outcomes: metrics.NewCounterVec(prometheus.CounterOpts{
			Name: "clienterrors_webhook_deliveries_total",
			Help: "Webhook events delivered, put off for a retry, obsolete as their group is gone, or failed for good.",
		}, []string{"outcome"}),
		pending: metrics.NewGauge(prometheus.GaugeOpts{
			Name: "clienterrors_webhook_pending_events", Help: "Events in the outbox that are not yet delivered.",
		}),
	}
	metrics.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "clienterrors_webhook_gone", Help: "1 once the receiver has answered 410 Gone, after which nothing is sent.",
	}, func() float64 {
		if s.gone.Load() {
			return 1
		}
		return 0
	})
	for _, outcome := range []EventOutcome{EventDelivered, EventObsolete, EventFailed, retried} {
		s.outcomes.WithLabelValues(string(outcome))
	}
	if err = s.upkeep(ctx); err == nil && endpoint != nil {
		err = s.store.MarkGone(ctx, nil) // a restart is how an operator asks for another try
	}
	if err != nil {
		return nil, fmt.Errorf("preparing the webhook outbox: %w", err)
	}
	return s, nil
}

// active reports whether this replica has a receiver that takes events.
func (s *Sender) active() bool { return s.endpoint != nil && !s.gone.Load() }

// stop makes this replica act as one without a URL, until it is restarted.
func (s *Sender) stop() {
	if !s.gone.Swap(true) {
		s.log.Error("the webhook's receiver answered 410 Gone, so no more events are sent; set a working CLIENTERRORS_WEBHOOK_URL and restart")
	}
}

// Run works until ctx ends. Its loops run separately, so that a receiver that hangs
// holds up deliveries alone.
func (s *Sender) Run(ctx context.Context) {
	var loops sync.WaitGroup
	if s.endpoint != nil {
		loops.Go(func() { s.repeat(ctx, pollEvery, s.queue) })
		loops.Go(func() { s.repeat(ctx, pollEvery, s.deliverDue) })
		loops.Go(func() { s.repeat(ctx, spikeCheckEvery, s.checkSpikes) })
	}
	s.repeat(ctx, upkeepEvery, s.upkeep)
	loops.Wait()
}

// repeat logs only the first of a run of failures.
func (s *Sender) repeat(ctx context.Context, every time.Duration, pass func(context.Context) error) {
	guarded := func() (err error) {
		defer problem.Recover(&err)
		return pass(ctx)
	}
	for tick, failing := time.Tick(every), false; ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		err := guarded()
		if err != nil && !failing && ctx.Err() == nil {
			s.log.Error("the webhook outbox cannot be worked on", "cause", err)
		}
		failing = err != nil
	}
}

// queue turns changes of health and newly reported groups into due events.
func (s *Sender) queue(ctx context.Context) error {
	if !s.active() {
		s.pending.Set(0)
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	outbox, err := s.store.Outbox(ctx)
	if err != nil {
		return err
	}
	if bytes.Equal(outbox.GoneURL, s.endpoint.digest) {
		s.stop()
		return nil
	}
	s.pending.Set(float64(outbox.Pending))
	if err := s.announceHealth(ctx, outbox); err != nil || outbox.Unadmitted == 0 {
		return err
	}
	return s.store.AdmitEvents(ctx, stormCap)
}

func (s *Sender) upkeep(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	if !s.active() {
		return s.store.CloseOutbox(ctx, lapse)
	}
	if err := s.store.OpenOutbox(ctx); err != nil {
		return err
	}
	failed, err := s.store.TidyOutbox(ctx, maxAge, keepFinished)
	if failed > 0 {
		s.outcomes.WithLabelValues(string(EventFailed)).Add(float64(failed))
		s.log.Error("webhook events were given up after a day", "events", failed)
	}
	return err
}
