package grouping

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/grouping/match"
	"github.com/clienterrors/clienterrors/internal/release"
	"github.com/clienterrors/clienterrors/internal/store"
)

// reviewStatuses reopens the resolved groups whose bug is back, and queues the
// events that were waiting for a report from an alerting environment.
func (t *transaction) reviewStatuses(ctx context.Context) error {
	var gained []int32
	for id, change := range t.groups {
		if change.gained {
			gained = append(gained, id)
		}
	}
	if len(gained)+len(t.regrouped) == 0 {
		return nil
	}
	groups, err := readGroups(ctx, t, `id = ANY ((SELECT $1::int[] || $2::int[])::int[]) AND merged_into IS NULL
		AND (status = 'resolved' OR unannounced IS NOT NULL OR regressed AND id = ANY ($2))`, gained, collect.Keys(t.regrouped))
	if err != nil {
		return err
	}
	resolved := slices.DeleteFunc(slices.Clone(groups), func(g *groupRow) bool { return !g.wasResolved() })
	sightings, err := readSightings(ctx, t, idsOf(resolved))
	if err != nil {
		return err
	}

	var events []event
	for _, g := range groups {
		var back []sighting
		if g.wasResolved() {
			if back, err = t.reviewResolved(ctx, g, sightings[g.id]); err != nil {
				return err
			}
		}
		if change := t.groups[g.id]; change != nil && g.unannounced != "" && g.Status != Ignored {
			if report, ok := reportToAnnounce(g, change.toAnnounce, back); ok {
				events = append(events, event{g.unannounced, g.id, report})
			}
		}
	}
	return t.announce(ctx, events)
}

// reviewResolved returns the sightings that show a resolved bug to be back, and reopens its
// group if there are any. If all of them have moved to another group, it resolves the group again.
func (t *transaction) reviewResolved(ctx context.Context, g *groupRow, sightings []sighting) (back []sighting, err error) {
	if back, err = t.regressions(ctx, g, sightings); err != nil {
		return nil, err
	}
	stored := slices.IndexFunc(back, func(s sighting) bool { return !s.Deleted })
	switch {
	case stored >= 0 && !g.Regressed:
		g.Status, g.Regressed, g.RegressedIn = Open, true, back[stored].Version
		if g.unannounced == "" {
			g.unannounced = eventRegressed
		}
		entry := Actor{}.entry(actionRegressed, nil)
		entry.AppVersion = collect.OrNil(g.RegressedIn)
		err = t.save(ctx, g, entry)
	case len(back) == 0 && g.Regressed && t.regrouped[g.id]:
		g.Status, g.Regressed, g.RegressedIn = Resolved, false, ""
		if err = t.save(ctx, g); err == nil {
			err = t.exec(ctx, `DELETE FROM clienterrors_group_history WHERE group_id = $1 AND action = $2 AND at > $3`, g.id, actionRegressed, g.Date)
		}
	}
	return back, err
}

// regressions returns the sightings since a group was resolved that do not come from a
// tab which was left open on a release without the fix.
func (t *transaction) regressions(ctx context.Context, g *groupRow, sightings []sighting) (back []sighting, err error) {
	if g.overflow {
		// The overflow group keeps no signatures, so an empty sighting stands for its new reports.
		return store.Structs[sighting](ctx, t, `
			SELECT 0, false, '', 0, last_seen, last_seen, last_seen, '{}'::bigint[] FROM clienterrors_group WHERE id = $1 AND last_seen > $2`, g.id, g.Date)
	}
	var fix fixRelease
	if g.ResolvedIn != "" {
		if fix, err = readFix(ctx, t, g); err != nil {
			return nil, err
		}
	}
	releases := releasesOf(sightings)
	markSuperseded(releases, g.Date)
	byHash := make(map[int64]*sightedRelease, len(releases))
	for _, r := range releases {
		byHash[r.hash] = r
	}

	for _, s := range sightings {
		var isBack bool
		switch r := byHash[s.VersionHash]; {
		case !s.LastSeen.After(g.Date):
		case !s.hasVersion():
			isBack = true // Nothing says that it comes from an old tab.
		case g.ResolvedIn != "":
			isBack = fix.isIn(r.Release)
		case g.covers(s.Since) || r.superseded:
		case !r.hadBug:
			isBack = true
		case match.Rebuilt(r.builds, s.Build):
			if isBack, err = t.isLaterBuild(ctx, g.app, s, r.builds); err != nil {
				return nil, err
			}
		}
		if isBack {
			back = append(back, s)
		}
	}
	return back, nil
}

// markSuperseded notes which releases had the bug when it was resolved, and which come
// before one of those. It takes the releases with the latest first.
func markSuperseded(releases []*sightedRelease, resolved time.Time) {
	earliestWithBug := -1
	for i, r := range releases {
		for _, s := range r.sightings {
			if !s.Since.After(resolved) {
				r.hadBug, r.builds, earliestWithBug = true, append(r.builds, s.Build...), i
			}
		}
	}
	var nextWithBug *sightedRelease
	for i, r := range releases {
		// A release between two that had the bug may be the successor of the earlier one.
		r.superseded = nextWithBug != nil && (i >= earliestWithBug || r.surelyBefore(nextWithBug, resolved))
		if r.hadBug {
			nextWithBug = r
		}
	}
}

// surelyBefore reports whether r is older than a release that comes later in the order. That is
// in doubt if the later one has a stray number, or is of a higher major version while r is new.
// So neither a report from 999.9.9 nor one from 2.0.0-beta keeps 1.0.1 from reopening a bug.
func (r *sightedRelease) surelyBefore(later *sightedRelease, resolved time.Time) bool {
	mine, theirs := release.Parse(r.Version), release.Parse(later.Version)
	mayBeHotfix := r.FirstSeen.After(resolved) && theirs.HigherMajor(mine)
	return !mayBeHotfix && !theirs.FarFrom(mine)
}

// A fixRelease is the release in which a group was resolved.
type fixRelease struct {
	Version string
	// FirstSeen is when the group was resolved, if the release has not been Seen.
	FirstSeen time.Time
	Seen      bool
}

func readFix(ctx context.Context, t *transaction, g *groupRow) (fixRelease, error) {
	fix := fixRelease{Version: g.ResolvedIn}
	err := t.QueryRow(ctx, `
		SELECT coalesce(min(first_seen), $3), count(*) > 0 FROM clienterrors_release WHERE app = $1 AND app_version = $2`,
		g.app, g.ResolvedIn, g.Date).Scan(&fix.FirstSeen, &fix.Seen)
	return fix, err
}

// isIn reports whether a release should have the fix.
func (f fixRelease) isIn(r release.Release) bool {
	number, fixNumber := release.Parse(r.Version), release.Parse(f.Version)
	if order, known := number.Compare(fixNumber); known {
		return order >= 0
	}
	// A person who writes v1.3 or abc1234 may mean the release that reports call 1.3.0-abc1234.
	resembles := number.SameParts(fixNumber) || strings.Contains(r.Version, f.Version)
	mayBeTheFix := r.Version == f.Version || resembles && !f.Seen
	return mayBeTheFix || !r.FirstSeen.Before(f.FirstSeen)
}

// isLaterBuild compares the builds of one version by when their scripts were first seen, in any group.
func (t *transaction) isLaterBuild(ctx context.Context, app string, s sighting, builds []int64) (later bool, err error) {
	err = t.QueryRow(ctx, `
		WITH scripts AS (
			SELECT script, min(first_seen) AS first_seen FROM clienterrors_group_signature, unnest(build) script
			WHERE app = $1 AND app_version = $2 GROUP BY script)
		SELECT coalesce(max(first_seen) FILTER (WHERE script = ANY ($3)) > max(first_seen) FILTER (WHERE script = ANY ($4)), true) FROM scripts`,
		app, s.Version, s.Build, builds).Scan(&later)
	return later, err
}
