package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/health"
)

// Vitals reads what the health check needs, counting no more than limit
// reports. It fails if the database would not take a report.
func (s *Store) Vitals(ctx context.Context, limit int) (health.Vitals, error) {
	var v health.Vitals
	var lastSweep *time.Time
	var batch pgx.Batch
	// This writes nothing, yet fails as a write would on a standby, under a
	// table lock or without the privilege.
	batch.Queue(`INSERT INTO assistant_client_error (scope, message) SELECT '', '' WHERE false`)
	// The order keeps the count on the index, whatever the statistics say.
	batch.Queue(`
		SELECT count(*), (`+lastSweepSQL+`) FROM (
			SELECT FROM assistant_client_error WHERE create_date > now() - interval '1 hour' ORDER BY create_date LIMIT $1
		) recent`, limit).QueryRow(func(row pgx.Row) error { return row.Scan(&v.LastHour, &lastSweep) })
	err := s.writes.SendBatch(ctx, &batch).Close()
	if lastSweep != nil {
		v.LastSweep = *lastSweep
	}
	return v, err
}
