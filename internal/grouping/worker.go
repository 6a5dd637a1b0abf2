// Package grouping sorts stored reports into groups, one for each bug, in the
// background. Any number of replicas may run it: they take turns.
package grouping

import (
	"context"
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/clienterrors/clienterrors/internal/grouping/tally"
	"github.com/clienterrors/clienterrors/internal/problem"
	"github.com/clienterrors/clienterrors/internal/sourcemap"
	"github.com/clienterrors/clienterrors/internal/store"
)

const (
	pollEvery   = 500 * time.Millisecond
	retryAfter  = 3 * time.Second
	passTimeout = 5 * time.Minute

	// A pass costs by the groups and users that it touches more than by its
	// reports, so a busy service makes fewer and larger ones: it rests restFactor
	// times as long as it worked, but no report is to wait longer than maxWait.
	restFactor = 30
	maxWait    = 5 * time.Second
)

// Worker keeps the groups up to date with the reports and the source maps.
type Worker struct {
	store *Store
	maps  *sourcemap.Resolver
	log   *slog.Logger
	gate  *gate

	seconds, failures, overflowed prometheus.Counter
}

// New returns a worker that does nothing until Run or CatchUp.
func New(s *store.Store, maps *sourcemap.Resolver, log *slog.Logger, reg prometheus.Registerer) *Worker {
	counter := func(name, help string) prometheus.Counter {
		return promauto.With(reg).NewCounter(prometheus.CounterOpts{Name: "clienterrors_grouping_" + name, Help: help})
	}
	return &Worker{
		store: NewStore(s), maps: maps, log: log, gate: newGate(time.Now()),
		seconds:    counter("seconds_total", "Time spent grouping reports."),
		failures:   counter("failures_total", "Grouping passes that failed and will be repeated."),
		overflowed: counter("overflow_reports_total", "Reports put in the overflow group because too many different errors came at once."),
	}
}

// Run groups reports until ctx ends.
func (w *Worker) Run(ctx context.Context) {
	failing := false
	for {
		wait := pollEvery
		err := w.catchUp(ctx, maxWait)
		if ctx.Err() != nil {
			return
		}
		if err != nil {
			w.failures.Inc()
			wait = retryAfter
			if !failing {
				w.log.Error("grouping failed, and is being retried", "cause", err)
			}
		} else if failing {
			w.log.Info("grouping works again")
		}
		failing = err != nil
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
	}
}

// CatchUp does the grouping that is due, and returns.
func (w *Worker) CatchUp(ctx context.Context) error { return w.catchUp(ctx, 0) }

func (w *Worker) catchUp(ctx context.Context, maxWait time.Duration) error {
	for {
		if ran, err := w.pass(ctx, maxWait); err != nil || !ran {
			return err
		}
	}
}

// pass is one transaction's worth of grouping.
func (w *Worker) pass(ctx context.Context, maxWait time.Duration) (ran bool, err error) {
	defer problem.Recover(&err)
	ctx, cancel := context.WithTimeout(ctx, passTimeout)
	defer cancel()

	// What a failed pass took from the budget is not spent.
	turn := w.gate.begin(time.Now())
	ran, err = w.store.GroupPass(ctx, func(tx *GroupTx) (time.Duration, error) {
		start := time.Now()
		defer func() { w.seconds.Add(time.Since(start).Seconds()) }()

		moreMaps, err := w.regroup(ctx, tx)
		if err != nil {
			return 0, err
		}
		more, err := tx.CountChanges(ctx, func(reports []*tally.Fact) error { return w.place(ctx, tx, turn, reports) })
		if more || moreMaps {
			return 0, err
		}
		// A report that has just missed this pass waits for it, the rest and the next.
		took := time.Since(start)
		return min(took*restFactor, maxWait-2*took), err
	})
	if ran {
		w.gate.commit(turn)
		w.overflowed.Add(float64(len(turn.refused)))
	}
	return ran, err
}
