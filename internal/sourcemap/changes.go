package sourcemap

import (
	"context"
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"
	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/internal/stack"
)

// Maps may come after the reports that need them. To find those reports again, a caller
// keeps their Keys and asks for Changes: a map that a report could use shares a key with it.

// Keys returns a hash of each way in which a report could find a map, now or later.
func Keys(t stack.Trace) []int64 {
	scripts := framesByScript{}
	scripts.add(t)
	keys := []int64{}
	for script := range scripts {
		keys = script.appendKeys(keys)
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

func (s Script) appendKeys(keys []int64) []int64 {
	if s.DebugID != "" {
		keys = append(keys, key("", s.DebugID))
	}
	switch name := s.baseName(); {
	case placeholder.MatchString(name):
		return append(keys, key(s.AppVersion, anyName))
	case stack.HasContentHash(name):
		return append(keys, key("", name))
	case s.AppVersion != "":
		return append(keys, key(s.AppVersion, name))
	}
	return keys
}

// anyName is the key of a name that scrubbing has changed, which any map of its version may fit.
const anyName = ""

// key is stored, so it must never change.
func key(appVersion, name string) int64 { return int64(xxhash.Sum64String(appVersion + "/" + name)) }

// Revision returns a number that rises with each map that is stored. It is 0 before the first.
func (r *Resolver) Revision(ctx context.Context) (revision int64, err error) {
	if err := r.store.db.Pool.QueryRow(ctx, `SELECT coalesce(max(revision), 0) FROM clienterrors_sourcemaps`).Scan(&revision); err != nil {
		return 0, fmt.Errorf("reading the revision of the source maps: %w", err)
	}
	return revision, nil
}

// Changes returns the keys of the maps that were stored after a revision, and the revision
// that they lead up to. A build is uploaded map by map, so Changes returns nothing until
// uploads have paused for a second, or the first of them has waited for ten.
func (r *Resolver) Changes(ctx context.Context, after int64) (keys []int64, revision int64, err error) {
	rows, _ := r.store.db.Pool.Query(ctx, `
		SELECT `+mapColumns+` FROM clienterrors_sourcemaps WHERE revision > $1 AND (
			SELECT max(changed_at) < now() - interval '1 second' OR min(changed_at) < now() - interval '10 seconds'
			FROM clienterrors_sourcemaps WHERE revision > $1)`, after)
	changed, err := pgx.CollectRows(rows, scanMap)
	if err != nil {
		return nil, after, fmt.Errorf("listing new source maps: %w", err)
	}
	revision = after
	for _, m := range changed {
		keys = append(m.appendKeys(keys), key(m.AppVersion, anyName))
		revision = max(revision, m.revision)
	}
	slices.Sort(keys)
	return slices.Compact(keys), revision, nil
}
