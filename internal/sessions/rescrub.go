package sessions

import (
	"context"
	"fmt"

	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/store"
)

// Rescrub applies today's scrubbing rules to each counted release's name, and returns how
// many it has renamed. The counts of releases that get the same name are added up. With
// dryRun it changes nothing. After an error it is safe to call again.
func Rescrub(ctx context.Context, db *store.Store, cleaner *ingest.Cleaner, dryRun bool) (int64, error) {
	stored, err := store.Structs[Release](ctx, db.Pool, `SELECT DISTINCT app, environment, app_version FROM clienterrors_session_hour`)
	if err != nil {
		return 0, fmt.Errorf("reading the releases of sessions: %w", err)
	}
	var old, renamed []Release
	for _, release := range stored {
		var cleaned Release
		cleaned.App, cleaned.Environment, cleaned.Version = cleaner.Release(release.App, release.Environment, release.Version)
		if cleaned != release {
			old, renamed = append(old, release), append(renamed, cleaned)
		}
	}
	if dryRun || len(old) == 0 {
		return int64(len(old)), nil
	}
	_, err = db.Pool.Exec(ctx, `
		WITH added AS (
			DELETE FROM clienterrors_session_hour h
			USING unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::text[], $6::text[])
			AS r (old_app, old_environment, old_version, app, environment, app_version)
			WHERE (h.app, h.environment, h.app_version) = (old_app, old_environment, old_version)
			RETURNING hour, r.app, r.environment, r.app_version, signature, started, crashed, callers, first_seen
		)`+addCounts, append(asColumns(old), asColumns(renamed)...)...)
	if err != nil {
		return 0, fmt.Errorf("renaming the releases of sessions: %w", err)
	}
	return int64(len(old)), nil
}

// asColumns returns the apps, the environments and the versions of releases, as three arguments of a query.
func asColumns(releases []Release) []any {
	return []any{
		collect.Pluck(releases, func(r Release) string { return r.App }),
		collect.Pluck(releases, func(r Release) string { return r.Environment }),
		collect.Pluck(releases, func(r Release) string { return r.Version }),
	}
}
