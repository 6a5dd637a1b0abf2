package console

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/clienterrors/clienterrors/internal/admin"
	"github.com/clienterrors/clienterrors/internal/grouping"
)

// chart is a bar chart of reports per hour. Its positions are percentages, so
// that it fits any width while its text keeps its size.
type chart struct {
	// BarHours is how many hours a bar stands for. It shows the busiest of them,
	// so that it can be held against the hourly threshold.
	BarHours int
	Total    int64
	Bars     []bar
	// Levels run up the side, and Times along the foot.
	Levels, Times []tick
	// Threshold is the DEGRADED line, if the chart has one.
	Threshold *tick
}

type bar struct {
	X, Width, Y, Height float32
	Since, Until        time.Time
	Label               string
	// Over is set at or above the threshold.
	Over bool
	// Current marks the bar whose time is not over.
	Current bool
}

type tick struct {
	At    float32
	Label string
}

// chartScales say, for each period, the hours of a bar and those between two labels.
var chartScales = map[string]struct {
	barHours, labelHours int
	layout               string
}{"24h": {1, 4, "15:04"}, "7d": {2, 24, "2 Jan"}, "30d": {6, 5 * 24, "2 Jan"}}

// chartOf charts a group, or grouping.AllGroups. A threshold of 0 is none.
func (con *Console) chartOf(ctx context.Context, groupID int64, q params, threshold int64) (chart, error) {
	period := (&admin.Query{Values: map[string][]string(q)}).Period()
	window := grouping.WindowUntil(time.Now().UTC(), 1, period.StepHours*period.Buckets)
	trends, err := con.config.API.Store.Trends(ctx, window, groupID)
	if err != nil {
		return chart{}, err
	}
	return newChart(period.Name, window.Start, trends[groupID], threshold), nil
}

func newChart(period string, start time.Time, hourly []int64, threshold int64) chart {
	scale, top := chartScales[period], roundUp(max(slices.Max(hourly), threshold+threshold/8))
	across := func(hours int) float32 { return 100 * float32(hours) / float32(len(hourly)) }
	level := func(n int64) tick { return tick{100 - 100*float32(n)/float32(top), number(n)} }

	c := chart{BarHours: scale.barHours, Levels: []tick{level(0), level(top / 2), level(top)}}
	if threshold > 0 {
		c.Threshold = new(level(threshold))
	}
	for hour, count := range hourly {
		c.Total += count
		at := start.Add(time.Duration(hour) * time.Hour)
		if x := across(hour); at.Unix()/3600%int64(scale.labelHours) == 0 && x > 2 && x < 98 {
			c.Times = append(c.Times, tick{x, at.Format(scale.layout)})
		}
		if hour%scale.barHours != 0 {
			continue
		}
		if peak := slices.Max(hourly[hour : hour+scale.barHours]); peak > 0 {
			y, until := min(level(peak).At, 98.5), at.Add(time.Duration(scale.barHours)*time.Hour)
			c.Bars = append(c.Bars, bar{
				X: across(hour) + across(scale.barHours)*0.1, Width: across(scale.barHours) * 0.8, Y: y, Height: 100 - y,
				Since: at, Until: until, Over: threshold > 0 && peak >= threshold, Current: hour+scale.barHours == len(hourly),
				Label: fmt.Sprintf("%s an hour, %s to %s UTC", number(peak), at.Format("2 Jan 15:04"), until.Format("15:04")),
			})
		}
	}
	return c
}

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
	peak := slices.Max(counts)
	for i, count := range counts {
		if count > 0 {
			fmt.Fprintf(&path, "M%d 24h3v-%dh-3z", sparkStep*i, 2+22*count/peak)
		}
	}
	return path.String()
}
