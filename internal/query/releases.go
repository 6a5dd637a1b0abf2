package query

import (
	"context"
	"fmt"
	"slices"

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
	return pageOfReleases(all, r), nil
}

// FoldedReleases is Releases for a person. Where any release is confirmed, all but the latest
// few of the others come last, so that one caller cannot fill the page with them. It also
// returns how many of the page's items come before those.
func (s *Service) FoldedReleases(ctx context.Context, f figures.Filter, r Range) (page Page[figures.Release], unfolded int, err error) {
	const unconfirmedShown = 3
	all, err := s.figures.Releases(ctx, f)
	if err != nil {
		return page, 0, fmt.Errorf("listing releases: %w", err)
	}
	anyConfirmed := slices.ContainsFunc(all, func(release figures.Release) bool { return release.Confirmed })
	var shown, folded []figures.Release
	unconfirmed := 0
	for _, release := range all {
		if !release.Confirmed {
			unconfirmed++
		}
		if anyConfirmed && !release.Confirmed && unconfirmed > unconfirmedShown {
			folded = append(folded, release)
		} else {
			shown = append(shown, release)
		}
	}
	page = pageOfReleases(append(shown, folded...), r)
	return page, min(max(len(shown)-r.Offset, 0), len(page.Items)), nil
}

func pageOfReleases(all []figures.Release, r Range) Page[figures.Release] {
	return newPage(all[min(r.Offset, len(all)):min(r.Offset+r.Limit, len(all))], r.next(len(all)))
}

// LatestReleases returns each app's latest release in an environment, or in all if that is "".
func (s *Service) LatestReleases(ctx context.Context, app, environment string) ([]grouping.ReleaseKey, error) {
	return s.figures.LatestReleases(ctx, app, environment)
}

// Coverage says, for each of the releases, which of its reported scripts have a source map.
func (s *Service) Coverage(ctx context.Context, releases []figures.Release) ([]sourcemap.Coverage, error) {
	builds := make([]sourcemap.Build, len(releases))
	keys := make([]grouping.ReleaseKey, len(releases))
	for i, release := range releases {
		builds[i] = sourcemap.Build{App: OrEmpty(release.App), AppVersion: release.AppVersion}
		keys[i] = grouping.ReleaseKey{App: builds[i].App, Version: release.AppVersion}
	}
	samples, err := s.figures.ScriptSamples(ctx, keys)
	if err != nil {
		return nil, err
	}
	return s.maps.Coverage(ctx, builds, samples)
}

// OrEmpty reads a text that may be null.
func OrEmpty(text *string) string {
	if text == nil {
		return ""
	}
	return *text
}
