package grouping

import (
	"cmp"
	"context"
	"slices"

	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/grouping/block"
	"github.com/clienterrors/clienterrors/internal/store"
)

// Clients name their app and environment, so only so many of each are tracked:
// offered as choices, and named in the hourly counts. A filter by any other value
// still gives exact figures.
const (
	maxLabels = 50
	// A value with busyLabelReports in one batch may go beyond maxLabels, so that
	// a flood of made-up values does not keep out a real one.
	maxBusyLabels    = 100
	busyLabelReports = 10
	// untracked stands for all other values.
	untracked = "(other)"
)

// A Label is an app or an environment.
type Label struct{ Kind, Value string }

// The kinds of label.
const (
	AppLabel         = "app"
	environmentLabel = "environment"
)

// trackLabels starts to track the batch's apps and environments, the most frequent
// first, and marks the origins that have one for which there is no room.
func (b *batch) trackLabels(ctx context.Context) error {
	if b.labels == nil {
		stored, err := store.Structs[Label](ctx, b, `SELECT kind, value FROM clienterrors_label`)
		if err != nil {
			return err
		}
		b.labels = map[Label]int64{}
		for _, l := range stored {
			b.labels[l] = 0
		}
	}
	tracked := map[string]int{}
	for l := range b.labels {
		tracked[l.Kind]++
	}

	origins, reports := map[*block.Origin]int{}, map[Label]int{}
	for i := range b.current {
		origins[b.current[i].Origin]++
	}
	for origin, n := range origins {
		reports[Label{AppLabel, origin.App}] += n
		reports[Label{environmentLabel, origin.Environment}] += n
	}
	byFrequency := collect.Keys(reports)
	slices.SortFunc(byFrequency, func(x, y Label) int { return cmp.Or(reports[y]-reports[x], cmp.Compare(x.Value, y.Value)) })
	for _, l := range byFrequency {
		hasRoom := tracked[l.Kind] < maxLabels || tracked[l.Kind] < maxBusyLabels && reports[l] >= busyLabelReports
		configured := l.Kind == environmentLabel && slices.Contains(b.engine.alertEnvironments, l.Value)
		if b.isUntracked(l) && (hasRoom || configured) {
			b.labels[l] = 0
			tracked[l.Kind]++
		}
	}
	for origin := range origins {
		origin.UntrackedApp = b.isUntracked(Label{AppLabel, origin.App})
		origin.UntrackedEnvironment = b.isUntracked(Label{environmentLabel, origin.Environment})
	}
	return nil
}

func (t *transaction) isUntracked(l Label) bool {
	_, tracked := t.labels[l]
	return !tracked && l.Value != ""
}

// countLabels adds reports to an origin's labels, and returns the names under which they are counted.
func (t *transaction) countLabels(origin *block.Origin, reports int64) (app, environment string) {
	count := func(l Label, isUntracked bool) string {
		if isUntracked {
			return untracked
		}
		if l.Value != "" {
			t.labels[l] += reports
		}
		return l.Value
	}
	return count(Label{AppLabel, origin.App}, origin.UntrackedApp),
		count(Label{environmentLabel, origin.Environment}, origin.UntrackedEnvironment)
}

func (t *transaction) saveLabels(ctx context.Context) error {
	changed := slices.DeleteFunc(collect.Keys(t.labels), func(l Label) bool { return t.labels[l] == 0 })
	if len(changed) == 0 {
		return nil
	}
	err := t.exec(ctx, `
		INSERT INTO clienterrors_label AS l SELECT * FROM unnest($1::text[], $2::text[], $3::bigint[])
		ON CONFLICT (kind, value) DO UPDATE SET reports = l.reports + excluded.reports`,
		collect.Pluck(changed, func(l Label) string { return l.Kind }),
		collect.Pluck(changed, func(l Label) string { return l.Value }),
		collect.Pluck(changed, func(l Label) int64 { return t.labels[l] }))
	if err != nil {
		return err
	}
	return t.exec(ctx, `DELETE FROM clienterrors_label WHERE reports = 0`)
}
