package app

import (
	"context"

	"github.com/clienterrors/clienterrors/internal/figures"
)

// wireVerdicts starts the worker that judges each app's current release.
func (s *service) wireVerdicts(context.Context) error {
	s.verdicts = figures.NewVerdictWatcher(s.figures, s.Log)
	s.addWorkers(s.verdicts.Run)
	return s.metrics.Register(s.verdicts)
}
