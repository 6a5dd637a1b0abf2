package console

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/clienterrors/clienterrors/internal/figures"
)

const (
	day = 24 * time.Hour
	// maxBars bounds the bars that lie wholly within a chart's time.
	maxBars = 60
	// maxTimeLabels is how many labels fit under a chart on a phone.
	maxTimeLabels = 6
)

// steps are the lengths that a bar can have, with their names.
var steps = []struct {
	length time.Duration
	name   string
}{
	{time.Minute, "minute"}, {5 * time.Minute, "5 minutes"}, {time.Hour, "hour"}, {3 * time.Hour, "3 hours"}, {6 * time.Hour, "6 hours"},
	{12 * time.Hour, "12 hours"}, {day, "day"}, {2 * day, "2 days"}, {7 * day, "week"}, {30 * day, "30 days"}, {365 * day, "year"},
}

// stepFor returns the index of the shortest step of which no more than limit fill span.
func stepFor(span time.Duration, limit int) int {
	for i, step := range steps {
		if int((span+step.length-1)/step.length) <= limit {
			return i
		}
	}
	return len(steps) - 1
}

// chartWindow divides the time that f selects into bars that start at round times.
// Where f has no start, the chart begins with the first report, and covers a day at least.
func chartWindow(f figures.Filter, firstReport, now time.Time) figures.Window {
	start, end := f.Since, f.Until
	if end.IsZero() || end.After(now) {
		end = now
	}
	if start.Unix() <= 0 {
		start = slices.MinFunc([]time.Time{firstReport, end.Add(-day)}, time.Time.Compare)
	}
	span := min(max(end.Sub(start), time.Minute), maxBars*steps[len(steps)-1].length)
	step := steps[stepFor(span.Truncate(time.Minute), maxBars)].length
	start = end.Add(-span).UTC().Truncate(step)
	return figures.Window{Start: start, Step: step, Buckets: int((end.Sub(start) + step - 1) / step)}
}

// chart is a bar chart of reports over time. Its positions are percentages, so
// that it fits any width while its text keeps its size.
type chart struct {
	// Step names the time that one bar stands for.
	Step string
	Bars []bar
	// Levels run up the side, and Times along the foot.
	Levels, Times []tick
	// Threshold is the DEGRADED line, if the chart has one.
	Threshold *tick
	// HasIgnored is set if any bar has a part for ignored groups.
	HasIgnored bool
}

type bar struct {
	X, Width, Y, Height float32
	// Since and Until are the part of the bar's time that the filter selects.
	Since, Until string
	Label        string
	// IgnoredHeight is the top part of Height that stands for ignored groups.
	IgnoredHeight float32
	// Over is set if the rest is at or above the threshold.
	Over bool
	// Partial marks a bar of whose time only a part is counted, or has passed.
	Partial bool
}

type tick struct {
	At    float32
	Label string
}

// newChart charts the counts of w under the filter f. The part of each that is in ignored
// groups may be given. An hourly threshold other than 0 is drawn as a line, if a bar is an hour.
func newChart(w figures.Window, counts, ignored []int64, f figures.Filter, threshold int64) chart {
	if w.Step != time.Hour {
		threshold = 0
	}
	top := roundUp(max(peak(counts), threshold+threshold/8))
	level := func(n int64) tick { return tick{100 - 100*float32(n)/float32(top), number(n)} }
	c := chart{Step: steps[stepFor(w.Step, 1)].name, Levels: []tick{level(0), level(top / 2), level(top)}, Times: timeLabels(w)}
	if threshold > 0 {
		c.Threshold = new(level(threshold))
	}
	width := 100 / float32(w.Buckets)
	for i, count := range counts {
		if count == 0 {
			continue
		}
		since := w.Start.Add(time.Duration(i) * w.Step)
		until := since.Add(w.Step)
		if since.Before(f.Since) {
			since = f.Since
		}
		if !f.Until.IsZero() && until.After(f.Until) {
			until = f.Until
		}
		// The lowest bar is still tall enough to see.
		y := min(level(count).At, 98)
		var silent int64
		if i < len(ignored) {
			silent = ignored[i]
		}
		reports := plural(count, "report")
		if silent > 0 {
			reports, c.HasIgnored = reports+" ("+number(silent)+" ignored)", true
		}
		c.Bars = append(c.Bars, bar{
			IgnoredHeight: (100 - y) * float32(silent) / float32(count),
			X:             width * (float32(i) + 0.1), Width: width * 0.8, Y: y, Height: 100 - y, Since: iso(since), Until: iso(until),
			Over: threshold > 0 && count-silent >= threshold, Partial: until.Sub(since) < w.Step || until.After(time.Now()),
			Label: fmt.Sprintf("%s, %s to %s UTC", reports, since.UTC().Format("2 Jan 15:04"), until.UTC().Format("2 Jan 15:04")),
		})
	}
	return c
}

// timeLabels labels the start of every few bars, at round times.
func timeLabels(w figures.Window) (labels []tick) {
	every := time.Duration((w.Buckets+maxTimeLabels-1)/maxTimeLabels) * w.Step
	layout := "15:04"
	switch {
	case w.Step >= 30*day:
		layout = "Jan 2006"
	case every >= 12*time.Hour:
		every, layout = (every + day - 1).Truncate(day), "2 Jan"
	case every > time.Hour:
		every = steps[stepFor(every, 1)].length
	default:
		every = (every + 15*time.Minute - 1).Truncate(15 * time.Minute)
	}
	for i := range w.Buckets {
		at, x := w.Start.Add(time.Duration(i)*w.Step), 100*float32(i)/float32(w.Buckets)
		if at.Truncate(every).Equal(at) && x < 97 {
			labels = append(labels, tick{x, at.Format(layout)})
		}
	}
	return labels
}

func peak(counts []int64) int64 { return slices.Max(append([]int64{0}, counts...)) }

// roundUp returns a round, even number that is at least n.
func roundUp(n int64) int64 {
	step := max(2, int64(math.Pow10(int(math.Log10(float64(max(n, 1)))))))
	return max(1, (n+step-1)/step) * step
}

// sparkStep is the distance from one bar of a sparkline to the next.
const sparkStep = 4

// sparkline returns the SVG path of bars that are up to 24 high.
func sparkline(counts []int64) string {
	var path strings.Builder
	highest := peak(counts)
	for i, count := range counts {
		if count > 0 {
			fmt.Fprintf(&path, "M%d 24h3v-%dh-3z", sparkStep*i, 2+22*count/highest)
		}
	}
	return path.String()
}
