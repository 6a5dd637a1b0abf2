package health

import (
	"context"
	"fmt"
	"time"

	"github.com/clienterrors/clienterrors/internal/store"
)

// Counter returns the health count, and may stop counting at limit.
type Counter interface {
	CountLastHour(ctx context.Context, limit int64) (int64, error)
}

// Database is the Source that reads PostgreSQL.
type Database struct {
	Store   *store.Store
	Reports Counter
}

// Vitals implements Source. It fails if the database would not take a report.
func (d Database) Vitals(ctx context.Context, limit int) (v Vitals, err error) {
	if err := d.Store.Probe(ctx); err != nil {
		return v, err
	}
	reports, err := d.Reports.CountLastHour(ctx, int64(limit))
	if err != nil {
		return v, fmt.Errorf("counting the last hour's reports: %w", err)
	}
	v.LastHour = int(reports)
	var lastSweep *time.Time
	err = d.Store.WritePool().QueryRow(ctx, `SELECT (SELECT to_timestamp(value::float8) FROM clienterrors_state WHERE name = 'last_sweep')`).Scan(&lastSweep)
	if err != nil {
		return v, fmt.Errorf("reading the time of the last sweep: %w", err)
	}
	if lastSweep != nil {
		v.LastSweep = *lastSweep
	}
	return v, nil
}
