package figures

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/grouping/block"
	"github.com/clienterrors/clienterrors/internal/sessions"
	"github.com/clienterrors/clienterrors/internal/store"
)

// regressions selects each group with each release that has brought its bug back.
const regressions = `
	SELECT DISTINCT coalesce(g.merged_into, g.id) AS id, h.app_version FROM clienterrors_group_history h JOIN clienterrors_group g ON g.id = h.group_id
	WHERE h.action = 'regressed' AND h.app_version IS NOT NULL`

// countArrivals counts the groups that each of the releases brought, or brought back, and that
// have a report in it which meets the filter. The releases match sums.
func (rd *Reader) countArrivals(ctx context.Context, f Filter, sums []*releaseSum, releases []Release) error {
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
		return fmt.Errorf("reading the groups that releases brought: %w", err)
	}
	var earliest map[int32]grouping.ReleaseKey
	if f.Environment != "" {
		if earliest, err = rd.earliestReleases(ctx, f, 0); err != nil {
			return err
		}
	}
	places := make(map[grouping.ReleaseKey]int, len(sums))
	for i, s := range sums {
		places[s.ReleaseKey] = i
	}
	for _, a := range arrivals {
		if f.Environment != "" && !a.Back {
			a.ReleaseKey = earliest[a.Group]
		}
		switch i, listed := places[a.ReleaseKey]; {
		case !listed || !sums[i].groups.has(a.Group):
		case a.Back:
			releases[i].RegressedGroups++
		default:
			releases[i].NewGroups++
		}
	}
	return nil
}

// earliestReleases returns the earliest release in the filter's environment, at any time, of
// one group or of all if that is 0. It reads the blocks, as the hourly counts do not name
// every environment.
func (rd *Reader) earliestReleases(ctx context.Context, f Filter, group int32) (map[int32]grouping.ReleaseKey, error) {
	releases, err := grouping.OrderedReleases(ctx, rd.pool, f.App)
	if err != nil {
		return nil, err
	}
	// Places start at 1, which leaves 0 for a report with no release.
	places := make(map[grouping.ReleaseKey]int, len(releases))
	for i, key := range releases {
		places[key] = i + 1
	}
	placeOf := originCache[int]{find: func(o *block.Origin) int { return places[grouping.ReleaseKey{App: o.App, Version: o.Version}] }}
	// highest is indexed by group.
	var highest []int
	err = rd.scan(ctx, Filter{App: f.App, Environment: f.Environment}, group, func(fact *block.Fact) {
		highest = grown(highest, int(fact.Group)+1)
		highest[fact.Group] = max(highest[fact.Group], placeOf.get(fact.Origin))
	})
	earliest := map[int32]grouping.ReleaseKey{}
	for group, place := range highest {
		if place > 0 {
			earliest[int32(group)] = releases[place-1]
		}
	}
	return earliest, err
}

// newInEnvironment returns the groups whose earliest release in the filter's environment is version.
func (rd *Reader) newInEnvironment(ctx context.Context, f Filter, version string) ([]int32, error) {
	earliest, err := rd.earliestReleases(ctx, f, 0)
	return slices.DeleteFunc(collect.Keys(earliest), func(group int32) bool { return earliest[group].Version != version }), err
}

// introducedIn returns the release under which the Releases page counts a group as new, with the same filter.
func (rd *Reader) introducedIn(ctx context.Context, g Group, f Filter) (*string, error) {
	if f.Environment == "" || g.IntroducedIn == nil {
		return g.IntroducedIn, nil
	}
	earliest, err := rd.earliestReleases(ctx, f, int32(g.ID))
	return collect.OrNil(earliest[int32(g.ID)].Version), err
}

// addCallers gives each group the callers whose sessions it crashed.
func (rd *Reader) addCallers(ctx context.Context, f Filter, listed []*listedGroup) error {
	callers, err := sessions.CallersByGroup(ctx, rd.pool, newReleaseFilter(f).ofSessions(), f.AppVersion)
	for _, g := range listed {
		g.callers = callers[g.id]
	}
	return err
}

// reach orders groups by the people behind them, of whom there is at least one, and then by their reports.
func (g *listedGroup) reach() int64 {
	people := max(g.key(ByUsers), int64(g.callers.AtLeast()), 1)
	return people<<32 | min(g.key(ByCount), math.MaxUint32)
}
