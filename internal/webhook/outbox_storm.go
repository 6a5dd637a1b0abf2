package webhook

import (
	"context"
	"time"
)

// StormCap bounds the group events that reach the webhook.
type StormCap struct {
	// Events go out singly in any Window; the rest are counted in a summary, of
	// which there is one a Window at most.
	Events int
	Window time.Duration
	// A summary waits for a Lull in the storm, but no longer than MaxWait.
	Lull, MaxWait time.Duration
}

// AdmitEvents makes newly queued group events due, as far as limit allows, and
// folds the others into the summary. Undelivered events count against the
// limit, so a receiver that comes back meets no flood.
func (s *Store) AdmitEvents(ctx context.Context, limit StormCap) error {
	_, err := s.db.Exclusively(ctx, "outbox", func() error {
		_, err := s.db.Pool.Exec(ctx, `
			WITH waiting AS (
				SELECT seq, row_number() OVER (ORDER BY seq) + (
					SELECT count(*) FROM clienterrors_outbox
					WHERE group_id IS NOT NULL AND due_at IS NOT NULL
					  AND (outcome IS NULL OR outcome = 'delivered' AND finished_at > now() - $2::interval)
				) <= $1 AS fits
				FROM clienterrors_outbox WHERE due_at IS NULL AND outcome IS NULL
			), admitted AS (
				UPDATE clienterrors_outbox SET due_at = now() WHERE seq = ANY (ARRAY(SELECT seq FROM waiting WHERE fits))
			), folded AS (
				DELETE FROM clienterrors_outbox WHERE seq = ANY (ARRAY(SELECT seq FROM waiting WHERE NOT fits)) RETURNING type
			)
			INSERT INTO clienterrors_outbox AS summary (type, data, due_at)
			SELECT 'group.summary',
			       jsonb_build_object('new', count(*) FILTER (WHERE type = 'group.new'),
			                          'regressed', count(*) FILTER (WHERE type = 'group.regressed'),
			                          'spiking', count(*) FILTER (WHERE type = 'group.spiking')),
			       greatest(now() + $3::interval, (
			           SELECT max(coalesce(finished_at, now())) + $2::interval FROM clienterrors_outbox WHERE type = 'group.summary'))
			FROM folded HAVING count(*) > 0
			ON CONFLICT (type) WHERE type = 'group.summary' AND attempts = 0 AND outcome IS NULL DO UPDATE SET
				data = (SELECT jsonb_object_agg(key, value::bigint + coalesce((summary.data->key)::bigint, 0)) FROM jsonb_each(excluded.data)),
				due_at = greatest(summary.due_at, least(now() + $3::interval, summary.created_at + $4::interval))`,
			limit.Events, limit.Window, limit.Lull, limit.MaxWait)
		return err
	})
	return failedTo("apply the storm cap", err)
}
