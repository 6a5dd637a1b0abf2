package store

import (
	"context"
	"time"
)

const lastSweepSQL = `SELECT to_timestamp(value::float8) FROM clienterrors_state WHERE name = 'last_sweep'`

// SweepTimes returns the database's clock, which stamps the reports, and when
// the last sweep finished: the Unix epoch if none has.
func (s *Store) SweepTimes(ctx context.Context) (now, last time.Time, err error) {
	err = s.Pool.QueryRow(ctx, `SELECT now(), coalesce((`+lastSweepSQL+`), 'epoch')`).Scan(&now, &last)
	return now, last, err
}

// MarkSwept records that a sweep has finished.
func (s *Store) MarkSwept(ctx context.Context) error {
	_, err := s.Pool.Exec(ctx, `
		INSERT INTO clienterrors_state (name, value) VALUES ('last_sweep', extract(epoch FROM now())::text)
		ON CONFLICT (name) DO UPDATE SET value = excluded.value`)
	return err
}

// CountReportsBefore counts the reports created before cutoff.
func (s *Store) CountReportsBefore(ctx context.Context, cutoff time.Time) (n int64, err error) {
	err = s.Pool.QueryRow(ctx, `SELECT count(*) FROM assistant_client_error WHERE create_date < $1`, cutoff).Scan(&n)
	return n, err
}

// DeleteReportsBefore deletes the oldest reports created before cutoff, at most limit.
// Given as from, reached spares the next call a walk over the index entries of those
// that are gone. Either may be nil, for the start of time.
func (s *Store) DeleteReportsBefore(ctx context.Context, cutoff time.Time, from *time.Time, limit int) (n int64, reached *time.Time, err error) {
	err = s.Pool.QueryRow(ctx, `
		WITH gone AS (
			DELETE FROM assistant_client_error WHERE id = ANY (ARRAY(
				SELECT id FROM assistant_client_error WHERE create_date < $1 AND create_date >= coalesce($2::timestamptz, '-infinity')
				ORDER BY create_date LIMIT $3))
			RETURNING create_date::timestamptz)
		SELECT count(*), max(create_date) FILTER (WHERE create_date > 'epoch') FROM gone`, cutoff, from, limit).Scan(&n, &reached)
	return n, reached, err
}
