package app

import (
	"context"

	"github.com/clienterrors/clienterrors/internal/sourcemap"
)

// wireSourceMaps sets up the storing and applying of source maps.
func (s *service) wireSourceMaps(context.Context) error {
	s.maps = sourcemap.NewResolver(s.db)
	s.uploads = sourcemap.NewReceiver(s.maps, s.metrics)
	return nil
}
