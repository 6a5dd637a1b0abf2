package app

import (
	"context"

	"github.com/clienterrors/clienterrors/internal/sourcemap"
)

// wireSourceMaps sets up the storing and applying of source maps.
func (s *service) wireSourceMaps(context.Context) error {
	s.maps = sourcemap.NewResolver(s.db)
	return nil
}
