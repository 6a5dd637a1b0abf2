package retention

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/clienterrors/clienterrors/internal/sessions"
	"github.com/clienterrors/clienterrors/internal/store"
)

const (
	// surplusBatch bounds the reports that are chosen at once.
	surplusBatch = 500_000
	// reportsPerKeptSignature bounds the part of the cap that is kept for the sake of crashed sessions.
	reportsPerKeptSignature = 100

	// After thinning, Run rests restFactor times as long as it worked, within these bounds.
	minRest    = 2 * time.Second
	maxRest    = 10 * time.Second
	restFactor = 10
	// suspendedRest follows a look at a table that is too large for the default cap.
	suspendedRest = time.Hour
)

// ErrAboveDefault means that nothing is thinned, since that would take by surprise
// an operator who has upgraded and set no cap.
var ErrAboveDefault = errors.New("more reports are stored than CLIENTERRORS_MAX_REPORTS allows by default, so none is deleted and there is no cap. " +
	"Set CLIENTERRORS_MAX_REPORTS to the most that should be kept, or to 0 for no cap")

// Groups are the groups of reports, as thinning needs them.
type Groups interface {
	Derived
	// Counted returns how many stored reports are in groups.
	Counted(ctx context.Context) (int64, error)
	// Thin deletes up to n reports that can best be spared, and keeps their counts. It leaves one report of each of the signatures.
	Thin(ctx context.Context, n int64, signatures []int64) (int64, error)
}

// Cap thins the reports down to Limit: it deletes the oldest reports of the largest
// groups. A report counts once it has a group.
type Cap struct {
	Store  *store.Store
	Groups Groups
	// Limit is the most reports that are kept, or 0 for no cap.
	Limit int64
	// IsDefault is set if the operator has not chosen Limit.
	IsDefault bool
}

// Run enforces the cap until ctx ends, and keeps metrics up to date.
func (c Cap) Run(ctx context.Context, log *slog.Logger, metrics *CapMetrics) {
	var failing, thinning bool
	repeat(ctx, func() time.Duration {
		start := time.Now()
		thinned, err := c.Enforce(ctx)
		metrics.thinned.Add(float64(thinned))
		if stored, err := c.Groups.Counted(ctx); err == nil {
			metrics.stored.Set(float64(stored))
		}
		switch {
		case errors.Is(err, ErrAboveDefault):
			metrics.limit.Set(0)
			log.Warn(err.Error(), "default", c.Limit)
			return suspendedRest
		case err == nil:
			metrics.limit.Set(float64(c.Limit))
		case !failing && ctx.Err() == nil && !store.Away(err): // the health check reports an outage
			log.Error("thinning failed, and is being retried", "cause", err)
		}
		if thinned > 0 && !thinning {
			log.Warn("CLIENTERRORS_MAX_REPORTS is reached, so the oldest reports of the largest groups are being deleted", "limit", c.Limit)
		}
		failing, thinning = err != nil, thinning || thinned > 0
		return min(max(restFactor*time.Since(start), minRest), maxRest)
	})
}

// CapMetrics are the metrics that Run keeps.
type CapMetrics struct {
	thinned       prometheus.Counter
	stored, limit prometheus.Gauge
}

// NewCapMetrics adds them to reg.
func NewCapMetrics(reg prometheus.Registerer) *CapMetrics {
	metrics := promauto.With(reg)
	return &CapMetrics{
		thinned: metrics.NewCounter(prometheus.CounterOpts{Name: "clienterrors_thinned_reports_total", Help: "Reports deleted to stay within MAX_REPORTS."}),
		stored:  metrics.NewGauge(prometheus.GaugeOpts{Name: "clienterrors_stored_reports", Help: "Reports that are stored and have a group."}),
		limit:   metrics.NewGauge(prometheus.GaugeOpts{Name: "clienterrors_max_reports", Help: "The cap on stored reports, or 0 if none is in force."}),
	}
}

// Enforce deletes the reports past the cap, unless another process is doing so, and
// returns their number. It returns ErrAboveDefault if the cap is not in force.
func (c Cap) Enforce(ctx context.Context) (thinned int64, err error) {
	if err := c.recordChoice(ctx); err != nil || c.Limit == 0 {
		return 0, err
	}
	if excess, err := c.excess(ctx); err != nil || excess <= 0 {
		return 0, err
	}
	_, err = c.Store.Exclusively(ctx, "thin", func() error {
		// The groups must not count reports that are gone, or too many more would go.
		if err := c.Groups.ForgetDeleted(ctx); err != nil {
			return err
		}
		// A crashed session is traced to its group by a signature, which lasts only while it has a report.
		signatures, err := sessions.CrashSignatures(ctx, c.Store.Pool, c.Limit/reportsPerKeptSignature)
		if err != nil {
			return err
		}
		for {
			excess, err := c.excess(ctx)
			if err != nil || excess <= 0 {
				return err
			}
			deleted, err := c.Groups.Thin(ctx, min(excess, surplusBatch), signatures)
			// What has arrived meanwhile is left to the next call.
			if thinned += deleted; err != nil || excess <= surplusBatch || deleted == 0 {
				return err
			}
		}
	})
	return thinned, err
}

func (c Cap) excess(ctx context.Context) (int64, error) {
	stored, err := c.Groups.Counted(ctx)
	if err != nil {
		return 0, fmt.Errorf("counting the reports in groups: %w", err)
	}
	return stored - c.Limit, nil
}

// Excess returns how many of the reports created since a date are past the cap,
// whether or not they have a group yet. It changes nothing.
func (c Cap) Excess(ctx context.Context, since time.Time) (int64, error) {
	if c.Limit == 0 {
		return 0, nil
	}
	var stored int64
	var accepted bool
	err := c.Store.Pool.QueryRow(ctx, `SELECT count(*), `+defaultAccepted+` FROM assistant_client_error WHERE create_date >= $1`, since).Scan(&stored, &accepted)
	if err != nil {
		return 0, fmt.Errorf("counting the reports: %w", err)
	}
	if stored > c.Limit && c.IsDefault && !accepted {
		return 0, ErrAboveDefault
	}
	return max(stored-c.Limit, 0), nil
}

const defaultAccepted = `EXISTS (SELECT FROM clienterrors_state WHERE name = 'default_cap')`

// recordChoice keeps the default cap from cutting down what was stored under other
// rules. The default comes into force only when the table is seen to be within it,
// and a cap of the operator's own takes it out of force again. So neither an upgrade
// deletes reports, nor a sweep command that was not given serve's higher cap.
func (c Cap) recordChoice(ctx context.Context) error {
	var accepted bool
	err := c.Store.Pool.QueryRow(ctx, `SELECT `+defaultAccepted).Scan(&accepted)
	switch {
	case err != nil || accepted == c.IsDefault:
	case accepted:
		_, err = c.Store.Pool.Exec(ctx, `DELETE FROM clienterrors_state WHERE name = 'default_cap'`)
	default:
		var above bool
		if err = c.Store.Pool.QueryRow(ctx, `SELECT EXISTS (SELECT FROM assistant_client_error OFFSET $1)`, c.Limit).Scan(&above); above {
			return ErrAboveDefault
		} else if err == nil {
			_, err = c.Store.Pool.Exec(ctx, `INSERT INTO clienterrors_state (name, value) VALUES ('default_cap', 'in force') ON CONFLICT DO NOTHING`)
		}
	}
	if err != nil {
		return fmt.Errorf("deciding whether the default cap is in force: %w", err)
	}
	return nil
}
