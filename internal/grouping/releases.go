package grouping

import (
	"context"
	"fmt"
	"time"

	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/store"
)

// ReleaseKey names one version of one app.
type ReleaseKey struct{ App, Version string }

// OrderedReleases returns the releases of an app, or of all apps, the latest first.
func OrderedReleases(ctx context.Context, q store.Querier, app string) ([]ReleaseKey, error) {
	type release struct {
		ReleaseKey
		FirstSeen time.Time
		number    versionNumber
	}
	releases, err := store.Structs[release](ctx, q, `
		SELECT app, app_version, first_seen FROM clienterrors_release WHERE $1 IN ('', app) ORDER BY app, app_version DESC`, app)
	if err != nil {
		return nil, fmt.Errorf("reading releases: %w", err)
	}
	for i := range releases {
		releases[i].number = parseVersion(releases[i].Version)
	}
	sortReleases(releases, func(r release) (string, releaseRank) { return r.App, releaseRank{r.number, r.FirstSeen} })
	return collect.Pluck(releases, func(r release) ReleaseKey { return r.ReleaseKey }), nil
}
