package sourcemap

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/internal/stack"
)

const maxMissing = 20

// Build names a release. Either field is empty where its reports give none.
type Build struct{ App, AppVersion string }

// Coverage says how far a release has source maps.
type Coverage struct {
	// Maps counts those uploaded under its version, for its app or for no app.
	Maps int
	// Mapped counts its reported scripts that find a map, by a hash or a debug id too.
	Mapped int
	// Missing lists the reported scripts that find none, by File.
	Missing []stack.MissingMap
	// Command uploads what is missing. It is empty if nothing is.
	Command string
}

// Coverage returns the coverage of each release, in the order given. It takes their scripts
// from the reports with the ids in samples, and reads no map.
func (r *Resolver) Coverage(ctx context.Context, builds []Build, samples []int64) ([]Coverage, error) {
	apps, versions := make([]string, len(builds)), make([]string, len(builds))
	for i, b := range builds {
		apps[i], versions[i] = b.App, b.AppVersion
	}
	rows, _ := r.store.db.Pool.Query(ctx, `
		SELECT (SELECT count(*) FROM clienterrors_sourcemaps m WHERE m.app_version = b.version AND b.version <> '' AND m.app IN (b.app, ''))
		FROM unnest($1::text[], $2::text[]) WITH ORDINALITY b (app, version, n) ORDER BY n`, apps, versions)
	coverage, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (c Coverage, err error) {
		err = row.Scan(&c.Maps)
		return c, err
	})
	if err != nil {
		return nil, fmt.Errorf("counting source maps: %w", err)
	}

	// Reports that the app inserted itself have no signature, and are left out because they are not scrubbed.
	scripts := framesByScript{}
	err = r.store.eachTrace(ctx, func(t stack.Trace) error { scripts.add(t); return nil }, `
		SELECT id FROM assistant_client_error WHERE id = ANY ($1::bigint[]) AND signature IS NOT NULL`, samples)
	if err != nil {
		return nil, fmt.Errorf("reading the scripts of releases: %w", err)
	}
	stored, err := r.store.catalog(ctx, maps.Keys(scripts))
	if err != nil {
		return nil, err
	}

	byName := func(a, b Script) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.DebugID, b.DebugID)) }
	for _, script := range slices.SortedFunc(maps.Keys(scripts), byName) {
		i := slices.Index(builds, Build{script.App, script.AppVersion})
		if i < 0 {
			continue
		}
		c := &coverage[i]
		if found, reason := stored.find(script); found != nil {
			c.Mapped++
		} else if missing := missingMap(scripts[script][0], script, reason); missing != nil && len(c.Missing) < maxMissing {
			c.Missing, c.Command = append(c.Missing, *missing), Command(*missing)
		}
	}
	return coverage, nil
}

// Command returns the shell command that uploads a missing map.
func Command(m stack.MissingMap) string {
	return "clienterrors sourcemaps upload" + shellFlag("--app", m.App) + shellFlag("--app-version", m.AppVersion) + " dist"
}

var plainArgument = regexp.MustCompile(`^\w[\w.@+/:-]*$`)

// shellFlag quotes its value, which a client chose, so that it stays one argument.
func shellFlag(name, value string) string {
	switch {
	case value == "":
		return ""
	case plainArgument.MatchString(value):
		return " " + name + " " + value
	}
	return " " + name + "='" + strings.ReplaceAll(value, "'", `'\''`) + "'"
}
