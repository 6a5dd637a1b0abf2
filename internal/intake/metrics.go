package intake

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/clienterrors/clienterrors/internal/problem"
)

type metrics struct {
	accepted, rateLimited, invalid, unauthenticated, failed prometheus.Counter
}

func newMetrics(reg prometheus.Registerer) *metrics {
	reports := promauto.With(reg).NewCounterVec(prometheus.CounterOpts{
		Name: "clienterrors_reports_total", Help: "Reports received, by what became of them.",
	}, []string{"outcome"})
	return &metrics{
		accepted:        reports.WithLabelValues("accepted"),
		rateLimited:     reports.WithLabelValues("rate_limited"),
		invalid:         reports.WithLabelValues("invalid"),
		unauthenticated: reports.WithLabelValues("unauthenticated"),
		failed:          reports.WithLabelValues("failed"),
	}
}

// countFailure counts a report that ended in that problem.
func (m *metrics) countFailure(code problem.Code) {
	switch code {
	case problem.RateLimited: // submit has counted each report
	case problem.Unauthenticated, problem.Forbidden:
		m.unauthenticated.Inc()
	case problem.Validation, problem.TooLarge, problem.UnsupportedEncoding:
		m.invalid.Inc()
	default:
		m.failed.Inc()
	}
}
