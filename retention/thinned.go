package retention

import (
	"context"
	"fmt"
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

// Thinned returns what has been thinned from a group, or from all if groupID is 0.
func Thinned(ctx context.Context, pool *pgxpool.Pool, groupID int64) (t Thinning, err error) {
	var last *time.Time
	err = pool.QueryRow(ctx, `
		SELECT coalesce(sum(reports), 0)::bigint, max(thinned_at) FROM clienterrors_thinned_day
		WHERE $1::bigint = 0 OR group_id = $1`, groupID).Scan(&t.Reports, &last)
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
