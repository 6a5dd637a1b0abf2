package health

import (
	"github.com/prometheus/client_golang/prometheus"
)

var (
	statusDesc = prometheus.NewDesc("clienterrors_health_status",
		"1 for the check's current status, 0 for the others.", []string{"check", "status"}, nil)
	lastHourDesc = prometheus.NewDesc("clienterrors_last_hour_reports",
		"Reports stored in the last hour, by all replicas.", nil, nil)
	warnAtDesc = prometheus.NewDesc("clienterrors_warn_per_hour",
		"The hourly count at which the check turns DEGRADED.", nil, nil)
	lastSweepDesc = prometheus.NewDesc("clienterrors_last_sweep_timestamp_seconds",
		"When the last sweep finished, whichever process ran it; 0 if none has.", nil, nil)
)

// Describe implements prometheus.Collector.
func (m *Monitor) Describe(ch chan<- *prometheus.Desc) { prometheus.DescribeByCollect(m, ch) }

// Collect implements prometheus.Collector.
func (m *Monitor) Collect(ch chan<- prometheus.Metric) {
	gauge := func(desc *prometheus.Desc, value float64, labels ...string) {
		ch <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, labels...)
	}
	result := m.Current()
	for _, status := range []Status{Up, Degraded, Unknown} {
		value := 0.0
		if status == result.Status {
			value = 1
		}
		gauge(statusDesc, value, CheckName, string(status))
	}
	gauge(lastHourDesc, float64(result.LastHour))
	gauge(warnAtDesc, float64(result.WarnAt))
	gauge(lastSweepDesc, float64(max(0, m.latest.Load().LastSweep.UnixMilli()))/1000)
}
