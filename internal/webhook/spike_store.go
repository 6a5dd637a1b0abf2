package webhook

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
)

// busyGroups returns the activity of the open groups that have at least minReports
// in the current and the previous clock hour together.
func (s *Store) busyGroups(ctx context.Context, now time.Time, environments []string, minReports int) ([]activity, error) {
	rows, _ := s.db.Pool.Query(ctx, `
		WITH counted AS NOT MATERIALIZED (
			SELECT group_id, hour, reports FROM clienterrors_group_hour
			WHERE hour <= $1 AND ($2::text[] IS NULL OR environment = '' OR environment = ANY ($2))
		), busy AS (
			SELECT group_id FROM counted WHERE hour >= $1::timestamptz - interval '1 hour' GROUP BY group_id HAVING sum(reports) >= $3
		)
		SELECT g.id, (SELECT min(hour) FROM counted WHERE group_id = g.id), hourly.hours, hourly.reports
		FROM busy JOIN clienterrors_group g ON g.id = busy.group_id, LATERAL (
			SELECT array_agg(hour) AS hours, array_agg(reports) AS reports FROM (
				SELECT hour, sum(reports)::bigint AS reports FROM counted WHERE group_id = g.id AND hour >= $4 GROUP BY hour
			) summed
		) hourly
		WHERE g.status = 'open' AND NOT g.overflow AND g.merged_into IS NULL`,
		now.Truncate(time.Hour), environments, minReports, now.Truncate(time.Hour).Add(-(historyHours+1)*time.Hour))

	hoursAgo := func(hour time.Time) int { return int(now.Sub(hour) / time.Hour) }
	groups, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (activity, error) {
		var (
			id      int64
			first   time.Time
			hours   []time.Time
			reports []int64
		)
		if err := row.Scan(&id, &first, &hours, &reports); err != nil {
			return activity{}, err
		}
		counts := make([]int64, 2+min(max(hoursAgo(first)-1, 0), historyHours))
		for i, hour := range hours {
			counts[hoursAgo(hour)] = reports[i]
		}
		return activity{groupID: id, current: counts[0], previous: counts[1], history: counts[2:]}, nil
	})
	return groups, failedTo("read the groups' rates", err)
}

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
			WHERE type = 'group.regressed' AND group_id = started.group_id AND created_at > now() - $2::interval)`,
		spiking, regressionNews)
	// Replicas take turns, so that their updates cannot deadlock.
	_, err := s.db.Exclusively(ctx, "spikes", func() error { return s.db.Pool.SendBatch(ctx, &batch).Close() })
	return failedTo("record spikes", err)
}
