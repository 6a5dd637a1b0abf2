package figures

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/grouping/block"
	"github.com/clienterrors/clienterrors/internal/release"
	"github.com/clienterrors/clienterrors/internal/sessions"
	"github.com/clienterrors/clienterrors/internal/store"
)

// Release is one version of one app, with its reports and sessions that meet a filter.
type Release struct {
	App        *string `json:"app"`
	AppVersion string  `json:"appVersion"`
	Figures
	Sessions int64 `json:"sessions"`
	// CrashFreeRate and SessionShare are nil if there are no sessions.
	CrashFreeRate *float64      `json:"crashFreeRate"`
	SessionShare  *SessionShare `json:"sessionShare"`
	sessions.Judgement
	// Confirmed says that more than one caller is behind it. One caller can make up any version.
	Confirmed bool `json:"confirmed"`
	// These count the groups that it brought, and those that it brought back.
	NewGroups       int `json:"newGroups"`
	RegressedGroups int `json:"regressedGroups"`
	// Previous is nil for an app's first release.
	Previous *ReleaseBefore `json:"previous"`
}

// CrashFree words CrashFreeRate, or returns "". It rounds down, so that 100% means no crash at all.
func (r Release) CrashFree() string {
	if r.CrashFreeRate == nil {
		return ""
	}
	return fmt.Sprintf("%.2f%%", math.Floor(*r.CrashFreeRate*1e4+1e-9)/100)
}

// ReleaseBefore is the release of the same app that another is compared with.
type ReleaseBefore struct {
	AppVersion string `json:"appVersion"`
	Count      int64  `json:"count"`
	Users      int64  `json:"users"`
}

// A releaseSum adds up the reports and the sessions of one release.
type releaseSum struct {
	grouping.ReleaseKey
	// everSince is when it was first seen, whatever the filter.
	everSince time.Time
	sum       sum
	// groups are those of its reports.
	groups   numberSet
	figures  Figures
	sessions sessions.Totals
	// before is the release that it is compared with, or nil.
	before *releaseSum
}

func (s *releaseSum) confirmed() bool { return s.figures.Users > 1 || s.sessions.Callers.Several() }

// line names the series of releases that s belongs to. Without an app, that is the name in name@1.2.0.
func (s *releaseSum) line() grouping.ReleaseKey {
	if s.App != "" {
		return grouping.ReleaseKey{App: s.App}
	}
	return grouping.ReleaseKey{Version: packageName(s.Version)}
}

func packageName(version string) string { return version[:strings.LastIndexByte(version, '@')+1] }

// A releaseFilter is a Filter that may allow several environments, and allows every version.
type releaseFilter struct {
	Filter
	// environments is empty for all of them.
	environments []string
}

func newReleaseFilter(f Filter) releaseFilter {
	f.AppVersion = ""
	if f.Environment == "" {
		return releaseFilter{Filter: f}
	}
	return releaseFilter{f, []string{f.Environment}}
}

func (f releaseFilter) ofSessions() sessions.Filter {
	return sessions.Filter{Environments: f.environments, Since: f.Since, Until: f.Until}
}

// scanReleases visits the reports that meet the filter and are of one of the releases.
func scanReleases[T any](ctx context.Context, rd *Reader, f releaseFilter, releases map[grouping.ReleaseKey]*T, visit func(*T, *block.Fact)) error {
	releaseOf := originCache[*T]{find: func(o *block.Origin) *T {
		if len(f.environments) > 0 && !slices.Contains(f.environments, o.Environment) {
			return nil
		}
		return releases[grouping.ReleaseKey{App: o.App, Version: o.Version}]
	}}
	return rd.scan(ctx, f.Filter, 0, func(fact *block.Fact) {
		if found := releaseOf.get(fact.Origin); found != nil {
			visit(found, fact)
		}
	})
}

// Releases returns the releases that have reports or sessions which meet the filter, the latest first.
// Each is compared with the one before it, also where the filter names a version.
func (rd *Reader) Releases(ctx context.Context, filter Filter) ([]Release, error) {
	f := newReleaseFilter(filter)
	all, owners, err := rd.addUpReleases(ctx, f)
	if err != nil {
		return nil, err
	}
	listed := slices.DeleteFunc(slices.Clone(all), func(s *releaseSum) bool { return filter.AppVersion != "" && s.Version != filter.AppVersion })
	releases, err := rd.judge(ctx, f, listed)
	if err == nil {
		err = rd.addSessionShares(ctx, f, owners, listed, releases)
	}
	if err == nil {
		err = rd.countArrivals(ctx, f.Filter, listed, releases)
	}
	return releases, err
}

// addUpReleases returns the releases that meet the filter, the latest first.
func (rd *Reader) addUpReleases(ctx context.Context, f releaseFilter) ([]*releaseSum, versionOwners, error) {
	rd.awaitRebuild(ctx)
	sums, owners, err := rd.knownReleases(ctx, f)
	if err != nil {
		return nil, nil, err
	}
	err = scanReleases(ctx, rd, f, sums, func(s *releaseSum, fact *block.Fact) {
		s.sum.add(fact)
		s.groups.add(fact.Group)
	})
	if err != nil {
		return nil, nil, err
	}
	ordered := slices.DeleteFunc(latestFirst(sums), func(s *releaseSum) bool {
		s.figures = s.sum.figures()
		return s.figures.Count == 0 && s.sessions.Started == 0
	})
	linkReleases(ordered)
	return ordered, owners, nil
}

// knownReleases returns the releases of the filter's app, with the sessions that meet the filter and no reports yet.
func (rd *Reader) knownReleases(ctx context.Context, f releaseFilter) (map[grouping.ReleaseKey]*releaseSum, versionOwners, error) {
	reported, err := store.Structs[release.Release](ctx, rd.pool, `SELECT app, app_version, first_seen FROM clienterrors_release`)
	if err != nil {
		return nil, nil, fmt.Errorf("reading releases: %w", err)
	}
	totals, err := sessions.Read(ctx, rd.pool, f.ofSessions())
	if err != nil {
		return nil, nil, err
	}
	sums, owners := map[grouping.ReleaseKey]*releaseSum{}, newVersionOwners(reported)
	add := func(key grouping.ReleaseKey, since time.Time, counts sessions.Totals) {
		if f.App != "" && f.App != key.App {
			return
		}
		s := collect.Entry(sums, key)
		s.ReleaseKey, s.everSince = key, earlier(s.everSince, since)
		s.addSessions(counts)
	}
	for _, r := range reported {
		add(grouping.ReleaseKey{App: r.App, Version: r.Version}, r.FirstSeen, sessions.Totals{})
	}
	for _, t := range totals {
		add(owners.releaseOf(t.App, t.Version), t.EverSince, t)
	}
	return sums, owners, nil
}

func latestFirst(sums map[grouping.ReleaseKey]*releaseSum) []*releaseSum {
	ordered := collect.Pluck(collect.Keys(sums), func(key grouping.ReleaseKey) *releaseSum { return sums[key] })
	release.Sort(ordered, func(s *releaseSum) release.Release {
		return release.Release{App: s.App, Version: s.Version, FirstSeen: s.everSince}
	})
	return ordered
}

// linkReleases gives each release the nearest confirmed one before it or, if there is none, the nearest.
func linkReleases(latestFirst []*releaseSum) {
	before := map[grouping.ReleaseKey]*releaseSum{}
	for _, s := range slices.Backward(latestFirst) {
		if s.before = before[s.line()]; s.before == nil || s.confirmed() || !s.before.confirmed() {
			before[s.line()] = s
		}
	}
}

// earlier takes the zero time for none.
func earlier(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}
