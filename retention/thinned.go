package retention

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/clienterrors/clienterrors/internal/store"
)

// Thinning says what a Cap has deleted.
type Thinning struct {
	// Reports counts those that retention would otherwise still keep.
	Reports int64
	// Last is when the latest of them was deleted.
	Last time.Time
}

// Thinned returns what has been thinned from a group and those merged into it, or
// from all groups if groupID is 0.
func Thinned(ctx context.Context, pool *pgxpool.Pool, groupID int64) (t Thinning, err error) {
	var last *time.Time
	err = pool.QueryRow(ctx, `
		WITH RECURSIVE merged (id) AS (
			SELECT $1::bigint UNION SELECT g.id FROM clienterrors_group g JOIN merged ON g.merged_into = merged.id)
		SELECT coalesce(sum(reports), 0)::bigint, max(thinned_at) FROM clienterrors_thinned_day
		WHERE $1 = 0 OR group_id IN (SELECT id FROM merged)`, groupID).Scan(&t.Reports, &last)
	if err != nil {
		return t, fmt.Errorf("reading what was thinned: %w", err)
	}
	if last != nil {
		t.Last = *last
	}
	return t, nil
}

// expireThinnedCounts deletes the counts that nothing reads any more: those that
// are too old for the health check, and those of reports created before cutoff.
func expireThinnedCounts(ctx context.Context, db *store.Store, cutoff time.Time) error {
	_, err := db.Pool.Exec(ctx, `
		WITH seconds AS (DELETE FROM clienterrors_thinned_second WHERE second < now() - interval '1 hour')
		DELETE FROM clienterrors_thinned_day WHERE day + interval '1 day' <= $1`, cutoff)
	if err != nil {
		return fmt.Errorf("deleting old counts of thinned reports: %w", err)
	}
	return nil
}

// The reports are deleted and counted in one statement, so the health check's sum never changes.
const deleteAndCountSQL = `
	WITH gone AS (
		DELETE FROM assistant_client_error r WHERE id = ANY ($1::bigint[])
		RETURNING create_date::timestamptz, hashtextextended(coalesce(environment, ''), 0) AS environment_hash,
		          (SELECT group_ids[(r.id & 255) + 1] FROM clienterrors_group_block WHERE block = r.id >> 8) AS group_id
	), seconds AS (
		INSERT INTO clienterrors_thinned_second AS t
		SELECT date_trunc('second', create_date), environment_hash, count(*) FROM gone
		WHERE create_date BETWEEN now() - interval '1 hour' AND now() GROUP BY 1, 2
		ON CONFLICT (second, environment_hash) DO UPDATE SET reports = t.reports + excluded.reports
	), old_seconds AS (
		DELETE FROM clienterrors_thinned_second WHERE second < now() - interval '61 minutes'
	), days AS (
		INSERT INTO clienterrors_thinned_day AS t
		SELECT coalesce(group_id, 0), date_trunc('day', least(create_date, now())), count(*) FROM gone GROUP BY 1, 2
		ON CONFLICT (group_id, day) DO UPDATE SET reports = t.reports + excluded.reports, thinned_at = now())
	SELECT count(*) FROM gone`

// deleteAndCount deletes the reports with those ids, and adds them to the counts of thinned reports.
func deleteAndCount(ctx context.Context, db *store.Store, ids []int64) (total int64, err error) {
	for batch := range slices.Chunk(ids, deleteBatch) {
		var deleted int64
		if err := db.Pool.QueryRow(ctx, deleteAndCountSQL, batch).Scan(&deleted); err != nil {
			return total, fmt.Errorf("deleting reports past the cap: %w", err)
		}
		total += deleted
	}
	return total, nil
}
