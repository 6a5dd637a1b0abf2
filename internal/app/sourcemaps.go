package app

import (
	"context"

	"github.com/clienterrors/clienterrors/internal/sentryapi"
	"github.com/clienterrors/clienterrors/internal/sourcemap"
	"github.com/clienterrors/clienterrors/internal/web"
)

// wireSourceMaps sets up the storing and applying of source maps, and the routes that take them.
func (s *service) wireSourceMaps(context.Context) error {
	s.maps = sourcemap.NewResolver(s.db)
	uploads := sourcemap.NewReceiver(s.maps, s.metrics)

	e, deadline := s.web.Echo, web.Within(sourcemap.UploadTimeout)
	e.PUT(s.settings.path()+sourcemap.Route, s.web.Uploader(uploads.Handle), deadline)
	sentryTools := s.web.Uploader(sentryapi.New(uploads, s.settings.URL).Handle)
	e.Any(sentryapi.Root, sentryTools, deadline, sentryapi.WithDetail(s.web))
	e.Any(sentryapi.Root+"/*", sentryTools, deadline, sentryapi.WithDetail(s.web))
	return nil
}
