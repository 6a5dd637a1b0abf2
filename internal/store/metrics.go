package store

import (
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// Register adds the figures of both connection pools to reg.
func (s *Store) Register(reg prometheus.Registerer) {
	for name, pool := range map[string]*pgxpool.Pool{"read": s.Pool, "write": s.writes} {
		metrics := promauto.With(prometheus.WrapRegistererWith(prometheus.Labels{"pool": name}, reg))
		for state, count := range map[string]func(*pgxpool.Stat) int32{
			"idle": (*pgxpool.Stat).IdleConns, "busy": (*pgxpool.Stat).AcquiredConns,
		} {
			metrics.NewGaugeFunc(prometheus.GaugeOpts{
				Name: "clienterrors_db_connections", Help: "Open database connections.",
				ConstLabels: prometheus.Labels{"state": state},
			}, func() float64 { return float64(count(pool.Stat())) })
		}
		metrics.NewGaugeFunc(prometheus.GaugeOpts{
			Name: "clienterrors_db_connections_max", Help: "The most connections that the pool opens.",
		}, func() float64 { return float64(pool.Stat().MaxConns()) })
		metrics.NewCounterFunc(prometheus.CounterOpts{
			Name: "clienterrors_db_wait_seconds_total", Help: "Time spent waiting for a connection.",
		}, func() float64 { return pool.Stat().EmptyAcquireWaitTime().Seconds() })
	}
}
