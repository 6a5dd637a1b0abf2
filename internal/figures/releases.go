package figures

import (
	"context"
	"fmt"
	"slices"

	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/grouping/block"
	"github.com/clienterrors/clienterrors/internal/store"
)

// regressions selects each group with each release that has brought its bug back.
const regressions = `
	SELECT DISTINCT coalesce(g.merged_into, g.id) AS id, h.app_version FROM clienterrors_group_history h JOIN clienterrors_group g ON g.id = h.group_id
	WHERE h.action = 'regressed' AND h.app_version IS NOT NULL`

// Release is one version of one app, with its reports that meet a filter.
type Release struct {
	App        *string `json:"app"`
	AppVersion string  `json:"appVersion"`
	Figures
	// These count the groups that it brought, and those that it brought back.
	NewGroups       int `json:"newGroups"`
	RegressedGroups int `json:"regressedGroups"`
	// Previous is nil for an app's first release.
	Previous *ReleaseBefore `json:"previous"`
}

// ReleaseBefore is the release of the same app that comes before another.
type ReleaseBefore struct {
	AppVersion string `json:"appVersion"`
	Count      int64  `json:"count"`
	Users      int64  `json:"users"`
}

// A releaseSum adds up the reports of one release.
type releaseSum struct {
	sum
	// brought and broughtBack say of each such group whether it has a report that meets the filter.
	brought, broughtBack collect.Set[int32]
}

// Releases returns the releases that have reports which meet the filter, the latest first.
func (rd *Reader) Releases(ctx context.Context, f Filter) ([]Release, error) {
	rd.awaitRebuild(ctx)
	ordered, err := grouping.OrderedReleases(ctx, rd.pool, f.App)
	if err != nil {
		return nil, err
	}
	// A release is compared with the one before it, also where the filter names a version.
	onlyVersion := f.AppVersion
	f.AppVersion = ""
	sums, err := rd.addUpReleases(ctx, f, ordered)
	if err != nil {
		return nil, err
	}

	releases, previous := []Release{}, map[string]*ReleaseBefore{}
	for _, key := range slices.Backward(ordered) {
		s := sums[key]
		if s.reports == 0 {
			continue
		}
		r := Release{collect.OrNil(key.App), key.Version, s.figures(), countTrue(s.brought), countTrue(s.broughtBack), previous[key.App]}
		previous[key.App] = &ReleaseBefore{r.AppVersion, r.Count, r.Users}
		if onlyVersion == "" || onlyVersion == key.Version {
			releases = append(releases, r)
		}
	}
	slices.Reverse(releases)
	return releases, nil
}

func (rd *Reader) addUpReleases(ctx context.Context, f Filter, releases []grouping.ReleaseKey) (map[grouping.ReleaseKey]*releaseSum, error) {
	sums := make(map[grouping.ReleaseKey]*releaseSum, len(releases))
	for _, key := range releases {
		sums[key] = &releaseSum{brought: collect.Set[int32]{}, broughtBack: collect.Set[int32]{}}
	}
	type arrival struct {
		Group int32
		grouping.ReleaseKey
		Back bool
	}
	arrivals, err := store.Structs[arrival](ctx, rd.pool, `
		SELECT id, app, introduced_in, false FROM clienterrors_group WHERE merged_into IS NULL AND introduced_in IS NOT NULL
		UNION ALL
		SELECT id, app, app_version, true FROM (`+regressions+`) r JOIN clienterrors_group USING (id)`)
	if err != nil {
		return nil, fmt.Errorf("reading the groups that releases brought: %w", err)
	}
	var earliest map[int32]grouping.ReleaseKey
	if f.Environment != "" {
		if earliest, err = rd.earliestReleases(ctx, f, releases); err != nil {
			return nil, err
		}
	}
	for _, a := range arrivals {
		if f.Environment != "" && !a.Back {
			a.ReleaseKey = earliest[a.Group]
		}
		if s := sums[a.ReleaseKey]; s != nil && a.Back {
			s.broughtBack[a.Group] = false
		} else if s != nil {
			s.brought[a.Group] = false
		}
	}

	var origin *block.Origin
	var s *releaseSum
	err = rd.scan(ctx, f, 0, func(fact *block.Fact) {
		if origin != fact.Origin {
			origin, s = fact.Origin, sums[grouping.ReleaseKey{App: fact.Origin.App, Version: fact.Origin.Version}]
		}
		if s == nil {
			return
		}
		s.add(fact)
		for _, groups := range [...]collect.Set[int32]{s.brought, s.broughtBack} {
			if seen, listed := groups[fact.Group]; listed && !seen {
				groups[fact.Group] = true
			}
		}
	})
	return sums, err
}

// earliestReleases returns each group's earliest release in the filter's environment,
// at any time. It is given the releases, the latest first. It reads the blocks, as the
// hourly counts do not name every environment.
func (rd *Reader) earliestReleases(ctx context.Context, f Filter, releases []grouping.ReleaseKey) (map[int32]grouping.ReleaseKey, error) {
	// Places start at 1, which leaves 0 for a report with no release.
	places := make(map[grouping.ReleaseKey]int, len(releases))
	for i, key := range releases {
		places[key] = i + 1
	}
	var origin *block.Origin
	var place int
	highest := map[int32]int{}
	err := rd.scan(ctx, Filter{App: f.App, Environment: f.Environment}, 0, func(fact *block.Fact) {
		if origin != fact.Origin {
			origin, place = fact.Origin, places[grouping.ReleaseKey{App: fact.Origin.App, Version: fact.Origin.Version}]
		}
		if place > highest[fact.Group] {
			highest[fact.Group] = place
		}
	})
	earliest := make(map[int32]grouping.ReleaseKey, len(highest))
	for group, place := range highest {
		earliest[group] = releases[place-1]
	}
	return earliest, err
}

// newInEnvironment returns the groups whose earliest release in the filter's environment is version.
func (rd *Reader) newInEnvironment(ctx context.Context, f Filter, version string) ([]int32, error) {
	releases, err := grouping.OrderedReleases(ctx, rd.pool, f.App)
	if err != nil {
		return nil, err
	}
	earliest, err := rd.earliestReleases(ctx, f, releases)
	return slices.DeleteFunc(collect.Keys(earliest), func(group int32) bool { return earliest[group].Version != version }), err
}

func countTrue(s collect.Set[int32]) (n int) {
	for _, isTrue := range s {
		if isTrue {
			n++
		}
	}
	return n
}
