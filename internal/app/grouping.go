package app

import (
	"context"

	"github.com/clienterrors/clienterrors/internal/grouping"
)

// wireGrouping starts the worker that sorts reports into groups.
func (s *service) wireGrouping(context.Context) error {
	s.groups = grouping.NewStore(s.db)
	s.addWorkers(grouping.New(s.db, s.maps, s.Log, s.metrics).Run)
	return nil
}
