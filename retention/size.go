package retention

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/clienterrors/clienterrors/internal/store"
)

const measureEvery = 5 * time.Second

// MeasureSize adds the size of the service's tables to reg. It returns the
// worker that keeps the figure up to date, so that no scrape waits for the database.
func MeasureSize(db *store.Store, reg prometheus.Registerer) (worker func(context.Context)) {
	gauge := promauto.With(reg).NewGauge(prometheus.GaugeOpts{
		Name: "clienterrors_database_size_bytes", Help: "The space that the service's tables and their indexes take.",
	})
	return func(ctx context.Context) {
		repeat(ctx, func() time.Duration {
			ctx, cancel := context.WithTimeout(ctx, measureEvery)
			defer cancel()
			var size float64
			err := db.Pool.QueryRow(ctx, `SELECT sum(pg_total_relation_size(oid)) FROM (`+store.OwnRelations+`) AS own WHERE relkind = 'r'`).Scan(&size)
			if err == nil { // the health check reports an outage
				gauge.Set(size)
			}
			return measureEvery
		})
	}
}
