package grouping_test

import (
	"fmt"
	"testing"

	"github.com/clienterrors/clienterrors/internal/figures"
)

func TestAGroupIsBrokenDownByTagsAndItsStandoutsAreNamed(t *testing.T) {
	r := newRig(t)
	// Region is alike everywhere. In the other app, all have what sets this bug apart in its own.
	r.sql(`INSERT INTO assistant_client_error (scope, message, app, environment, browser, tags)
		SELECT 'test', bug, app, CASE WHEN n <= 10 THEN 'staging' END, CASE WHEN odd OR n %% 10 = 0 THEN 'Safari 19' ELSE 'Chrome 156' END,
			jsonb_build_object('region', CASE WHEN n %% 4 = 0 THEN 'us' ELSE 'eu' END, 'order', 'o' || n,
				'flag "a"', CASE WHEN odd AND n %% 5 > 0 THEN 'New' ELSE 'old' END)
		FROM (VALUES ('checkout', 'shop', true, 100), ('other', 'shop', false, 400), ('desk', 'desk', true, 900)) bugs (bug, app, odd, reports),
			generate_series(1, reports) n`)
	r.catchUp()
	breakdown := func(title string, f figures.Filter) (tags []string, standouts []figures.Standout) {
		detail, err := r.Group(t.Context(), r.list(figures.GroupQuery{Search: words(title)}).Groups[0].ID, f, figures.Window{})
		r.must(err)
		for _, tag := range detail.Breakdown.Tags {
			if tag.Key == "order" {
				r.equal("the values shown of many", len(tag.Values), 10)
			} else {
				tags = append(tags, fmt.Sprint(tag))
			}
		}
		return tags, detail.Breakdown.Standouts
	}
	tags, standouts := breakdown("checkout", figures.Filter{})
	r.shows("tags", `[{flag "a" [{New 80} {old 20}]} {region [{eu 75} {us 25}]}]`, tags)
	r.shows("standouts", `[{browser  Safari 19 100 1 0.1} {tag flag "a" New 80 0.8 0}]`, standouts)

	tags, standouts = breakdown("checkout", figures.Filter{Environment: "staging"})
	r.shows("filtered tags", `[{flag "a" [{New 8} {old 2}]} {region [{eu 8} {us 2}]}]`, tags)
	r.shows("standouts among too few", `[]`, standouts)
	_, standouts = breakdown("desk", figures.Filter{})
	r.shows("standouts of an app's only group", `[]`, standouts)
}
