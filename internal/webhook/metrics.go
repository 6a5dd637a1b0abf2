package webhook

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

type metrics struct {
	outcomes      *prometheus.CounterVec
	waiting       *prometheus.GaugeVec
	pending, gone prometheus.Gauge
}

func newMetrics(registry prometheus.Registerer) metrics {
	register := promauto.With(registry)
	m := metrics{
		outcomes: register.NewCounterVec(prometheus.CounterOpts{
			Name: "clienterrors_webhook_deliveries_total",
			Help: "Events delivered to a route, put off for a retry, obsolete as their group is gone or ignored, or failed for good.",
		}, []string{"outcome"}),
		waiting: register.NewGaugeVec(prometheus.GaugeOpts{
			Name: "clienterrors_webhook_oldest_pending_seconds", Help: "The age of a route's oldest event that is not yet delivered, or 0.",
		}, []string{"route"}),
		pending: register.NewGauge(prometheus.GaugeOpts{
			Name: "clienterrors_webhook_pending_events", Help: "Events in the outbox that are not yet delivered, counted once for each route.",
		}),
		gone: register.NewGauge(prometheus.GaugeOpts{
			Name: "clienterrors_webhook_gone", Help: "1 once a receiver has answered 410 Gone, after which it is sent nothing.",
		}),
	}
	for _, outcome := range []EventOutcome{EventDelivered, EventObsolete, EventFailed, retried} {
		m.outcomes.WithLabelValues(string(outcome))
	}
	m.waiting.WithLabelValues(webhookRoute)
	return m
}
