package store

import "context"

// StateOrSet returns the shared value of that name, which becomes initial if
// there is none yet.
func (s *Store) StateOrSet(ctx context.Context, name, initial string) (string, error) {
	var value string
	err := s.Pool.QueryRow(ctx, `
		INSERT INTO clienterrors_state AS s (name, value) VALUES ($1, $2)
		ON CONFLICT (name) DO UPDATE SET value = s.value RETURNING value`, name, initial).Scan(&value)
	return value, err
}
