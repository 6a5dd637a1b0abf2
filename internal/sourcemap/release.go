package sourcemap

import (
	"context"

	"github.com/clienterrors/clienterrors/internal/stack"
)

// This file serves the callers that have not moved to Map and MapAll yet.

const noteVersionSQL = `
	INSERT INTO clienterrors_sourcemap_versions (app_version) VALUES ($1)
	ON CONFLICT (app_version) DO UPDATE SET revision = DEFAULT, changed_at = clock_timestamp()`

// Release is the source maps of one app version.
type Release struct {
	Revision int64
	resolver *Resolver
}

// Release returns a version's maps as they are now.
func (r *Resolver) Release(ctx context.Context, appVersion string) (*Release, error) {
	release := &Release{resolver: r}
	return release, r.store.db.Pool.QueryRow(ctx, `
		SELECT coalesce(max(revision), 0) FROM clienterrors_sourcemap_versions WHERE app_version = $1`, appVersion).Scan(&release.Revision)
}

// Fingerprint describes a report with the help of its maps.
func (r *Release) Fingerprint(ctx context.Context, t stack.Trace) (stack.Print, error) {
	mapped, err := r.resolver.Map(ctx, t)
	return stack.Fingerprint(t, mapped.Stack, mapped.Components), err
}

// Frames returns a stack's frames with their originals, but no source text.
func (r *Resolver) Frames(ctx context.Context, appVersion, stackText string) ([]stack.Frame, error) {
	frames, err := r.FramesWithSource(ctx, appVersion, stackText)
	return withoutSource(frames), err
}

// FramesWithSource is Frames with the source around each original, for admins.
func (r *Resolver) FramesWithSource(ctx context.Context, appVersion, stackText string) ([]stack.Frame, error) {
	mapped, err := r.Map(ctx, stack.Trace{AppVersion: appVersion, Stack: stackText})
	return mapped.Stack, err
}
