package store

import (
	"context"
	"time"

	"github.com/google/uuid"
)

// IsStored reports whether a report with that id is stored under that user, or under no
// user if userID is "". It says no if the database does not answer soon, since a report
// is better stored twice than lost.
func (s *Store) IsStored(ctx context.Context, reportID uuid.UUID, userID string) (stored bool) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	// The hash is the key of the index that keeps repeats out.
	err := s.Pool.QueryRow(ctx, `
		SELECT EXISTS (
			SELECT FROM assistant_client_error
			WHERE hashtextextended(coalesce(user_id, '') COLLATE "C", uuid_hash_extended(report_id, 0))
			    = hashtextextended($2::text COLLATE "C", uuid_hash_extended($1, 0))
			  AND report_id = $1 AND coalesce(user_id, '') = $2)`, reportID, userID).Scan(&stored)
	return err == nil && stored
}
