package health

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/clienterrors/clienterrors/internal/store"
)

// EnvironmentIndex lets the reports of some environments be counted without
// reading past a storm in another. Only a Database with Environments needs it.
var EnvironmentIndex = store.Index{Name: "assistant_client_error_by_environment", On: "environment, create_date"}

// The app may insert rows with any date. Those of the future do not count yet.
const lastHour = `BETWEEN now() - interval '1 hour' AND statement_timestamp()`

// Each ORDER BY keeps the count on an index, whatever the statistics say.
const (
	allReports = `SELECT FROM assistant_client_error WHERE create_date ` + lastHour + ` ORDER BY create_date LIMIT $1`

	reportsOfEnvironments = `
		(SELECT FROM assistant_client_error WHERE environment IS NULL AND create_date ` + lastHour + `
		 ORDER BY environment, create_date LIMIT $1)
		UNION ALL
		SELECT FROM unnest($2::text[]) AS wanted, LATERAL (
			SELECT FROM assistant_client_error WHERE environment = wanted AND create_date ` + lastHour + `
			ORDER BY create_date LIMIT $1) AS reports
		LIMIT $1`

	// One statement reads the stored and the thinned reports, so none is counted twice or missed.
	vitalsSQL = `
		SELECT (SELECT count(*) FROM (%s) AS stored)
		     + (SELECT coalesce(sum(reports), 0)::bigint FROM clienterrors_thinned_second
		        WHERE second ` + lastHour + `
		          AND ($2::text[] IS NULL OR environment_hash IN (SELECT hashtextextended(wanted, 0) FROM unnest($2) AS wanted))),
		       (SELECT to_timestamp(value::float8) FROM clienterrors_state WHERE name = 'last_sweep')`
)

// Database is the Source that reads PostgreSQL.
type Database struct {
	Store *store.Store
	// Environments are those whose reports count, beside reports that name none.
	// If there are none, all reports count.
	Environments []string
}

// Vitals implements Source. It fails if the database would not take a report.
func (d Database) Vitals(ctx context.Context, limit int) (v Vitals, err error) {
	if err := d.Store.Probe(ctx); err != nil {
		return v, err
	}
	reports, environments := allReports, []string(nil)
	if len(d.Environments) > 0 {
		reports = reportsOfEnvironments
		environments = slices.Compact(slices.Sorted(slices.Values(append([]string{""}, d.Environments...))))
	}
	var lastSweep *time.Time
	err = d.Store.WritePool().QueryRow(ctx, fmt.Sprintf(vitalsSQL, reports), limit, environments).Scan(&v.LastHour, &lastSweep)
	if err != nil {
		return v, fmt.Errorf("counting the last hour's reports: %w", err)
	}
	if lastSweep != nil {
		v.LastSweep = *lastSweep
	}
	return v, nil
}
