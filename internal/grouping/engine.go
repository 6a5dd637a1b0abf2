// Package grouping sorts stored reports into groups, one for each bug, and keeps
// their figures and statuses. Package figures reads them. Engine is the worker,
// Triage does what people decide about groups, and Eraser removes a person's data.
//
// Ingestion gives each report a signature: reports with equal signatures are one
// bug. Everything else follows the reports table in the background, in blocks of
// consecutive ids. Triggers mark which blocks a statement has touched. A pass (see
// pass.go) compares each marked block with what it last counted there, and applies
// the difference. So inserts, late commits, updates, deletes and regrouping are all
// one case, to count a block twice does no harm, and no report is ever updated.
//
// Any number of replicas may run the worker. They take turns under one lock.
package grouping

import (
	"cmp"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"golang.org/x/sync/semaphore"

	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/sourcemap"
	"github.com/clienterrors/clienterrors/internal/store"
)

// Config is what an Engine needs.
type Config struct {
	Store *store.Store
	// Maps is needed by Run and CatchUp alone.
	Maps *sourcemap.Resolver
	// Cleaner scrubs the rows that the app inserts itself.
	Cleaner *ingest.Cleaner
	// AlertEnvironments are those whose reports cause webhook events. None means all.
	AlertEnvironments AlertEnvironments
	// Log and Metrics are optional.
	Log     *slog.Logger
	Metrics prometheus.Registerer
}

// Engine keeps the groups up to date. It is safe for concurrent use.
type Engine struct {
	pool              *pgxpool.Pool
	maps              *sourcemap.Resolver
	cleaner           *ingest.Cleaner
	alertEnvironments AlertEnvironments
	log               *slog.Logger

	// passing is held for a pass, and guards the two fields below it.
	passing      sync.Mutex
	describing   describing
	rulesChecked bool

	// writing is held for a transaction, so that the waiting ones take no connection. It guards limiter.
	writing *semaphore.Weighted
	limiter *floodLimiter

	seconds, failures, overflowed prometheus.Counter
}

// New returns an Engine. It groups no reports until Run or CatchUp is called.
func New(c Config) *Engine {
	counter := func(name, help string) prometheus.Counter {
		return promauto.With(c.Metrics).NewCounter(prometheus.CounterOpts{Name: "clienterrors_grouping_" + name, Help: help})
	}
	return &Engine{
		pool: c.Store.Pool, maps: c.Maps, cleaner: c.Cleaner, alertEnvironments: c.AlertEnvironments,
		log:        cmp.Or(c.Log, slog.New(slog.DiscardHandler)),
		describing: newDescribing(),
		writing:    semaphore.NewWeighted(1), limiter: newFloodLimiter(time.Now()),
		seconds:    counter("seconds_total", "Time spent grouping reports."),
		failures:   counter("failures_total", "Grouping passes that failed and will be repeated."),
		overflowed: counter("overflow_reports_total", "Reports put in the overflow group because too many different errors came at once."),
	}
}

// AlertEnvironments are the environments that count for webhooks and health. None means all.
type AlertEnvironments []string

// Include reports whether a report from that environment counts.
func (a AlertEnvironments) Include(environment string) bool {
	return environment == "" || len(a) == 0 || slices.Contains(a, environment)
}
