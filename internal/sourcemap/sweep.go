package sourcemap

import "context"

// The five newest versions are never idle: a release with no errors may be live for long.
const (
	idleVersionSQL = `v.used_at < now() - interval '90 days' AND v.app_version NOT IN (
		SELECT app_version FROM clienterrors_sourcemap_versions ORDER BY changed_at DESC LIMIT 5)`
	reportedVersionSQL = `EXISTS (SELECT FROM assistant_client_error r WHERE r.app_version = v.app_version)`
)

// CountUnusedSourceMaps counts the maps that DeleteUnusedSourceMaps would delete.
func (s *Store) CountUnusedSourceMaps(ctx context.Context) (n int64, err error) {
	err = s.db.Pool.QueryRow(ctx, `
		SELECT count(*) FROM clienterrors_sourcemaps JOIN clienterrors_sourcemap_versions v USING (app_version)
		WHERE `+idleVersionSQL+` AND NOT `+reportedVersionSQL).Scan(&n)
	return n, err
}

// DeleteUnusedSourceMaps deletes the maps of each idle version that no stored
// report names, and counts them. An idle version with a report starts its time anew.
func (s *Store) DeleteUnusedSourceMaps(ctx context.Context) (n int64, err error) {
	err = s.db.Pool.QueryRow(ctx, `
		WITH used AS (
			UPDATE clienterrors_sourcemap_versions v SET used_at = now()
			WHERE `+idleVersionSQL+` AND `+reportedVersionSQL+` RETURNING app_version
		), unused AS (
			DELETE FROM clienterrors_sourcemap_versions v
			WHERE `+idleVersionSQL+` AND app_version NOT IN (SELECT app_version FROM used) RETURNING app_version)
		SELECT count(*) FROM clienterrors_sourcemaps JOIN unused USING (app_version)`).Scan(&n)
	return n, err
}
