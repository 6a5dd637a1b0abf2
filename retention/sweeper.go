// Package retention deletes reports once they are old. The sweep command and
// the timer in serve run the same pass.
package retention

import (
	"context"
	"time"

	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/sourcemap"
)

const (
	batchSize = 2000
	// restShare of a batch's time is spent resting after it, which leaves the
	// database's disk and cores to ingestion.
	restShare = 0.5
)

// Store is the database, as a sweep needs it.
type Store interface {
	// Exclusively runs work unless another process is running work of that name.
	Exclusively(ctx context.Context, name string, work func() error) (ran bool, err error)
	SweepTimes(ctx context.Context) (now, last time.Time, err error)
	CountReportsBefore(ctx context.Context, cutoff time.Time) (int64, error)
	DeleteReportsBefore(ctx context.Context, cutoff time.Time, from *time.Time, limit int) (n int64, reached *time.Time, err error)
	MarkSwept(ctx context.Context) error
}

// Sweeper deletes what is older than Days.
type Sweeper struct {
	Store  Store
	Groups *grouping.Store
	Maps   *sourcemap.Store
	Days   int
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
	now, _, err := s.Store.SweepTimes(ctx)
	if err != nil {
		return result, err
	}
	result.Cutoff = s.cutoff(now)
	if result.Reports, err = s.Store.CountReportsBefore(ctx, result.Cutoff); err != nil {
		return result, err
	}
	result.SourceMaps, err = s.Maps.CountUnusedSourceMaps(ctx)
	return result, err
}

// sweepIfOlder makes a pass unless one finished less than age ago.
func (s Sweeper) sweepIfOlder(ctx context.Context, age time.Duration) (result Result, err error) {
	ran, err := s.Store.Exclusively(ctx, "sweep", func() error {
		now, last, err := s.Store.SweepTimes(ctx)
		if err != nil || now.Sub(last).Abs() < age {
			return err
		}
		result.Cutoff = s.cutoff(now)
		if err := s.deleteReports(ctx, &result); err != nil {
			return err
		}
		if err := s.Groups.ForgetDeleted(ctx); err != nil {
			return err
		}
		if result.SourceMaps, err = s.Maps.DeleteUnusedSourceMaps(ctx); err != nil {
			return err
		}
		return s.Store.MarkSwept(ctx)
	})
	result.Busy = !ran && err == nil
	return result, err
}

func (s Sweeper) deleteReports(ctx context.Context, result *Result) error {
	var from *time.Time
	for {
		start := time.Now()
		deleted, reached, err := s.Store.DeleteReportsBefore(ctx, result.Cutoff, from, batchSize)
		result.Reports, from = result.Reports+deleted, reached
		if err != nil || deleted == 0 {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Duration(restShare * float64(time.Since(start)))):
		}
	}
}

func (s Sweeper) cutoff(now time.Time) time.Time { return now.UTC().AddDate(0, 0, -s.Days) }
