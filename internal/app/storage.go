package app

import (
	"context"
	"time"

	"github.com/clienterrors/clienterrors/health"
	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/sourcemap"
	"github.com/clienterrors/clienterrors/internal/store"
	"github.com/clienterrors/clienterrors/internal/wait"
	"github.com/clienterrors/clienterrors/retention"
)

const (
	defaultMaxReports = 5_000_000
	// indexRetryAfter follows an index build that failed, or that another replica was running.
	indexRetryAfter = time.Minute
)

// RetentionSetting says how long reports are kept, and how many.
type RetentionSetting struct {
	RetentionDays int `env:"CLIENTERRORS_RETENTION_DAYS" default:"30" help:"Days for which a report is kept." validate:"min=1,max=36500" want:"a number of days from 1 to 36500"`
	// MaxReports is nil if it is not set, since the default does less than the same number does.
	MaxReports *int64 `env:"CLIENTERRORS_MAX_REPORTS" placeholder:"5000000" help:"The most reports that are kept; 0 for no cap. Past it, the oldest of the largest groups are deleted. Default: 5000000." validate:"omitnil,min=0" want:"a number of reports, or 0 for no cap"`
}

func (s RetentionSetting) sweeper(db *store.Store, derived retention.Derived) retention.Sweeper {
	return retention.Sweeper{Store: db, Derived: derived, Maps: sourcemap.NewStore(db), Days: s.RetentionDays}
}

func (s RetentionSetting) reportCap(db *store.Store, groups retention.Groups) retention.Cap {
	if s.MaxReports == nil {
		return retention.Cap{Store: db, Groups: groups, Limit: defaultMaxReports, IsDefault: true}
	}
	return retention.Cap{Store: db, Groups: groups, Limit: *s.MaxReports}
}

// wireStorage starts the health check and the upkeep of the database.
func (s *service) wireStorage(ctx context.Context) error {
	s.db.Register(s.metrics)
	guard, err := s.settings.guardDisk(ctx, s.db, s.Log, s.metrics)
	if err != nil {
		return err
	}
	if guard != nil {
		s.addWorkers(guard.Run)
	}

	s.monitor = health.NewMonitor(health.Config{
		// It has a reader of its own, on the pool that slow reads cannot starve.
		Source: health.Database{Store: s.db, Reports: figures.New(s.db.WritePool(), s.settings.alertEnvironments())},
		WarnAt: s.settings.WarnPerHour, WritesFailing: s.writer.Failing, Now: s.Now, Log: s.Log,
	})
	s.monitor.Refresh(ctx)
	s.metrics.MustRegister(s.monitor)

	s.addWorkers(s.monitor.Run, s.keepLinked, s.buildIndexes, retention.MeasureSize(s.db, s.metrics))
	// s.groups is set later, but before any worker starts.
	capMetrics := retention.NewCapMetrics(s.metrics)
	s.addWorkers(func(ctx context.Context) { s.settings.reportCap(s.db, s.groups).Run(ctx, s.Log, capMetrics) })
	repacker := &retention.Repacker{Store: s.db, MinBytes: retention.MinRepackBytes}
	s.addWorkers(func(ctx context.Context) { repacker.Run(ctx, s.Log) })
	if every := s.settings.SweepEvery; every > 0 {
		s.addWorkers(func(ctx context.Context) { s.settings.sweeper(s.db, s.groups).Run(ctx, every, s.Log) })
	}
	return nil
}

// buildIndexes returns once the reports table has all the indexes that the service wants.
func (s *service) buildIndexes(ctx context.Context) {
	var more []store.Index
	if len(s.settings.alertEnvironments()) > 0 {
		more = append(more, figures.EnvironmentIndex)
	}
	for {
		ready, err := s.db.BuildIndexes(ctx, more...)
		if ready && err == nil || ctx.Err() != nil {
			return
		}
		if err != nil {
			s.Log.Warn("an index could not be built, and will be tried again", "cause", err)
		}
		_ = wait.For(ctx, indexRetryAfter)
	}
}
