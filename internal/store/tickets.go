package store

import (
	"context"
	"time"
)

// SpendTicket reports whether this is the first use, on any replica, of the
// ticket with that id. It forgets those that expired long before this one does.
func (s *Store) SpendTicket(ctx context.Context, id string, expires time.Time) (first bool, err error) {
	// Times in this form sort as text.
	stamp := func(t time.Time) string { return t.UTC().Format(time.RFC3339) }
	tag, err := s.Pool.Exec(ctx, `
		WITH forgotten AS (DELETE FROM clienterrors_state WHERE name LIKE 'ticket:%' AND value COLLATE "C" < $3)
		INSERT INTO clienterrors_state (name, value) VALUES ('ticket:' || $1, $2) ON CONFLICT DO NOTHING`,
		id, stamp(expires), stamp(expires.Add(-24*time.Hour)))
	return tag.RowsAffected() == 1, err
}
