package grouping

import (
	"context"
	"fmt"

	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/release"
	"github.com/clienterrors/clienterrors/internal/store"
)

// ReleaseKey names one version of one app.
type ReleaseKey struct{ App, Version string }

// OrderedReleases returns the releases of an app, or of all apps, the latest first.
func OrderedReleases(ctx context.Context, q store.Querier, app string) ([]ReleaseKey, error) {
	releases, err := store.Structs[release.Release](ctx, q, `SELECT app, app_version, first_seen FROM clienterrors_release WHERE $1 IN ('', app)`, app)
	if err != nil {
		return nil, fmt.Errorf("reading releases: %w", err)
	}
	release.Sort(releases, func(r release.Release) release.Release { return r })
	return collect.Pluck(releases, func(r release.Release) ReleaseKey { return ReleaseKey{r.App, r.Version} }), nil
}
