package sourcemap

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/internal/stack"
	"github.com/clienterrors/clienterrors/internal/store"
)

// Store holds the source maps in the database.
type Store struct{ db *store.Store }

// NewStore returns a Store on db.
func NewStore(db *store.Store) *Store { return &Store{db} }

const (
	mapColumns = `app, app_version, file, debug_id, project, revision, digest`
	// baseNameSQL is the expression of the index clienterrors_sourcemaps_by_name.
	baseNameSQL = `regexp_replace(file, '^.*/', '')`
)

func scanMap(row pgx.CollectableRow) (*storedMap, error) {
	var m storedMap
	var digest []byte
	err := row.Scan(&m.App, &m.AppVersion, &m.File, &m.DebugID, &m.project, &m.revision, &digest)
	m.digest = string(digest)
	return &m, err
}

// put stores a map, and reports whether it is new or differs from the stored one. It takes
// the place of the map that its release had for that file. If that one has another debug
// id it only loses its name, since reports of the earlier build still find it by the id.
func (s *Store) put(ctx context.Context, m *storedMap, gzipped []byte) (changed bool, err error) {
	if err := s.db.CheckSpace(ctx); err != nil {
		return false, err
	}
	const sameRelease = `app = $1 AND app_version = $2 AND project = $3`
	const sameFile = `$4 <> '' AND file = $4 AND ` + baseNameSQL + ` = regexp_replace($4, '^.*/', '')`
	key := []any{m.App, m.AppVersion, m.project, m.File, m.DebugID, []byte(m.digest)}

	err = pgx.BeginTxFunc(ctx, s.db.Pool, pgx.TxOptions{IsoLevel: pgx.ReadCommitted}, func(tx pgx.Tx) error {
		// Uploads take turns, so that revisions commit in order. Readers and vacuum are not held up.
		_, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock(`+store.LockSpace+`, hashtext('sourcemaps'))`)
		if err != nil {
			return err
		}
		const sameScript = sameRelease + ` AND debug_id = $5 AND (` + sameFile + ` OR $5 <> '' AND file = '')`
		unchanged, err := tx.Exec(ctx, `UPDATE clienterrors_sourcemaps SET used_at = now() WHERE `+sameScript+` AND file = $4 AND digest = $6`, key...)
		if changed = unchanged.RowsAffected() == 0; err != nil || !changed {
			return err
		}
		var steps pgx.Batch
		steps.Queue(`DELETE FROM clienterrors_sourcemaps WHERE `+sameScript, key[:5]...)
		steps.Queue(`DELETE FROM clienterrors_sourcemaps WHERE `+sameRelease+` AND `+sameFile+` AND debug_id = ''`, key[:4]...)
		steps.Queue(`UPDATE clienterrors_sourcemaps SET file = '' WHERE `+sameRelease+` AND `+sameFile, key[:4]...)
		steps.Queue(`
			INSERT INTO clienterrors_sourcemaps (app, app_version, project, file, debug_id, digest, gzipped, changed_at)
			VALUES ($1, $2, $3, $4, $5, $6, $7, clock_timestamp())`, append(key, gzipped)...)
		return tx.SendBatch(ctx, &steps).Close()
	})
	if err != nil {
		return false, fmt.Errorf("storing a source map: %w", err)
	}
	return changed, nil
}

// catalog returns the maps that any of the reported scripts could use.
func (s *Store) catalog(ctx context.Context, scripts iter.Seq[Script]) (catalog, error) {
	var debugIDs, hashedNames, names, versions, wholeVersions []string
	for script := range scripts {
		if script.DebugID != "" {
			debugIDs = append(debugIDs, script.DebugID)
		}
		switch name := script.baseName(); {
		case !utf8.ValidString(name) || strings.ContainsRune(name, 0): // PostgreSQL takes no such text
		case placeholder.MatchString(name):
			wholeVersions = append(wholeVersions, script.AppVersion)
		case stack.HasContentHash(name):
			hashedNames = append(hashedNames, name)
		default:
			names, versions = append(names, name), append(versions, script.AppVersion)
		}
	}
	const from = `SELECT ` + mapColumns + ` FROM clienterrors_sourcemaps `
	rows, _ := s.db.Pool.Query(ctx,
		from+`WHERE debug_id = ANY ($1) UNION `+
			from+`WHERE `+baseNameSQL+` = ANY ($2) UNION `+
			from+`JOIN unnest($3::text[], $4::text[]) wanted (name, version) ON `+baseNameSQL+` = name AND app_version = version UNION `+
			from+`WHERE app_version = ANY ($5) AND app_version <> '' ORDER BY revision DESC`,
		debugIDs, hashedNames, names, versions, wholeVersions)
	maps, err := pgx.CollectRows(rows, scanMap)
	if err != nil {
		return catalog{}, fmt.Errorf("looking up source maps: %w", err)
	}
	return newCatalog(maps), nil
}

// gzipped returns the JSON of a map, or nil if the map has since been replaced or deleted.
func (s *Store) gzipped(ctx context.Context, revision int64) (gzipped []byte, err error) {
	err = s.db.Pool.QueryRow(ctx, `SELECT gzipped FROM clienterrors_sourcemaps WHERE revision = $1`, revision).Scan(&gzipped)
	if err != nil && !errors.Is(err, pgx.ErrNoRows) {
		return nil, fmt.Errorf("reading a source map: %w", err)
	}
	return gzipped, nil
}

// eachTrace calls visit with those parts of a report that find its maps. The query
// gives the ids of the reports.
func (s *Store) eachTrace(ctx context.Context, visit func(stack.Trace) error, idsSQL string, args ...any) error {
	rows, _ := s.db.Pool.Query(ctx, `
		SELECT coalesce(app, ''), coalesce(app_version, ''), coalesce(stack, ''), coalesce(component_stack, ''), debug_ids
		FROM assistant_client_error WHERE id = ANY (ARRAY(`+idsSQL+`))`, args...)
	var t stack.Trace
	var debugIDs []byte
	_, err := pgx.ForEachRow(rows, []any{&t.App, &t.AppVersion, &t.Stack, &t.ComponentStack, &debugIDs}, func() error {
		t.DebugIDs = nil
		_ = json.Unmarshal(debugIDs, &t.DebugIDs) // it is null in most rows, and anything in the app's own
		return visit(t)
	})
	return err
}
