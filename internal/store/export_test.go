package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/ingest"
)

// InsertValues is Insert on a given connection, for values that no pipeline has made.
func (s *Store) InsertValues(ctx context.Context, conn *pgx.Conn, values []ingest.Values) error {
	return s.insert(ctx, conn, values)
}
