package intake

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// skipCounter returns a function that counts a format's skipped items, by their given types.
func (h *Handlers) skipCounter(format string, types []string) func(skipped map[string]int) {
	counters := promauto.With(h.config.Metrics).NewCounterVec(prometheus.CounterOpts{
		Name: "clienterrors_skipped_items_total", Help: "Items of Sentry envelopes and browsers' batches that are not stored, by type.",
		ConstLabels: prometheus.Labels{"format": format},
	}, []string{"type"})
	for _, kind := range types {
		counters.WithLabelValues(kind)
	}
	return func(skipped map[string]int) {
		for kind, count := range skipped {
			counters.WithLabelValues(kind).Add(float64(count))
		}
	}
}
