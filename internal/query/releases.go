package query

import (
	"context"
	"fmt"

	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/sourcemap"
)

// Releases returns a page of the releases that have reports or sessions which meet f, the latest first.
func (s *Service) Releases(ctx context.Context, f figures.Filter, r Range) (Page[figures.Release], error) {
	all, err := s.figures.Releases(ctx, f)
	if err != nil {
		return Page[figures.Release]{}, fmt.Errorf("listing releases: %w", err)
	}
	return newPage(all[min(r.Offset, len(all)):min(r.Offset+r.Limit, len(all))], r.next(len(all))), nil
}

// LatestReleases returns each app's latest release in an environment, or in all if that is "".
func (s *Service) LatestReleases(ctx context.Context, app, environment string) ([]grouping.ReleaseKey, error) {
	return s.figures.LatestReleases(ctx, app, environment)
}

// Coverage says, for each of the releases, which of its reported scripts have a source map.
func (s *Service) Coverage(ctx context.Context, releases []figures.Release) ([]sourcemap.Coverage, error) {
	builds := make([]sourcemap.Build, len(releases))
	for i, release := range releases {
		builds[i] = sourcemap.Build{App: OrEmpty(release.App), AppVersion: release.AppVersion}
	}
	return s.maps.Coverage(ctx, builds)
}

// OrEmpty reads a text that may be null.
func OrEmpty(text *string) string {
	if text == nil {
		return ""
	}
	return *text
}
