package webhook

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// recordSpikes ends the spikes that have been calm for long enough, prolongs those
// of the groups in high, and queues an event for each group in spiking that had none going.
func (s *Store) recordSpikes(ctx context.Context, spiking map[int64]Spike, high []int64) error {
	var batch pgx.Batch
	batch.Queue(`DELETE FROM clienterrors_spike WHERE high_at < now() - $1::interval`, spikeCalm)
	batch.Queue(`UPDATE clienterrors_spike SET high_at = now() WHERE group_id = ANY ($1)`, high)
	batch.Queue(`
		WITH started AS (
			INSERT INTO clienterrors_spike (group_id) SELECT jsonb_object_keys($1::jsonb)::bigint ON CONFLICT DO NOTHING RETURNING group_id
		)
		INSERT INTO clienterrors_outbox (type, group_id, data)
		SELECT 'group.spiking', group_id, jsonb_build_object('spike', $1::jsonb -> group_id::text) FROM started
		WHERE NOT EXISTS (
			SELECT FROM clienterrors_outbox
			WHERE type IN ('group.regressed', 'group.reopened') AND group_id = started.group_id AND created_at > now() - $2::interval)`,
		spiking, regressionNews)
	// Replicas take turns, so that their updates cannot deadlock.
	_, err := s.db.Exclusively(ctx, "spikes", func() error { return s.db.Pool.SendBatch(ctx, &batch).Close() })
	return failedTo("record spikes", err)
}
