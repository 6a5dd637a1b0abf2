package grouping

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/internal/store"
)

// GroupSort is an order of groups, highest first.
type GroupSort string

// The orders of groups.
const (
	ByLastSeen  GroupSort = "lastSeen"
	ByFirstSeen GroupSort = "firstSeen"
	ByCount     GroupSort = "count"
	ByUsers     GroupSort = "users"
)

// groupSortKeys give each order as a number, which a GroupPosition can hold.
var groupSortKeys = map[GroupSort]string{
	"":          `(extract(epoch FROM g.last_seen) * 1000000)::bigint`,
	ByLastSeen:  `(extract(epoch FROM g.last_seen) * 1000000)::bigint`,
	ByFirstSeen: `(extract(epoch FROM g.first_seen) * 1000000)::bigint`,
	ByCount:     `g.reports`,
	ByUsers:     `g.users`,
}

// Valid reports whether s is one of the orders, or empty for ByLastSeen.
func (s GroupSort) Valid() bool { return groupSortKeys[s] != "" }

// GroupPosition is a place in one order of groups.
type GroupPosition struct{ Key, ID int64 }

// GroupFilter selects groups. A zero field selects all.
type GroupFilter struct {
	Status GroupStatus
	// Since and Until select the groups that have a report in that time. When
	// both are set, they may be widened to whole hours.
	Since, Until time.Time
	// AppVersion selects the groups that were seen in that version.
	AppVersion string
	// Text is looked for in titles and culprits, whatever its case.
	Text string

	Sort GroupSort
	// After continues a listing in the same order.
	After GroupPosition
}

// GroupPage is part of a listing.
type GroupPage struct {
	Groups []Group
	// Total counts the groups on all pages.
	Total int
	// Next is zero on the last page.
	Next GroupPosition
}

// Groups returns up to limit groups. The filter's Sort must be valid.
func (s *Store) Groups(ctx context.Context, f GroupFilter, limit int) (GroupPage, error) {
	var where store.Conditions
	where.Add(true, groupShown)
	where.Add(f.Status != "", "g.status = $%d", f.Status)
	where.Add(!f.Since.IsZero(), "g.last_seen >= $%d", f.Since)
	where.Add(!f.Until.IsZero(), "g.first_seen < $%d", f.Until)
	where.Add(!f.Since.IsZero() && !f.Until.IsZero(),
		"(SELECT true FROM clienterrors_group_hour WHERE group_id = g.id AND hour BETWEEN $%d::bigint AND $%d::bigint LIMIT 1)",
		hourOf(f.Since), hourOf(f.Until.Add(-time.Microsecond)))
	where.Add(f.AppVersion != "", "g.id IN (SELECT group_id FROM clienterrors_group_signature WHERE app_version = $%d)", f.AppVersion)
	where.Add(f.Text != "", `g.id IN (
		SELECT group_id FROM clienterrors_group_signature WHERE title || E'\n' || culprit ~ $%d)`, store.AnyCase(f.Text))
	matching := where.SQL()
	where.Terms = nil
	where.Add(f.After != GroupPosition{}, "(key, id) < ($%d::bigint, $%d::bigint)", f.After.Key, f.After.ID)

	type row struct {
		Group
		Key   int64
		Total int
	}
	rows, _ := s.db.Pool.Query(ctx, fmt.Sprintf(`
		SELECT %s, page.key, page.total FROM (
			SELECT * FROM (SELECT g.id, %s AS key, count(*) OVER () AS total FROM clienterrors_group g WHERE %s) matching
			WHERE %s ORDER BY key DESC, id DESC LIMIT %d
		) page JOIN clienterrors_group g USING (id) %s ORDER BY page.key DESC, g.id DESC`,
		groupColumns, groupSortKeys[f.Sort], matching, where.SQL(), limit+1, groupJoins), where.Args...)
	found, err := pgx.CollectRows(rows, pgx.RowToStructByPos[row])

	page := GroupPage{Groups: []Group{}}
	for _, r := range found[:min(len(found), limit)] {
		page.Groups, page.Total = append(page.Groups, r.Group), r.Total
		if len(found) > limit {
			page.Next = GroupPosition{r.Key, r.ID}
		}
	}
	return page, err
}

// AppVersions returns up to limit versions that have reports, the one that
// appeared last first.
func (s *Store) AppVersions(ctx context.Context, limit int) ([]string, error) {
	rows, _ := s.db.Pool.Query(ctx, `
		SELECT app_version FROM clienterrors_group_signature WHERE app_version <> ''
		GROUP BY app_version ORDER BY min(seq) DESC LIMIT $1`, limit)
	return pgx.CollectRows(rows, pgx.RowTo[string])
}
