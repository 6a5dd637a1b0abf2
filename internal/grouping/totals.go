package grouping

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/grouping/block"
)

// A span is the first and the last of some reports.
type span struct{ first, last spanEnd }

type spanEnd struct {
	block.Position
	version string
	found   bool
}

func (e spanEnd) time() time.Time { return time.UnixMicro(e.Time).UTC() }

func (s *span) include(f *block.Fact) { s.widen(spanEnd{f.Position, f.Origin.Version, true}) }

func (s *span) widen(e spanEnd) {
	if !e.found {
		return
	}
	if !s.first.found || e.Compare(s.first.Position) < 0 {
		s.first = e
	}
	if !s.last.found || e.Compare(s.last.Position) > 0 {
		s.last = e
	}
}

// totals are the figures of a group that are stored in its row.
type totals struct {
	id                        int32
	reports, users, anonymous int64
	span
}

func (t *transaction) saveTotals(ctx context.Context) error {
	if len(t.groups) == 0 {
		return nil
	}
	var all []*totals
	var lostFirst, lostLast []int32
	var g totals
	var first, last time.Time
	rows, _ := t.Query(ctx, `
		SELECT id, reports, users, anonymous, first_seen, first_report_id, first_version, last_seen, last_report_id, last_version
		FROM clienterrors_group WHERE id = ANY ((SELECT $1::int[])::int[])`, collect.Keys(t.groups))
	_, err := pgx.ForEachRow(rows, []any{
		&g.id, &g.reports, &g.users, &g.anonymous, &first, &g.first.ID, &g.first.version, &last, &g.last.ID, &g.last.version,
	}, func() error {
		change := t.groups[g.id]
		now := &totals{id: g.id, reports: g.reports + change.reports, users: g.users + change.users, anonymous: g.anonymous + change.anonymous}
		all = append(all, now)
		now.widen(change.added.first)
		now.widen(change.added.last)
		if g.reports == 0 || now.reports == 0 {
			return nil
		}
		g.first.Time, g.first.found, g.last.Time, g.last.found = first.UnixMicro(), true, last.UnixMicro(), true
		if change.removed.first.found && change.removed.first.Position == g.first.Position {
			lostFirst = append(lostFirst, g.id)
		} else {
			now.widen(g.first)
		}
		if change.removed.last.found && change.removed.last.Position == g.last.Position {
			lostLast = append(lostLast, g.id)
		} else {
			now.widen(g.last)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if err := t.findLostEnds(ctx, all, lostFirst, lostLast); err != nil {
		return err
	}
	return t.exec(ctx, `
		UPDATE clienterrors_group g
		SET (reports, users, anonymous, first_seen, first_report_id, first_version, last_seen, last_report_id, last_version) =
		    (n.reports, n.users, n.anonymous, n.first_seen, n.first_id, n.first_version, n.last_seen, n.last_id, n.last_version)
		FROM unnest($1::int[], $2::bigint[], $3::bigint[], $4::bigint[], $5::timestamptz[], $6::bigint[], $7::text[], $8::timestamptz[], $9::bigint[], $10::text[])
		     AS n (id, reports, users, anonymous, first_seen, first_id, first_version, last_seen, last_id, last_version)
		WHERE g.id = n.id`,
		collect.Pluck(all, func(g *totals) int32 { return g.id }),
		collect.Pluck(all, func(g *totals) int64 { return g.reports }),
		collect.Pluck(all, func(g *totals) int64 { return g.users }),
		collect.Pluck(all, func(g *totals) int64 { return g.anonymous }),
		collect.Pluck(all, func(g *totals) time.Time { return g.first.time() }),
		collect.Pluck(all, func(g *totals) int64 { return g.first.ID }),
		collect.Pluck(all, func(g *totals) string { return g.first.version }),
		collect.Pluck(all, func(g *totals) time.Time { return g.last.time() }),
		collect.Pluck(all, func(g *totals) int64 { return g.last.ID }),
		collect.Pluck(all, func(g *totals) string { return g.last.version }))
}

// findLostEnds finds the first or last report of the groups that have lost theirs.
// The hourly counts say in which hour it is, so only that hour's blocks are read.
func (t *transaction) findLostEnds(ctx context.Context, all []*totals, lostFirst, lostLast []int32) error {
	if len(lostFirst)+len(lostLast) == 0 {
		return nil
	}
	byID := make(map[int32]*totals, len(all))
	for _, g := range all {
		byID[g.id] = g
	}
	return block.Read(ctx, t, 0, func(_ *block.Block, facts []block.Fact) {
		for i := range facts {
			if g := byID[facts[i].Group]; g != nil {
				g.include(&facts[i])
			}
		}
	}, `WHERE block = ANY (ARRAY(
			SELECT DISTINCT block FROM (
				SELECT (SELECT min(hour) FROM clienterrors_group_hour WHERE group_id = id) FROM unnest($1::int[]) id UNION
				SELECT (SELECT max(hour) FROM clienterrors_group_hour WHERE group_id = id) FROM unnest($2::int[]) id
			) hours (hour), LATERAL (SELECT extract(epoch FROM hour)::bigint * 1000000) microseconds (start), LATERAL (
				SELECT block FROM clienterrors_group_block WHERE `+block.Span+` && int8range(start, start + $3) OFFSET 0
			) b WHERE hour IS NOT NULL
		)) AND `+block.HoldsAnyGroup("$4"), lostFirst, lostLast, microsecondsPerHour, slices.Concat(lostFirst, lostLast))
}
