package admin

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/clienterrors/clienterrors/internal/grouping"
)

// Period is a length of time up to now, and how a trend divides it.
type Period struct {
	Name               string
	StepHours, Buckets int
}

// Periods are the values of the parameter period, the default first.
var Periods = []Period{{"24h", 1, 24}, {"7d", 6, 28}, {"30d", 24, 30}}

// Trend is the number of reports in each of a run of equal buckets. The last
// bucket ends with the current hour.
type Trend struct {
	Start     time.Time `json:"start"`
	StepHours int       `json:"stepHours"`
	Counts    []int64   `json:"counts"`
}

// Period reads the parameter period.
func (q *Query) Period() Period {
	name := cmp.Or(q.Text("period"), Periods[0].Name)
	i := slices.IndexFunc(Periods, func(p Period) bool { return p.Name == name })
	if i < 0 {
		q.Refuse("period", "24h, 7d or 30d")
	}
	return Periods[max(i, 0)]
}

func (a *API) withTrends(ctx context.Context, period Period, groups ...grouping.Group) ([]GroupItem, error) {
	ids := make([]int64, len(groups))
	for i, group := range groups {
		ids[i] = group.ID
	}
	window := grouping.WindowUntil(time.Now().UTC(), period.StepHours, period.Buckets)
	counts, err := a.Store.Trends(ctx, window, ids...)
	items := make([]GroupItem, len(groups))
	for i, group := range groups {
		items[i] = GroupItem{group, Trend{window.Start, period.StepHours, counts[group.ID]}}
	}
	return items, err
}
