package figures

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/grouping/block"
	"github.com/clienterrors/clienterrors/internal/sessions"
	"github.com/clienterrors/clienterrors/internal/store"
)

// Sort is an order of groups by their filtered figures, the highest first.
type Sort string

// The orders of groups. The empty one is ByLastSeen.
const (
	ByLastSeen  Sort = "lastSeen"
	ByFirstSeen Sort = "firstSeen"
	ByCount     Sort = "count"
	ByUsers     Sort = "users"
	// ByReach goes by the users or the crashed sessions' callers, whichever are more.
	ByReach Sort = "reach"
)

// Valid reports whether s is one of the orders, or empty.
func (s Sort) Valid() bool {
	return slices.Contains([]Sort{"", ByLastSeen, ByFirstSeen, ByCount, ByUsers, ByReach}, s)
}

// Position is a place in one order of groups.
type Position struct{ Key, ID int64 }

func (p Position) compare(other Position) int {
	return cmp.Or(cmp.Compare(p.Key, other.Key), cmp.Compare(p.ID, other.ID))
}

// GroupQuery selects the groups that have reports which meet its Filter. A zero field selects all.
type GroupQuery struct {
	Filter
	Status grouping.Status
	// Assignee matches in any letter case. An empty one selects the groups that have none.
	Assignee *string
	// Search selects groups, and does not narrow their figures.
	Search Search
	// These select the groups that a version brought, or brought back. With an
	// Environment, NewIn goes by a group's earliest release there.
	NewIn, RegressedIn string

	Sort Sort
	// After continues a listing in the same order.
	After Position
	Limit int
	// Window divides the trends.
	Window Window
}

// GroupPage is part of a listing.
type GroupPage struct {
	Groups []Group
	// Total counts the groups on all pages, and ByStatus those that the query would list with each Status.
	Total    int
	ByStatus map[grouping.Status]int
	// Next is zero on the last page.
	Next Position
	// Overall and Trend cover all reports that meet the Filter, whatever their group.
	Overall Figures
	Trend   []int64
	// IgnoredTrend is the part of Trend that is in ignored groups.
	IgnoredTrend []int64
	// MatchIDs are the newest few of the reports by which the Search found groups.
	MatchIDs []int64
}

// A listedGroup is what is needed of every group in order to choose a page.
type listedGroup struct {
	id     int32
	status grouping.Status
	sum
	// These cover all of its reports, whatever the filter.
	totalReports, totalUsers int64
	callers                  sessions.Callers
	trend                    []int64
	position                 Position
	// isFound is set once a search has found one of its reports.
	isFound bool
}

func (g *listedGroup) key(s Sort) int64 {
	switch s {
	case ByFirstSeen:
		return g.first
	case ByCount:
		return g.reports
	case ByReach:
		return g.reach()
	case ByUsers:
		return g.distinctUsers()
	}
	return g.last
}

// Groups returns a page of groups. The query's Sort must be valid.
func (rd *Reader) Groups(ctx context.Context, q GroupQuery) (page GroupPage, err error) {
	rd.awaitRebuild(ctx)
	listed, err := rd.matchingGroups(ctx, q)
	if err != nil {
		return page, fmt.Errorf("finding groups: %w", err)
	}
	if !q.Search.isZero() {
		var matches []block.Position
		if listed, matches, err = rd.searchGroups(ctx, q, listed); err != nil {
			return page, fmt.Errorf("searching groups: %w", err)
		}
		page.MatchIDs = collect.Pluck(matches, func(p block.Position) int64 { return p.ID })
	}
	if err := rd.addUp(ctx, q, listed, &page); err != nil {
		return page, err
	}

	if q.Sort == ByReach {
		if err := rd.addCallers(ctx, q.Filter, listed); err != nil {
			return page, err
		}
	}

	page.ByStatus = map[grouping.Status]int{}
	listed = slices.DeleteFunc(listed, func(g *listedGroup) bool {
		if g.reports == 0 {
			return true
		}
		page.ByStatus[g.status]++
		if q.Status != "" && g.status != q.Status {
			return true
		}
		page.Total++
		g.useTotals(g.totalReports, g.totalUsers)
		g.position = Position{g.key(q.Sort), int64(g.id)}
		return q.After != Position{} && g.position.compare(q.After) >= 0
	})
	slices.SortFunc(listed, func(a, b *listedGroup) int { return b.position.compare(a.position) })
	if len(listed) > q.Limit {
		if listed = listed[:q.Limit]; q.Limit > 0 {
			page.Next = listed[q.Limit-1].position
		}
	}
	page.Groups, err = rd.completeGroups(ctx, listed, !q.isZero(), q.Window)
	return page, err
}

// matchingGroups returns the groups that meet all of the query but its Filter, its
// Search and its Status. With no Filter their sums are their totals.
func (rd *Reader) matchingGroups(ctx context.Context, q GroupQuery) (listed []*listedGroup, err error) {
	var where store.Conditions
	where.Add(true, "merged_into IS NULL AND delete_below IS NULL AND reports > 0")
	where.Add(q.Assignee != nil, "lower(coalesce(assignee, '')) = lower($%d)", q.Assignee)
	if q.NewIn != "" && q.Environment != "" {
		brought, err := rd.newInEnvironment(ctx, q.Filter, q.NewIn)
		if err != nil {
			return nil, err
		}
		// With no introduced_in, the bug is older than the reports that are left.
		where.Add(true, "introduced_in IS NOT NULL AND id = ANY ($%d::int[])", brought)
	} else {
		where.Add(q.NewIn != "", "introduced_in = $%d", q.NewIn)
	}
	where.Add(q.RegressedIn != "", "id IN (SELECT id FROM ("+regressions+") r WHERE app_version = $%d)", q.RegressedIn)

	var row listedGroup
	var first, last time.Time
	rows, _ := rd.pool.Query(ctx, `SELECT id, status, `+groupTotals+` FROM clienterrors_group `+joinThinned+` WHERE `+where.SQL(), where.Args...)
	_, err = pgx.ForEachRow(rows, []any{&row.id, (*string)(&row.status), &row.totalReports, &row.totalUsers, nil, &first, &last, nil, nil}, func() error {
		if q.isZero() {
			row.sum = sum{reports: row.totalReports, leastUsers: row.totalUsers, first: first.UnixMicro(), last: last.UnixMicro()}
		}
		listed = append(listed, new(row))
		return nil
	})
	return listed, err
}

// addUp gives the groups their trends and, if the query has a Filter, their figures.
// It gives the page those of all reports together.
func (rd *Reader) addUp(ctx context.Context, q GroupQuery, listed []*listedGroup, page *GroupPage) error {
	page.Trend, page.IgnoredTrend = make([]int64, q.Window.Buckets), make([]int64, q.Window.Buckets)
	filtered, scanned := !q.isZero(), q.Filter
	if !filtered {
		if err := rd.readOverall(ctx, &page.Overall); err != nil || q.Window.Buckets == 0 {
			return err
		}
		scanned = scanned.within(q.Window)
	}
	var byID numberTable[listedGroup]
	for _, g := range listed {
		byID.put(g.id, g)
	}
	ignoredIDs, err := store.Column[int32](ctx, rd.pool, ignoredGroups)
	if err != nil {
		return fmt.Errorf("reading the ignored groups: %w", err)
	}
	var ignored numberTable[bool]
	for _, id := range ignoredIDs {
		ignored.put(id, new(true))
	}

	var all sum
	bucketOf := q.Window.bucketOf()
	err = rd.scan(ctx, scanned, 0, func(f *block.Fact) {
		g, bucket := byID.get(f.Group), bucketOf(f)
		if filtered {
			if all.add(f); g != nil {
				g.add(f)
			}
		}
		if bucket < 0 {
			return
		}
		if page.Trend[bucket] += f.Reports(); ignored.get(f.Group) != nil {
			page.IgnoredTrend[bucket] += f.Reports()
		}
		if g != nil {
			g.trend = grown(g.trend, q.Window.Buckets)
			g.trend[bucket] += f.Reports()
		}
	})
	if filtered {
		page.Overall = all.figures()
	}
	return err
}

// readOverall reads the figures of all reports.
func (rd *Reader) readOverall(ctx context.Context, f *Figures) error {
	return rd.pool.QueryRow(ctx, `
		SELECT coalesce(sum(reports), 0), greatest((SELECT count(*) FROM clienterrors_group_user), max(users)), coalesce(sum(anonymous), 0),
			min(first_seen), max(last_seen), coalesce(sum(thinned), 0), coalesce(bool_or(users_thinned), false)
		FROM (SELECT `+groupTotals+` FROM clienterrors_group `+joinThinned+` WHERE reports > 0) totals`,
	).Scan(&f.Count, &f.Users, &f.Anonymous, &f.FirstSeen, &f.LastSeen, &f.Thinned, &f.UsersIsLowerBound)
}

// completeGroups reads the rest of the groups that were chosen.
func (rd *Reader) completeGroups(ctx context.Context, chosen []*listedGroup, filtered bool, w Window) ([]Group, error) {
	groups, err := rd.readGroups(ctx, collect.Pluck(chosen, func(g *listedGroup) int32 { return g.id }))
	for i := range groups {
		// A group may have gone since it was chosen.
		for int64(chosen[0].id) != groups[i].ID {
			chosen = chosen[1:]
		}
		if filtered {
			groups[i].Filtered = chosen[0].figures()
		}
		groups[i].Trend = make([]int64, w.Buckets)
		copy(groups[i].Trend, chosen[0].trend)
	}
	return groups, err
}
