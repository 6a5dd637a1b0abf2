package sourcemap

import (
	"context"
	"fmt"
	"maps"

	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/internal/stack"
)

const (
	isOldSQL = `used_at < now() - interval '90 days'`
	// idleMapsSQL lists the old maps, except those of each app's five newest builds: a release
	// with no errors may be live for long. Maps with no version are one build for each day.
	idleMapsSQL = `
		SELECT ` + mapColumns + ` FROM (
			SELECT *, dense_rank() OVER (PARTITION BY app, project ORDER BY uploaded DESC, build) AS age FROM (
				SELECT ` + mapColumns + `, used_at, build, max(changed_at) OVER (PARTITION BY app, project, build) AS uploaded
				FROM clienterrors_sourcemaps, coalesce(nullif(app_version, ''), changed_at::date::text) build
			) m
		) m WHERE age > 5 AND ` + isOldSQL
	// differentReportsSQL gives one report of each set that have the same release and stacks.
	differentReportsSQL = `
		SELECT min(id) FROM assistant_client_error
		GROUP BY app, app_version, hashtextextended(concat(stack, component_stack, debug_ids), 0)`
	// scriptsPerLookUp bounds the memory of the search for the maps that reports need.
	scriptsPerLookUp = 1000
)

// CountUnusedSourceMaps counts the maps that DeleteUnusedSourceMaps would delete.
func (s *Store) CountUnusedSourceMaps(ctx context.Context) (int64, error) {
	unused, _, err := s.sortIdleMaps(ctx)
	return int64(len(unused)), err
}

// DeleteUnusedSourceMaps deletes the idle maps that no stored report needs, and counts them.
// An idle map that is needed starts its 90 days anew. It also deletes expired chunks.
func (s *Store) DeleteUnusedSourceMaps(ctx context.Context) (int64, error) {
	if err := s.deleteExpiredChunks(ctx); err != nil {
		return 0, err
	}
	unused, needed, err := s.sortIdleMaps(ctx)
	if err != nil {
		return 0, err
	}
	// A map that has been uploaded again meanwhile is no longer old.
	deleted, err := s.db.Pool.Exec(ctx, `
		WITH kept AS (UPDATE clienterrors_sourcemaps SET used_at = now() WHERE revision = ANY ($1))
		DELETE FROM clienterrors_sourcemaps WHERE revision = ANY ($2) AND `+isOldSQL, needed, unused)
	if err != nil {
		return 0, fmt.Errorf("deleting unused source maps: %w", err)
	}
	return deleted.RowsAffected(), nil
}

// sortIdleMaps returns the revisions of the idle maps, by whether a stored report needs them.
func (s *Store) sortIdleMaps(ctx context.Context) (unused, needed []int64, err error) {
	rows, _ := s.db.Pool.Query(ctx, idleMapsSQL)
	idle, err := pgx.CollectRows(rows, scanMap)
	if err != nil {
		return nil, nil, fmt.Errorf("listing idle source maps: %w", err)
	}
	if len(idle) == 0 {
		return nil, nil, nil
	}
	need, err := s.needsOfReports(ctx)
	if err != nil {
		return nil, nil, fmt.Errorf("finding the source maps that reports need: %w", err)
	}
	for _, m := range idle {
		if need.revisions[m.revision] || need.builds[Build{m.App, m.AppVersion}] {
			needed = append(needed, m.revision)
		} else {
			unused = append(unused, m.revision)
		}
	}
	return unused, needed, nil
}

// needs holds the releases that reports name, and the maps that their scripts find.
type needs struct {
	builds    map[Build]bool
	revisions map[int64]bool
}

func (s *Store) needsOfReports(ctx context.Context) (needs, error) {
	need, scripts := needs{map[Build]bool{}, map[int64]bool{}}, framesByScript{}
	lookUp := func() error {
		stored, err := s.catalog(ctx, maps.Keys(scripts))
		for script := range scripts {
			// All the maps of an ambiguous name stay, or the last one left would pass for the right one.
			for _, m := range stored.candidates(script) {
				need.revisions[m.revision] = true
			}
		}
		clear(scripts)
		return err
	}
	err := s.eachTrace(ctx, func(t stack.Trace) error {
		if t.AppVersion != "" {
			need.builds[Build{t.App, t.AppVersion}], need.builds[Build{"", t.AppVersion}] = true, true
		}
		ofReport := framesByScript{}
		ofReport.add(t)
		for script := range ofReport {
			scripts[script] = nil
		}
		if len(scripts) < scriptsPerLookUp {
			return nil
		}
		return lookUp()
	}, differentReportsSQL)
	if err != nil {
		return need, err
	}
	return need, lookUp()
}
