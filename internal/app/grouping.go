package app

import (
	"context"

	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/grouping"
)

// wireGrouping starts the worker that sorts reports into groups.
func (s *service) wireGrouping(context.Context) error {
	s.groups = grouping.New(grouping.Config{
		Store: s.db, Maps: s.maps, Cleaner: s.settings.cleaner(), AlertEnvironments: s.settings.alertEnvironments(),
		Log: s.Log, Metrics: s.metrics,
	})
	s.figures = figures.New(s.db.Pool, s.settings.alertEnvironments())
	s.addWorkers(s.groups.Run)
	return nil
}
