package app

import (
	"context"
	"strings"

	"github.com/clienterrors/clienterrors/internal/sourcemap"
)

// SourceURLSetting says where the apps' source is.
type SourceURLSetting struct {
	SourceURL []string `name:"source-url" env:"CLIENTERRORS_SOURCE_URL" placeholder:"[APP=]URL" help:"Links frames to the repository, such as https://git.example/shop/blob/{version}/{path}#L{line}."`
}

func (s SourceURLSetting) sourceLinks() (sourcemap.Links, error) {
	return sourcemap.ParseLinks(parseList(s.SourceURL, strings.TrimSpace))
}

// wireSourceMaps sets up the storing and applying of source maps.
func (s *service) wireSourceMaps(context.Context) (err error) {
	s.maps = sourcemap.NewResolver(s.db)
	s.uploads = sourcemap.NewReceiver(s.maps, s.metrics)
	s.maps.Links, err = s.settings.sourceLinks()
	return err
}
