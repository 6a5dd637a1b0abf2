package intake

import (
	"strconv"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/clienterrors/clienterrors/internal/problem"
)

type metrics struct {
	accepted, rateLimited, invalid, unauthenticated, failed prometheus.Counter

	requests *prometheus.HistogramVec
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
		requests: promauto.With(reg).NewHistogramVec(prometheus.HistogramOpts{
			Name: "clienterrors_request_duration_seconds", Help: "Time taken to answer, by route pattern and status.",
			Buckets: []float64{.001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10},
		}, []string{"route", "code"}),
	}
}

// observeRequest labels by the route's pattern, never by the path as sent.
func (m *metrics) observeRequest(c echo.Context, took time.Duration) {
	route := c.Path()
	if route == "" {
		route = "unmatched"
	}
	m.requests.WithLabelValues(route, strconv.Itoa(c.Response().Status)).Observe(took.Seconds())
}

// countFailure counts a report that ended in that problem.
func (m *metrics) countFailure(code problem.Code) {
	switch code {
	case problem.RateLimited: // take has counted each report
	case problem.Unauthenticated, problem.Forbidden:
		m.unauthenticated.Inc()
	case problem.Validation, problem.TooLarge, problem.UnsupportedEncoding:
		m.invalid.Inc()
	default:
		m.failed.Inc()
	}
}
