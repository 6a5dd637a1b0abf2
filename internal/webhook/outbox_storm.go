package webhook

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/store"
)

// reach is how many users are behind the group g. Signed-out visitors cannot be told
// apart, and one of them can repeat a report, so 25 of their reports count as one user.
const reach = `(g.users + g.anonymous / 25.0)`

// rankedGroups selects the groups of the array ids that are worth naming, in the order in which they matter.
const rankedGroups = `
	SELECT id FROM ` + grouping.GroupSummaries + ` g WHERE id = ANY (ids) AND status <> 'ignored' AND merged_into IS NULL
	ORDER BY regressed DESC, ` + reach + ` DESC, id DESC`

func (s *Store) rankGroups(ctx context.Context, ids []int64) ([]int64, error) {
	return store.Column[int64](ctx, s.db.Pool, `SELECT unnest(ARRAY(`+rankedGroups+`)) FROM (SELECT $1::int[] AS ids) given`, ids)
}

// AdmitEvents copies newly queued events to their routes. It makes group events due as far as
// limit allows, those with the most users first, and folds the others into their route's summary.
func (s *Store) AdmitEvents(ctx context.Context, limit StormCap) error {
	var found bool
	err := s.db.Pool.QueryRow(ctx, `SELECT EXISTS (SELECT FROM clienterrors_outbox WHERE route IS NULL AND outcome IS NULL)`).Scan(&found)
	if err != nil || !found {
		return failedTo("look for new events", err)
	}
	err = pgx.BeginTxFunc(ctx, s.db.Pool, pgx.TxOptions{IsoLevel: pgx.ReadCommitted}, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock(`+store.LockSpace+`, hashtext('outbox'));`+copyToRoutes); err != nil {
			return err
		}
		admitted, err := choose(ctx, tx, limit)
		if err != nil {
			return err
		}
		var batch pgx.Batch
		batch.Queue(`UPDATE clienterrors_outbox SET due_at = now() WHERE seq = ANY ($1)`, admitted)
		batch.Queue(foldIntoSummaries, limit.Window, limit.Lull, limit.MaxWait)
		batch.Queue(trimSummaries, limit.Named)
		return tx.SendBatch(ctx, &batch).Close()
	})
	return failedTo("apply the storm cap", err)
}

// choose returns the waiting events that get a place. An event keeps its place until a
// window after its delivery, so a receiver that comes back meets no flood.
func choose(ctx context.Context, tx pgx.Tx, limit StormCap) (admitted []int64, err error) {
	rows, _ := tx.Query(ctx, `
		SELECT seq, route, due_at IS NOT NULL AS placed, type IN ('group.regressed', 'group.reopened'), coalesce(`+reach+` < 2, true),
		       coalesce((SELECT user_id::text FROM assistant_client_error WHERE id = coalesce((event.data->>'reportId')::bigint, g.last_report_id)), '')
		FROM clienterrors_outbox event LEFT JOIN `+grouping.GroupSummaries+` g ON g.id = event.group_id
		WHERE route IS NOT NULL AND group_id IS NOT NULL AND (outcome IS NULL OR outcome = 'delivered' AND finished_at > now() - $1::interval)
		ORDER BY placed DESC, `+reach+` DESC NULLS LAST, seq`, limit.Window)
	var (
		seq     int64
		route   string
		placed  bool
		c       candidate
		byRoute = map[string]*places{}
	)
	_, err = pgx.ForEachRow(rows, []any{&seq, &route, &placed, &c.regression, &c.lone, &c.caller}, func() error {
		if byRoute[route] == nil {
			byRoute[route] = newPlaces(limit)
		}
		switch p := byRoute[route]; {
		case placed:
			p.take(c)
		case p.fits(c):
			p.take(c)
			admitted = append(admitted, seq)
		}
		return nil
	})
	return admitted, err
}

const isOpenSummary = `type = 'group.summary' AND attempts = 0 AND outcome IS NULL`

// foldIntoSummaries replaces the events that got no place by their counts and groups in their route's summary.
const foldIntoSummaries = `
	WITH folded AS (
		DELETE FROM clienterrors_outbox WHERE route IS NOT NULL AND due_at IS NULL AND outcome IS NULL RETURNING route, type, group_id
	)
	INSERT INTO clienterrors_outbox AS summary (route, type, group_ids, data, due_at)
	SELECT route, 'group.summary', array_agg(group_id),
	       jsonb_build_object('new', count(*) FILTER (WHERE type = 'group.new'),
	                          'regressed', count(*) FILTER (WHERE type = 'group.regressed'),
	                          'reopened', count(*) FILTER (WHERE type = 'group.reopened'),
	                          'spiking', count(*) FILTER (WHERE type = 'group.spiking')),
	       greatest(now() + $2::interval, (
	           SELECT max(coalesce(finished_at, now())) + $1::interval FROM clienterrors_outbox
	           WHERE type = 'group.summary' AND route = folded.route))
	FROM folded GROUP BY route
	ON CONFLICT (route) WHERE ` + isOpenSummary + ` DO UPDATE SET
		group_ids = summary.group_ids || excluded.group_ids,
		data = (SELECT jsonb_object_agg(key, value::bigint + coalesce((summary.data->key)::bigint, 0)) FROM jsonb_each(excluded.data)),
		due_at = greatest(summary.due_at, least(now() + $2::interval, summary.created_at + $3::interval))`

const trimSummaries = `
	UPDATE clienterrors_outbox SET group_ids = (SELECT ARRAY(` + rankedGroups + ` LIMIT $1) FROM (SELECT group_ids AS ids) held)
	WHERE ` + isOpenSummary + ` AND cardinality(group_ids) > $1`
