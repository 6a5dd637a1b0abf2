package app

import (
	"context"

	"github.com/clienterrors/clienterrors/health"
)

// RetentionSetting says how long reports are kept.
type RetentionSetting struct {
	RetentionDays int `env:"CLIENTERRORS_RETENTION_DAYS" default:"30" help:"Days for which a report is kept." validate:"min=1,max=36500" want:"a number of days from 1 to 36500"`
}

// wireStorage starts the health check and the upkeep of the database.
func (s *service) wireStorage(ctx context.Context) error {
	s.db.Register(s.metrics)
	s.monitor = health.NewMonitor(health.Config{
		Source: s.db, WarnAt: s.settings.WarnPerHour, WritesFailing: s.writer.Failing, Now: s.Now, Log: s.Log,
	})
	s.monitor.Refresh(ctx)
	s.metrics.MustRegister(s.monitor)
	s.addWorkers(s.monitor.Run, func(ctx context.Context) { keepLinked(ctx, s.db, s.Log) })
	if every := s.settings.SweepEvery; every > 0 {
		s.addWorkers(func(ctx context.Context) { s.settings.sweeper(s.db).Run(ctx, every, s.Log) })
	}
	return nil
}
