package sourcemap

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/internal/store"
)

// PutSourceMap stores the map of a version's script, and reports whether it is new
// or differs from the stored one. If so, the version gets a higher revision.
func (s *Store) PutSourceMap(ctx context.Context, appVersion, file string, digest, gzipped []byte) (changed bool, err error) {
	err = pgx.BeginTxFunc(ctx, s.db.Pool, pgx.TxOptions{IsoLevel: pgx.ReadCommitted}, func(tx pgx.Tx) error {
		// This locks the version's row, so its revisions commit in order.
		_, err := tx.Exec(ctx, `
			INSERT INTO clienterrors_sourcemap_versions (app_version) VALUES ($1)
			ON CONFLICT (app_version) DO UPDATE SET used_at = now()`, appVersion)
		if err != nil {
			return err
		}
		tag, err := tx.Exec(ctx, `
			WITH put AS (
				INSERT INTO clienterrors_sourcemaps AS m (app_version, file, digest, gzipped) VALUES ($1, $2, $3, $4)
				ON CONFLICT (app_version, file) DO UPDATE SET digest = excluded.digest, gzipped = excluded.gzipped
				WHERE m.digest <> excluded.digest RETURNING app_version)
			UPDATE clienterrors_sourcemap_versions SET revision = DEFAULT, changed_at = clock_timestamp()
			WHERE app_version IN (SELECT app_version FROM put)`, appVersion, file, digest, gzipped)
		changed = tag.RowsAffected() > 0
		return err
	})
	return changed, err
}

// SourceMapRevision returns the revision of a version's maps: 0 if it has none.
func (s *Store) SourceMapRevision(ctx context.Context, appVersion string) (revision int64, err error) {
	err = s.db.Pool.QueryRow(ctx, `
		SELECT coalesce(max(revision), 0) FROM clienterrors_sourcemap_versions WHERE app_version = $1`, appVersion).Scan(&revision)
	return revision, err
}

// SourceMapDigests returns the digest of each of a version's maps, by its script.
func (s *Store) SourceMapDigests(ctx context.Context, appVersion string) (map[string][]byte, error) {
	rows, _ := s.db.Pool.Query(ctx, `SELECT file, digest FROM clienterrors_sourcemaps WHERE app_version = $1`, appVersion)
	digests := map[string][]byte{}
	var file string
	var digest []byte
	_, err := pgx.ForEachRow(rows, []any{&file, &digest}, func() error {
		digests[file] = digest
		return nil
	})
	return digests, err
}

// SourceMap returns a map, gzipped, or nil if it has since been replaced or deleted.
func (s *Store) SourceMap(ctx context.Context, appVersion, file string, digest []byte) (gzipped []byte, err error) {
	err = s.db.Pool.QueryRow(ctx, `
		SELECT gzipped FROM clienterrors_sourcemaps WHERE app_version = $1 AND file = $2 AND digest = $3`,
		appVersion, file, digest).Scan(&gzipped)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, nil
	}
	return gzipped, err
}

// Store holds the source maps in the database.
type Store struct{ db *store.Store }

// NewStore returns a Store on db.
func NewStore(db *store.Store) *Store { return &Store{db} }
