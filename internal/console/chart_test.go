package console

import (
	"testing"
	"time"

	"github.com/clienterrors/clienterrors/internal/figures"
)

var noon = time.Date(2026, 5, 20, 12, 20, 30, 0, time.UTC)

func TestAChartCoversTheSelectedTime(t *testing.T) {
	firstReport, hour := noon.Add(-90*day), noon.Truncate(time.Hour).Add(-time.Hour)
	for name, c := range map[string]struct {
		filter  figures.Filter
		step    time.Duration
		buckets int
	}{
		"a day":        {figures.Filter{Since: noon.Add(-day)}, time.Hour, 25},
		"a week":       {figures.Filter{Since: noon.Add(-7 * day)}, 3 * time.Hour, 57},
		"a month":      {figures.Filter{Since: noon.Add(-30*day - time.Millisecond)}, 12 * time.Hour, 61},
		"all time":     {figures.Filter{}, 2 * day, 46},
		"one bar":      {figures.Filter{Since: hour, Until: hour.Add(time.Hour)}, time.Minute, 60},
		"far too wide": {figures.Filter{Since: time.Unix(1, 0), Until: noon.AddDate(5000, 0, 0)}, 365 * day, 58},
		"backwards":    {figures.Filter{Since: noon, Until: hour}, time.Minute, 1},
	} {
		w := chartWindow(c.filter, firstReport, noon)
		if w.Step != c.step || w.Buckets < c.buckets-1 || w.Buckets > c.buckets {
			t.Errorf("%s: got %d bars of %v, want %d of %v", name, w.Buckets, w.Step, c.buckets, c.step)
		}
		if !c.filter.Since.IsZero() && w.Start.After(c.filter.Since) {
			t.Errorf("%s: the chart starts late, at %v", name, w.Start)
		}
		if labels := len(timeLabels(w)); labels > maxTimeLabels+1 || labels == 0 && w.Buckets > 1 {
			t.Errorf("%s: %d labels", name, labels)
		}
	}
}

func TestABarLeadsToTheReportsThatItCounts(t *testing.T) {
	filter := figures.Filter{Since: noon.Add(-day)}
	w := chartWindow(filter, noon, noon)
	counts := make([]int64, w.Buckets)
	counts[0], counts[5] = 15, 20
	c := newChart(w, counts, nil, filter, 20)
	if len(c.Bars) != 2 || c.Step != "hour" {
		t.Fatalf("got %+v", c)
	}
	if first := c.Bars[0]; first.Over || !first.Partial || first.Height != 50 || first.Since != iso(filter.Since) {
		t.Errorf("the bar that the filter cuts is %+v", first)
	}
	if whole := c.Bars[1]; !whole.Over || whole.Partial || whole.Y != c.Threshold.At || whole.Since != "2026-05-19T17:00:00Z" {
		t.Errorf("the bar at the threshold is %+v", whole)
	}
	if w.Step = day; newChart(w, counts, nil, filter, 20).Threshold != nil {
		t.Error("an hourly threshold is drawn over bars of a day")
	}
}

func TestIgnoredReportsNeverPutABarOverTheThreshold(t *testing.T) {
	bars := newChart(figures.Window{Start: noon, Step: time.Hour, Buckets: 2}, []int64{40, 40}, []int64{30, 0}, figures.Filter{}, 20).Bars
	if bars[0].Over || !bars[1].Over || bars[0].IgnoredHeight != bars[0].Height*3/4 || bars[1].IgnoredHeight != 0 {
		t.Errorf("got %+v", bars)
	}
}
