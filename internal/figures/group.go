package figures

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/grouping/block"
	"github.com/clienterrors/clienterrors/internal/store"
)

// OverflowTitle is the title of the group that takes the reports of a flood.
const OverflowTitle = "Other errors: too many different ones at once"

const (
	overflowGroupedBy = "These reports need not be one error. They arrived while new errors came faster than groups are opened for them."
	mergedGroupedBy   = " Other groups have been merged into this one, and their reports may differ."
)

// Group is the reports of one bug.
type Group struct {
	ID    int64   `json:"id"`
	App   *string `json:"app"`
	Title string  `json:"title"`
	// Culprit names the top frame of the app's own code, and Caller what called it. Either may be empty.
	Culprit string          `json:"culprit"`
	Caller  string          `json:"caller"`
	Status  grouping.Status `json:"status"`
	// Regressed means that it was resolved, and was reopened by a report.
	Regressed bool `json:"regressed"`
	// Overflow marks the one group that is not a bug but the rest of a flood.
	Overflow bool `json:"overflow"`
	// Noise is the reason why its reports are no bug of the app, or nil.
	Noise *string `json:"noise"`
	// GroupedBy says in plain sentences what its reports have in common.
	GroupedBy string `json:"groupedBy"`

	// These cover all of its reports, stored and thinned.
	Count     int64     `json:"count"`
	Users     int64     `json:"users"`
	Anonymous int64     `json:"anonymous"`
	FirstSeen time.Time `json:"firstSeen"`
	LastSeen  time.Time `json:"lastSeen"`
	// Thinned and UsersIsLowerBound are as in Figures.
	Thinned           int64 `json:"thinned"`
	UsersIsLowerBound bool  `json:"usersIsLowerBound"`
	// FirstVersion and LastVersion are those of the earliest and the latest report.
	FirstVersion   *string `json:"firstVersion"`
	LastVersion    *string `json:"lastVersion"`
	LatestReportID int64   `json:"latestReportId"`

	// These are the earliest release that had the bug, the one with the fix, and the one that brought it back.
	IntroducedIn *string `json:"introducedIn"`
	ResolvedIn   *string `json:"resolvedIn"`
	RegressedIn  *string `json:"regressedIn"`
	// IgnoredUntil is when an ignored group opens again.
	IgnoredUntil *time.Time `json:"ignoredUntil"`
	Assignee     *string    `json:"assignee"`
	// Revision rises with each change of status or assignee, and each merge.
	Revision int64 `json:"revision"`

	// Filtered and Trend cover the reports that meet the filter. Trend has a count for each bucket of the window.
	Filtered Figures `json:"filtered" db:"-"`
	Trend    []int64 `json:"-" db:"-"`
}

// Totals returns the figures of all the group's reports.
func (g *Group) Totals() Figures {
	if g.Count == 0 {
		return Figures{}
	}
	return Figures{
		Count: g.Count, Users: g.Users, Anonymous: g.Anonymous, FirstSeen: new(g.FirstSeen), LastSeen: new(g.LastSeen),
		Thinned: g.Thinned, UsersIsLowerBound: g.UsersIsLowerBound,
	}
}

// readGroups returns those of the groups that exist, in the order given. Their
// filtered figures are their totals.
func (rd *Reader) readGroups(ctx context.Context, ids []int32) ([]Group, error) {
	groups, err := store.Structs[Group](ctx, rd.pool, `
		SELECT id, nullif(app, ''), CASE WHEN overflow THEN $2 ELSE title END, culprit, caller, status, regressed, overflow,
			noise, CASE WHEN overflow THEN $3 ELSE grouped_by END,
			`+groupTotals+`, nullif(first_version, ''), nullif(last_version, ''), last_report_id,
			introduced_in, resolved_in, regressed_in, ignored_until, assignee, revision
		FROM unnest($1::int[]) WITH ORDINALITY AS wanted (id, place) JOIN clienterrors_group USING (id) `+joinThinned+` ORDER BY place`,
		ids, OverflowTitle, overflowGroupedBy)
	if err != nil {
		return nil, fmt.Errorf("reading groups: %w", err)
	}
	for i := range groups {
		g := &groups[i]
		if g.IgnoredUntil != nil {
			g.IgnoredUntil = new(g.IgnoredUntil.UTC())
		}
		g.FirstSeen, g.LastSeen = g.FirstSeen.UTC(), g.LastSeen.UTC()
		g.Filtered = g.Totals()
	}
	return groups, nil
}

// Summary returns the group with that id, or the one into which it was merged,
// with its totals alone.
func (rd *Reader) Summary(ctx context.Context, id int64) (Group, error) {
	rd.awaitRebuild(ctx)
	group, err := grouping.FindGroup(ctx, rd.pool, id)
	if err != nil {
		return Group{}, err
	}
	groups, err := rd.readGroups(ctx, []int32{group})
	if len(groups) == 0 {
		return Group{}, cmp.Or(err, error(store.ErrNotFound))
	}
	return groups[0], nil
}

// GroupDetail is all that is known of a group.
type GroupDetail struct {
	Group
	Breakdown Breakdown `json:"breakdown"`
	// Merged lists the groups that Unmerge would bring back.
	Merged []grouping.Part `json:"merged"`
	// StillHit is nil unless the group is resolved and has had reports since.
	StillHit *grouping.StillHit `json:"stillHit"`
}

// Group returns the group with that id, or the one into which it was merged.
func (rd *Reader) Group(ctx context.Context, id int64, f Filter, w Window) (detail GroupDetail, err error) {
	if detail.Group, err = rd.Summary(ctx, id); err != nil {
		return detail, err
	}
	if err := rd.inScan(ctx, func(tx pgx.Tx) error { return detail.addFigures(ctx, tx, f, w) }); err != nil {
		return detail, err
	}
	if detail.IntroducedIn, err = rd.introducedIn(ctx, detail.Group, f); err != nil {
		return detail, err
	}
	if detail.Merged, err = grouping.ReadParts(ctx, rd.pool, int32(detail.ID)); err != nil {
		return detail, err
	}
	if len(detail.Merged) > 0 {
		detail.GroupedBy += mergedGroupedBy
	}
	detail.StillHit, err = grouping.ReadStillHit(ctx, rd.pool, int32(detail.ID))
	return detail, err
}

// addFigures fills in the parts of d that depend on the filter.
func (d *GroupDetail) addFigures(ctx context.Context, tx pgx.Tx, f Filter, w Window) (err error) {
	var filtered sum
	var counters breakdownCounters
	group, bucketOf := int32(d.ID), w.bucketOf()
	add := func(fact *block.Fact) {
		filtered.add(fact)
		if bucket := bucketOf(fact); bucket >= 0 {
			d.Trend[bucket] += fact.Reports()
		}
	}
	// A second scan is needed only if the first has met too many distinct values.
	for again := true; again; again = counters.startRecount() {
		filtered, d.Trend = sum{}, make([]int64, w.Buckets)
		err := counters.count(ctx, tx, f, f.blocks(group), func(fact *block.Fact) bool {
			if fact.Group == group {
				add(fact)
			}
			return fact.Group == group
		})
		if err != nil {
			return err
		}
	}
	// Thinned reports are in no standout, since the other groups' are not either.
	standouts, err := findStandouts(ctx, tx, d.Group, f, &counters)
	if err != nil {
		return err
	}
	err = scanThinned(ctx, tx, f, group, func(fact *block.Fact) {
		add(fact)
		counters.addOrigin(fact)
	})
	if err != nil {
		return err
	}
	filtered.useTotals(d.Count, d.Users)
	d.Filtered = filtered.figures()
	d.Breakdown, err = counters.breakdown(ctx, tx, standouts)
	d.Breakdown.IsLowerBound = filtered.thinned > 0 || filtered.countIsLowerBound
	return err
}
