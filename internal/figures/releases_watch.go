package figures

import (
	"context"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/sessions"
	"github.com/clienterrors/clienterrors/internal/store"
	"github.com/clienterrors/clienterrors/internal/wait"
)

const (
	// maxWatchedApps bounds the current releases, and so the series in Prometheus.
	maxWatchedApps = 20
	// A release that has been out of use for liveWithin, as after a rollback, is not current.
	liveWithin = 24 * time.Hour

	// The verdicts are renewed every watchEvery, or less often if that would take more
	// than one part in watchRest of the time.
	watchEvery, watchRest = 5 * time.Second, 50
	watchTimeout          = 30 * time.Second
)

// CurrentReleases returns each app's latest release that is in use, with its verdict in the
// environments that alert. It passes over those that one caller may have made up.
func (rd *Reader) CurrentReleases(ctx context.Context) ([]Release, error) {
	var f releaseFilter
	if len(rd.alertEnvironments) > 0 {
		f.environments = append([]string{""}, rd.alertEnvironments...)
	}
	all, _, err := rd.addUpReleases(ctx, f)
	if err != nil {
		return nil, err
	}
	all = slices.DeleteFunc(all, func(s *releaseSum) bool { return time.Since(s.lastUsed()) > liveWithin })
	current := latestOfEachLine(all)
	// While one person tries the service out, no release is confirmed, and any will do.
	if slices.ContainsFunc(current, (*releaseSum).confirmed) {
		current = slices.DeleteFunc(current, func(s *releaseSum) bool { return !s.confirmed() })
	}
	return rd.judge(ctx, f, current[:min(len(current), maxWatchedApps)])
}

// lastUsed goes by sessions where there are any, since tabs that were left open go on reporting.
func (s *releaseSum) lastUsed() time.Time {
	if s.sessions.Started > 0 {
		return s.sessions.LastHour.Add(time.Hour)
	}
	return *s.figures.LastSeen
}

// latestOfEachLine returns each app's latest confirmed release, and after those the latest
// release of each app that has none.
func latestOfEachLine(latestFirst []*releaseSum) (latest []*releaseSum) {
	found := collect.Set[grouping.ReleaseKey]{}
	for _, confirmed := range []bool{true, false} {
		for _, s := range latestFirst {
			if s.confirmed() == confirmed && !found[s.line()] {
				found[s.line()], latest = true, append(latest, s)
			}
		}
	}
	return latest
}

// LatestReleases returns each app's latest release in an environment, or in all if that is "".
// It prefers those that one caller cannot have made up.
func (rd *Reader) LatestReleases(ctx context.Context, app, environment string) ([]grouping.ReleaseKey, error) {
	// Where one day has this many reports, that day tells, and saves reading the rest.
	const busyDay = 10_000
	f := newReleaseFilter(Filter{App: app, Environment: environment, Since: time.Now().Add(-liveWithin)})
	all, _, err := rd.addUpReleases(ctx, f)
	var reports int64
	for _, s := range all {
		reports += s.figures.Count
	}
	if f.Since = (time.Time{}); err == nil && reports < busyDay {
		all, _, err = rd.addUpReleases(ctx, f)
	}
	return collect.Pluck(latestOfEachLine(all), func(s *releaseSum) grouping.ReleaseKey { return s.ReleaseKey }), err
}

// VerdictWatcher keeps the result of CurrentReleases at hand, and gives it to Prometheus.
type VerdictWatcher struct {
	reader  *Reader
	log     *slog.Logger
	current atomic.Pointer[[]Release]
}

// NewVerdictWatcher returns a VerdictWatcher, which knows no release until Run is called.
func NewVerdictWatcher(reader *Reader, log *slog.Logger) *VerdictWatcher {
	w := &VerdictWatcher{reader: reader, log: log}
	w.current.Store(new([]Release))
	return w
}

// Current returns the last result of CurrentReleases. The caller must not change it.
func (w *VerdictWatcher) Current() []Release { return *w.current.Load() }

// Run renews the verdicts until ctx ends.
func (w *VerdictWatcher) Run(ctx context.Context) {
	for pause := watchEvery; wait.For(ctx, pause) == nil; {
		start := time.Now()
		attempt, cancel := context.WithTimeout(ctx, watchTimeout)
		current, err := w.reader.CurrentReleases(attempt)
		cancel()
		if pause = watchEvery; err == nil {
			w.current.Store(&current)
			pause = min(max(watchEvery, watchRest*time.Since(start)), 2*time.Minute)
		} else if ctx.Err() == nil && !store.Away(err) { // the health check reports an outage
			w.log.Warn("the verdicts on releases could not be renewed", "cause", err)
			pause = watchTimeout
		}
	}
}

var (
	verdictMetric = prometheus.NewDesc("clienterrors_release_verdict",
		"1 for the verdict on each app's current release, and 0 for the other verdicts.", []string{"app", "version", "verdict"}, nil)
	crashFreeMetric = prometheus.NewDesc("clienterrors_release_crash_free_ratio",
		"The share of the sessions of each app's current release that did not crash.", []string{"app", "version"}, nil)
)

// Describe implements prometheus.Collector.
func (w *VerdictWatcher) Describe(descriptions chan<- *prometheus.Desc) {
	descriptions <- verdictMetric
	descriptions <- crashFreeMetric
}

// Collect implements prometheus.Collector.
func (w *VerdictWatcher) Collect(metrics chan<- prometheus.Metric) {
	for _, r := range w.Current() {
		var app string
		if r.App != nil {
			app = *r.App
		}
		for _, verdict := range sessions.Verdicts {
			var value float64
			if verdict == r.Verdict {
				value = 1
			}
			metrics <- prometheus.MustNewConstMetric(verdictMetric, prometheus.GaugeValue, value, app, r.AppVersion, string(verdict))
		}
		if r.CrashFreeRate != nil {
			metrics <- prometheus.MustNewConstMetric(crashFreeMetric, prometheus.GaugeValue, *r.CrashFreeRate, app, r.AppVersion)
		}
	}
}
