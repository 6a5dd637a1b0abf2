package grouping

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/internal/grouping/tally"
)

// heldUsers bounds the memory of users that have changed and are not yet saved.
const heldUsers = 64 << 10

// summaries are the figures of some groups.
type summaries map[int32]*tally.Summary

// apply changes all that is derived from reports, once their blocks are saved.
func (t *counting) apply(ctx context.Context, diff tally.Diff) error {
	if len(diff.Groups) == 0 {
		return nil
	}
	if err := t.applyHours(ctx, diff.Hours()); err != nil {
		return err
	}
	if err := t.applyUsers(ctx, diff); err != nil {
		return err
	}
	if err := t.loadSummaries(ctx, diff); err != nil {
		return err
	}
	for id, change := range diff.Groups {
		if g := t.groups[id]; g != nil && g.Apply(change) {
			t.spanLost[id] = g
		}
		if latest, ok := t.resolved[id]; ok {
			t.resolved[id] = max(latest, change.LatestWithoutVersion())
		}
	}
	return t.findOrphans(ctx, diff.Gone)
}

// settle saves the groups' figures, deletes the empty ones and reopens those that are back.
func (t *counting) settle(ctx context.Context) error {
	if len(t.groups) == 0 {
		return nil
	}
	if err := t.saveUsers(ctx); err != nil {
		return err
	}
	if err := t.replaceLost(ctx); err != nil {
		return err
	}
	if err := t.saveSummaries(ctx, t.groups); err != nil {
		return err
	}
	if len(t.orphans) > 0 || slices.ContainsFunc(slices.Collect(maps.Values(t.groups)), func(g *tally.Summary) bool { return g.Reports == 0 }) {
		_, err := t.tx.Exec(ctx, `
			DELETE FROM clienterrors_group g
			WHERE reports = 0 AND NOT EXISTS (SELECT FROM clienterrors_group_signature WHERE group_id = g.id)`)
		if err != nil {
			return err
		}
	}
	return t.reopen(ctx, t.resolved)
}

func (t *GroupTx) applyHours(ctx context.Context, h tally.Hours) error {
	var emptied *string
	err := t.tx.QueryRow(ctx, `
		WITH changed AS (
			INSERT INTO clienterrors_group_hour AS h SELECT * FROM unnest($1::int[], $2::int[], $3::int[]) ORDER BY 1, 2
			ON CONFLICT (group_id, hour) DO UPDATE SET reports = h.reports + excluded.reports RETURNING ctid, reports)
		SELECT array_agg(ctid)::text FROM changed WHERE reports = 0`, h.Groups, h.Hours, h.Reports).Scan(&emptied)
	if err == nil && emptied != nil {
		_, err = t.tx.Exec(ctx, `DELETE FROM clienterrors_group_hour WHERE ctid = ANY ($1::text::tid[])`, emptied)
	}
	return err
}

func (t *counting) applyUsers(ctx context.Context, diff tally.Diff) error {
	changes := diff.Users()
	unread := slices.DeleteFunc(slices.Sorted(maps.Keys(changes)), func(user string) bool {
		_, read := t.users[user]
		return read
	})
	var user string
	var packed []byte
	rows, _ := t.tx.Query(ctx, `SELECT id, (SELECT reports FROM clienterrors_group_user WHERE user_id = id) FROM unnest($1::text[]) id`, unread)
	_, err := pgx.ForEachRow(rows, []any{&user, &packed}, func() error {
		t.users[user] = packed
		return nil
	})
	if err != nil {
		return err
	}
	for user, change := range changes {
		t.users[user] = diff.ApplyUser(t.users[user], *change)
	}
	if len(t.users) > heldUsers {
		return t.saveUsers(ctx)
	}
	return nil
}

func (t *counting) saveUsers(ctx context.Context) error {
	var kept, gone []string
	var packs [][]byte
	for _, user := range slices.Sorted(maps.Keys(t.users)) {
		if packed := t.users[user]; len(packed) == 0 {
			gone = append(gone, user)
		} else {
			kept, packs = append(kept, user), append(packs, packed)
		}
	}
	clear(t.users)
	_, err := t.tx.Exec(ctx, `
		WITH gone AS (DELETE FROM clienterrors_group_user WHERE user_id = ANY ($3))
		INSERT INTO clienterrors_group_user SELECT * FROM unnest($1::text[], $2::bytea[])
		ON CONFLICT (user_id) DO UPDATE SET reports = excluded.reports`, kept, packs, gone)
	return err
}

// loadSummaries reads the groups that diff is the first to change.
func (t *counting) loadSummaries(ctx context.Context, diff tally.Diff) error {
	wanted := slices.DeleteFunc(slices.Collect(maps.Keys(diff.Groups)), func(id int32) bool { return t.groups[id] != nil })
	var id int32
	var g tally.Summary
	var first, last time.Time
	var status GroupStatus
	var breakdown []byte
	rows, _ := t.tx.Query(ctx, `
		SELECT id, reports, users, first_seen, first_report_id, last_seen, last_report_id, breakdown, status
		FROM clienterrors_group WHERE id = ANY ((SELECT $1::int[])::int[])`, wanted)
	_, err := pgx.ForEachRow(rows, []any{&id, &g.Reports, &g.Users, &first, &g.First.ID, &last, &g.Last.ID, &breakdown, &status}, func() error {
		g.First.Time, g.Last.Time, g.Breakdown = first.UnixMicro(), last.UnixMicro(), tally.UnpackBreakdown(breakdown)
		if status == GroupResolved {
			t.resolved[id] = 0
		}
		t.groups[id] = new(g)
		return nil
	})
	return err
}

func (t *GroupTx) saveSummaries(ctx context.Context, groups summaries) error {
	ids := slices.Sorted(maps.Keys(groups))
	var reports, users, firstIDs, lastIDs []int64
	var firsts, lasts []time.Time
	var breakdowns [][]byte
	for _, id := range ids {
		g := groups[id]
		reports, users, breakdowns = append(reports, g.Reports), append(users, g.Users), append(breakdowns, g.Breakdown.Pack())
		firsts, firstIDs = append(firsts, time.UnixMicro(g.First.Time)), append(firstIDs, g.First.ID)
		lasts, lastIDs = append(lasts, time.UnixMicro(g.Last.Time)), append(lastIDs, g.Last.ID)
	}
	_, err := t.tx.Exec(ctx, `
		UPDATE clienterrors_group g
		SET (reports, users, first_seen, first_report_id, last_seen, last_report_id, breakdown) =
		    (n.reports, n.users, n.first_seen, n.first_id, n.last_seen, n.last_id, n.breakdown)
		FROM unnest($1::int[], $2::bigint[], $3::bigint[], $4::timestamptz[], $5::bigint[], $6::timestamptz[], $7::bigint[], $8::bytea[])
		     AS n (id, reports, users, first_seen, first_id, last_seen, last_id, breakdown)
		WHERE g.id = n.id`, ids, reports, users, firsts, firstIDs, lasts, lastIDs, breakdowns)
	return err
}
