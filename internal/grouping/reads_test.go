package grouping_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

// words returns the search for some texts.
func words(texts ...string) (s figures.Search) {
	for _, text := range texts {
		s.Terms = append(s.Terms, figures.Term{Text: text})
	}
	return s
}

func TestGroupsByStatusWordsAndRelease(t *testing.T) {
	r := newRig(t)
	apple := r.grouped(row{version: "1.9", message: "Red apple"})
	berry := r.grouped(row{version: "1.10", message: "Red berry", script: "basket.js"})
	r.grouped(row{version: "1.10", message: "Cherry"})
	r.setStatus(apple.ID, grouping.Resolved)
	r.setStatus(berry.ID, grouping.Ignored)
	r.grouped(row{version: "1.10", message: "Red apple"})
	// An old tab shows that the last release did not bring this one.
	r.grouped(row{version: "1.8", message: "Cherry"})

	for want, q := range map[string]figures.GroupQuery{
		"[Cherry Red apple] map[ignored:1 open:2]": {Status: grouping.Open},
		"[Red apple] map[ignored:1 open:1]":        {Status: grouping.Open, Search: words("RED")},
		"[Red berry] map[ignored:1]":               {Search: words("basket", "red")},
		"[] map[]":                                 {Search: words("%")},
		"[] map[ignored:1]":                        {NewIn: "1.10", Status: grouping.Open},
		"[] map[open:1]":                           {RegressedIn: "1.10", Status: grouping.Resolved},
	} {
		page := r.list(q)
		titles := []string{}
		for _, g := range page.Groups {
			titles = append(titles, g.Title)
		}
		r.shows(fmt.Sprintf("%+v", q), want, titles, page.ByStatus)
	}

	releases, err := r.Releases(t.Context(), figures.Filter{})
	r.must(err)
	var got []string
	for _, release := range releases {
		got = append(got, fmt.Sprint(release.AppVersion, ": ", release.Count, release.NewGroups, release.RegressedGroups, release.Previous))
	}
	r.equal("releases", got, []string{"1.10: 3 1 1 &{1.9 1 0}", "1.9: 1 1 0 &{1.8 1 0}", "1.8: 1 1 0 <nil>"})
}

func TestBestReportIsTheLatestThatShowsTheMost(t *testing.T) {
	r := newRig(t)
	r.upload("1", "main.js", "charge")
	r.insert(row{version: "1", script: "main.js"})
	withSource, withFrames := r.insert(row{version: "1", script: "main.js"}), r.insert(row{version: "2", script: "main.js"})
	r.insert(row{version: "2"})
	bare := r.insert(row{version: "3"})
	r.catchUp()
	g := r.groupOf(withSource)
	r.equal("count", g.Count, int64(5))
	for version, want := range map[string]int64{"": withSource, "2": withFrames, "3": bare, "4": 0} {
		got, err := r.BestReport(t.Context(), g.ID, figures.Filter{AppVersion: version})
		r.must(err)
		r.equal("under version "+version, got, want)
	}
}

func TestReportsOfAGroupInBothDirections(t *testing.T) {
	for name, minutes := range map[string]string{"in order": `(3000 - n) / 6`, "in no order": `n * 7919 % 500`, "at one time": `100`} {
		t.Run(name, func(t *testing.T) {
			r, now := newRig(t), time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
			r.sql(`INSERT INTO assistant_client_error (scope, message, user_id, app_version, route, create_date)
				SELECT 'test', CASE WHEN n %% 100 = 0 THEN 'rare' ELSE 'common' END, 'u' || n %% 7, n / 2000, '/' || n %% 300,
				       timestamptz '2026-01-01Z' - %s * interval '1 minute' FROM generate_series(1, 3000) n`, minutes)
			r.catchUp()
			for _, g := range r.groups() {
				for where, q := range map[string]figures.ReportQuery{
					`user_id = 'u3'`:                     {UserID: "u3"},
					`app_version = '0' AND route = '/0'`: {Filter: figures.Filter{AppVersion: "0"}, Route: "/0"},
					`scope = 'other'`:                    {Scope: "other"},
					`create_date >= '2025-12-31 22:20Z' AND create_date < '2025-12-31 23:00Z'`: {
						Filter: figures.Filter{Since: now.Add(-100 * time.Minute), Until: now.Add(-time.Hour)},
					},
				} {
					q.GroupID = g.ID
					r.equal(g.Title+", "+where, r.found(q), r.sql(`SELECT id FROM assistant_client_error
						WHERE message = '%s' AND %s ORDER BY create_date DESC, id DESC`, g.Title, where))
				}

				newest, err := r.Reports(t.Context(), figures.ReportQuery{GroupID: g.ID}, 2000)
				r.must(err)
				last := len(newest.Reports) - 1
				position := figures.ReportPosition{CreateDate: newest.Reports[last].CreateDate, ID: newest.Reports[last].ID}
				newer, err := r.Reports(t.Context(), figures.ReportQuery{GroupID: g.ID, NewerThan: position}, 5)
				r.must(err)
				r.equal("the next newer ones", newer.Reports, newest.Reports[last-5:last])
			}
			r.equal("reports of no group", len(r.found(figures.ReportQuery{GroupID: 999})), 0)
		})
	}
}

func TestSearchFindsWhatTheTableHoldsWhetherCountedOrNot(t *testing.T) {
	testkit.Slow(t)
	r := newRig(t)
	random := rand.New(rand.NewPCG(3, 4))
	compare := func() {
		for where, q := range map[string]figures.ReportQuery{
			`message LIKE '%ke wh%'`:                       {Search: words("KE Wh")},
			`message LIKE '%wk%'`:                          {Search: words("wk")},
			`message = 'edited' AND error_name = 'Rare'`:   {Search: words("rare", "edited")},
			`route = '/moved' AND environment = 'staging'`: {Route: "/moved", Filter: figures.Filter{Environment: "staging"}},
			`app_version = '1.2' AND route = '/7'`:         {Filter: figures.Filter{AppVersion: "1.2"}, Route: "/7", Scope: "test"},
			`tags->>'plan' = 'p7'`:                         {Tags: map[string]string{"plan": "p7", "note": `a "b", `}},
		} {
			r.equal(where, r.found(q), r.sql(`SELECT id FROM assistant_client_error WHERE %s ORDER BY create_date DESC, id DESC`, where))
		}
	}
	for round := range 4 {
		for range 4 {
			r.sql("%s", randomChange(random))
		}
		compare()
		r.catchUp()
		// This changes no fact that is counted.
		r.sql(`UPDATE assistant_client_error SET message = 'edited', error_name = 'Rare' WHERE id %% 400 = %d`, round)
		compare()
		r.catchUp()
		compare()
	}
}

func TestSearchIgnoresCaseInEveryScript(t *testing.T) {
	r := newRig(t)
	id := r.report("ann", "1", "ОШИБКА: Größe ΣΟΦΟΣ 読み込み at 5 \u212A")
	r.catchUp()
	for _, word := range []string{"ошибка", "GRÖßE", "σοφος", "読み込み", "at 5 k"} {
		r.equal(word, r.found(figures.ReportQuery{Search: words(word)}), [][]string{texts(id)})
	}
}

func TestSearchThatRunsOutOfTimeGoesOnWhereItStopped(t *testing.T) {
	testkit.Slow(t)
	r := newRig(t)
	// Every block has the scope and the route, but few reports have both.
	r.sql(`INSERT INTO assistant_client_error (signature, scope, message, route)
		SELECT 7, CASE WHEN n %% 3000 = 1 THEN 0 ELSE n %% 2 END, 'broke', '/' || n %% 2 FROM generate_series(1, 24000) n`)
	r.catchUp()
	q := figures.ReportQuery{Scope: "0", Route: "/1", Budget: time.Nanosecond}
	first, err := r.Reports(t.Context(), q, 100)
	r.must(err)
	r.shows("the first page", "7 true", len(first.Reports), first.StoppedAt.ID > 0)
	r.shows("all pages", "[21001 18001 15001 12001 9001 6001 3001 1]", slices.Concat(r.found(q)...))

	// No block can be ruled out for two letters, and none has them.
	first, err = r.Reports(t.Context(), figures.ReportQuery{Search: words("zq"), Budget: time.Nanosecond}, 100)
	r.must(err)
	r.shows("a search that finds nothing", "0 true", len(first.Reports), first.StoppedAt.ID > 0)
}

func TestASearchKeepsToItsBudgetWhileMostReportsAreUncounted(t *testing.T) {
	r := newRig(t)
	r.sql(`INSERT INTO assistant_client_error (id, signature, scope, message)
		SELECT n * 20, 7, CASE WHEN n %% 8000 = 1 THEN 'rare' ELSE 'common' END, 'broke' FROM generate_series(1, 24000) n`)
	q := figures.ReportQuery{Scope: "rare", Budget: time.Nanosecond}
	first, err := r.Reports(t.Context(), q, 100)
	r.must(err)
	r.shows("the first page", "2 true", len(first.Reports), first.StoppedAt.ID > 0)
	r.shows("all pages", "[320020 160020 20]", slices.Concat(r.found(q)...))
}

func TestABreakdownIsExactAmongManyDistinctValues(t *testing.T) {
	r := newRig(t)
	r.sql(`INSERT INTO assistant_client_error (signature, scope, message, app_version, route)
		SELECT 7, 'window', 'broke', '1.0', CASE WHEN n %% 20000 = 1 THEN '/cart' ELSE '/page/' || n END FROM generate_series(1, 60000) n`)
	r.catchUp()
	detail, err := r.Group(t.Context(), r.groups()[0].ID, figures.Filter{}, figures.Window{})
	r.must(err)
	r.shows("the counts", "60000 [{1.0 60000}] {/cart 3}", detail.Filtered.Count, detail.Breakdown.Versions, detail.Breakdown.Routes[0])
}
