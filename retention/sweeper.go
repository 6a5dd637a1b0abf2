// Package retention keeps the stored reports within bounds. A Sweeper deletes
// those that are old, a Cap deletes those that are too many, a Repacker shrinks
// the indexes after that, and a DiskGuard refuses new ones before the built-in database's disk is full.
package retention

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/clienterrors/clienterrors/internal/sessions"
	"github.com/clienterrors/clienterrors/internal/sourcemap"
	"github.com/clienterrors/clienterrors/internal/store"
	"github.com/clienterrors/clienterrors/internal/wait"
)

const (
	sweepBatch = 2000
	// restShare of a batch's time is spent resting after it, which leaves the
	// database's disk and cores to ingestion.
	restShare = 0.5
)

// Derived is the data that was derived from reports.
type Derived interface {
	// ForgetDeleted removes all that came from reports that are gone.
	ForgetDeleted(ctx context.Context) error
	// ExpireThinned removes the counts of thinned reports that were created before cutoff.
	ExpireThinned(ctx context.Context, cutoff time.Time) error
}

// Sweeper deletes what is older than Days. The sweep command and the timer in
// serve run the same pass.
type Sweeper struct {
	Store   *store.Store
	Derived Derived
	Maps    *sourcemap.Store
	Days    int
}

// Result is what a sweep deleted or, in a dry run, would delete.
type Result struct {
	// Busy is set if another sweep held the lock, and so nothing was done.
	Busy                bool
	Cutoff              time.Time
	Reports, SourceMaps int64
}

// Sweep makes one pass. Each batch commits alone, so a pass that is interrupted
// keeps its progress, which the Result then shows.
func (s Sweeper) Sweep(ctx context.Context) (Result, error) { return s.sweepIfOlder(ctx, 0) }

// DryRun counts what Sweep would delete.
func (s Sweeper) DryRun(ctx context.Context) (result Result, err error) {
	if result.Cutoff, _, err = s.readClock(ctx); err != nil {
		return result, err
	}
	err = s.Store.Pool.QueryRow(ctx, `SELECT count(*) FROM assistant_client_error WHERE create_date < $1`, result.Cutoff).Scan(&result.Reports)
	if err != nil {
		return result, fmt.Errorf("counting old reports: %w", err)
	}
	result.SourceMaps, err = s.Maps.CountUnusedSourceMaps(ctx)
	return result, err
}

// Run sweeps whenever the last sweep, by any process, is older than every,
// until ctx ends. So replicas share the work, and a restart does not put it off.
func (s Sweeper) Run(ctx context.Context, every time.Duration, log *slog.Logger) {
	repeat(ctx, func() time.Duration {
		result, err := s.sweepIfOlder(ctx, every)
		if err != nil && ctx.Err() == nil {
			log.Error("the sweep failed", "cause", err)
		} else if result.Reports+result.SourceMaps > 0 {
			log.Info("swept", "reports", result.Reports, "sourceMaps", result.SourceMaps, "before", result.Cutoff)
		}
		return min(max(every/4, 10*time.Millisecond), time.Minute)
	})
}

// sweepIfOlder makes a pass unless one finished less than age ago.
func (s Sweeper) sweepIfOlder(ctx context.Context, age time.Duration) (result Result, err error) {
	ran, err := s.Store.Exclusively(ctx, "sweep", func() error {
		cutoff, sinceLast, err := s.readClock(ctx)
		if err != nil || sinceLast < age {
			return err
		}
		result.Cutoff = cutoff
		if result.Reports, err = s.deleteReports(ctx, cutoff); err != nil {
			return fmt.Errorf("deleting old reports: %w", err)
		}
		if err := s.Derived.ForgetDeleted(ctx); err != nil {
			return fmt.Errorf("deleting what was derived from them: %w", err)
		}
		if err := s.Derived.ExpireThinned(ctx, cutoff); err != nil {
			return err
		}
		if err := sessions.Expire(ctx, s.Store, cutoff); err != nil {
			return err
		}
		if result.SourceMaps, err = s.Maps.DeleteUnusedSourceMaps(ctx); err != nil {
			return fmt.Errorf("deleting unused source maps: %w", err)
		}
		return s.recordFinish(ctx)
	})
	result.Busy = !ran && err == nil
	return result, err
}

// readClock returns the date before which reports are old, and the time since the
// last sweep finished. Both go by the database's clock, which stamps the reports.
func (s Sweeper) readClock(ctx context.Context) (cutoff time.Time, sinceLast time.Duration, err error) {
	var now, last time.Time
	err = s.Store.Pool.QueryRow(ctx, `
		SELECT now(), coalesce((SELECT to_timestamp(value::float8) FROM clienterrors_state WHERE name = 'last_sweep'), 'epoch')`).Scan(&now, &last)
	if err != nil {
		return cutoff, 0, fmt.Errorf("reading the time of the last sweep: %w", err)
	}
	return now.UTC().AddDate(0, 0, -s.Days), now.Sub(last).Abs(), nil
}

func (s Sweeper) deleteReports(ctx context.Context, cutoff time.Time) (total int64, err error) {
	// Each batch starts at the date that the one before has reached. That spares it
	// a walk over the index entries of the reports that are already gone.
	var reached *time.Time
	for {
		start := time.Now()
		var deleted int64
		err := s.Store.Pool.QueryRow(ctx, `
			WITH gone AS (
				DELETE FROM assistant_client_error WHERE id = ANY (ARRAY(
					SELECT id FROM assistant_client_error WHERE create_date < $1 AND create_date >= coalesce($2::timestamptz, '-infinity')
					ORDER BY create_date LIMIT $3))
				RETURNING create_date::timestamptz)
			SELECT count(*), max(create_date) FILTER (WHERE create_date > 'epoch') FROM gone`,
			cutoff, reached, sweepBatch).Scan(&deleted, &reached)
		if total += deleted; err != nil || deleted == 0 {
			return total, err
		}
		if err := wait.For(ctx, time.Duration(restShare*float64(time.Since(start)))); err != nil {
			return total, err
		}
	}
}

func (s Sweeper) recordFinish(ctx context.Context) error {
	_, err := s.Store.Pool.Exec(ctx, `
		INSERT INTO clienterrors_state (name, value) VALUES ('last_sweep', extract(epoch FROM now())::text)
		ON CONFLICT (name) DO UPDATE SET value = excluded.value`)
	if err != nil {
		return fmt.Errorf("recording the sweep: %w", err)
	}
	return nil
}
