package query

import (
	"fmt"
	"slices"
	"testing"

	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/sourcemap"
	"github.com/clienterrors/clienterrors/internal/store"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// Each search is made of groups, and of reports both before and after they are counted.
func TestSearchFindsEveryMatchAndItsTermsCombine(t *testing.T) {
	db, err := store.Open(t.Context(), testkit.Database(t))
	testkit.Must(t, err)
	t.Cleanup(db.Close)
	testkit.Must(t, db.Migrate(t.Context()))
	// The scope names the bug. The few reports that tell the searches apart are older than a thousand others.
	_, err = db.Pool.Exec(t.Context(), `
		INSERT INTO assistant_client_error (scope, error_name, message, user_id, request_id, route, tags, stack)
		SELECT bug, 'Error', message, user_id, request_id, route, tags::jsonb, E'Error\n    at ' || bug || ' (https://shop.test/' || bug || '.js:1:9)' FROM (VALUES
			('coupon', 'No coupon "first"',       'ann',     NULL,      '/cart',  '{"plan": "free"}', 1),
			('coupon', 'No coupon "SPRING"',      'Åsa Lee', 'Req-Ab1', '/cart',  '{"plan": "pro", "team": "north west"}', 1),
			('expiry', 'The coupon has expired',  'bob',     NULL,      '/',      '{"plan": "free"}', 1),
			('path',   'Could not open /cart',    'ann',     NULL,      '/help',  '{"plan": "a \"b\""}', 1),
			('storm',  'The basket is broken',    'bob',     'ann',     '/cart',  '{"plan": "pro"}', 1000)
		) AS traffic (bug, message, user_id, request_id, route, tags, reports), generate_series(1, reports) ORDER BY reports`)
	testkit.Must(t, err)
	maps := sourcemap.NewResolver(db)
	engine := grouping.New(grouping.Config{Store: db, Maps: maps, Cleaner: cleaner})
	s := New(db.Pool, engine, figures.New(db.Pool, nil), maps, cleaner)

	searches := map[string]string{
		"plan:pro": "[coupon storm]", "PLAN:Pro": "[coupon storm]", "plan:pr": "[]", `plan:a "b"`: "[path]",
		"coupon plan:pro": "[coupon]", "plan:free coupon user:bob": "[expiry]", "spring plan:free": "[]",
		`team:"north west"`: "[coupon]", "team:north west": "[coupon]",
		"/cart": "[coupon path storm]", "https://shop.test/cart?step=2 user:ann": "[coupon path]", "https://shop.test/": "[expiry]",
		"user:ann": "[coupon path]", "User:ANN": "[coupon path]", "user:an": "[]", "ANN": "[coupon path storm]",
		"åsa lee": "[coupon]", `user:"ÅSA LEE" coupon`: "[coupon]", "user: åsa lee": "[coupon]",
		"req-ab1": "[coupon]", `"REQ-AB1"`: "[coupon]", "'Req-Ab1',": "[coupon]", "req-ab": "[]",
		"spring": "[coupon]", `"has expired"`: "[expiry]", `"expired has"`: "[]", "absent": "[]",
	}
	admin := auth.Identity{Admin: true}
	searchReports := func() {
		for search, want := range searches {
			var bugs []string
			for r, more := (ReportRequest{Search: search, Limit: 3}), true; more; {
				page, err := s.Reports(t.Context(), admin, r)
				testkit.Must(t, err)
				for _, report := range page.Items {
					bugs = append(bugs, report.Scope)
				}
				// The reports of the storm after its first page are all alike.
				more = page.NextCursor != nil && r.OlderThan.ID == 0
				if more {
					r.OlderThan, r.Limit = figures.ReportPosition{CreateDate: page.Items[0].CreateDate, ID: 5}, 10
				}
			}
			if slices.Sort(bugs); fmt.Sprint(slices.Compact(bugs)) != want {
				t.Errorf("%s finds the reports of %v, want %s", search, bugs, want)
			}
		}
	}
	searchReports()
	testkit.Must(t, engine.CatchUp(t.Context()))
	searchReports()

	// A group's culprit is in none of its reports' texts.
	searches["coupon.js plan:pro"], searches["storm.js"], searches["path.js plan:pro"] = "[coupon]", "[storm]", "[]"
	for search, want := range searches {
		page, err := s.Groups(t.Context(), GroupRequest{Search: search, GroupQuery: figures.GroupQuery{Limit: 10}})
		testkit.Must(t, err)
		var bugs []string
		for _, group := range page.Groups {
			report, err := s.Report(t.Context(), admin, group.LatestReportID)
			testkit.Must(t, err)
			bugs = append(bugs, report.Scope)
		}
		if slices.Sort(bugs); fmt.Sprint(bugs) != want {
			t.Errorf("%s finds the groups %v, want %s", search, bugs, want)
		}
	}

	groups, err := s.Groups(t.Context(), GroupRequest{Search: "plan:pro", GroupQuery: figures.GroupQuery{Limit: 10}})
	if err != nil || len(groups.Matches) != 5 || groups.Matches[0].ID != 1004 {
		t.Errorf("the newest matches are %v, %v", groups.MatchIDs, err)
	}

	page, err := s.Reports(t.Context(), auth.Identity{UserID: "ann"}, ReportRequest{Search: "user:bob", Limit: 10})
	if err != nil || len(page.Items) > 0 {
		t.Errorf("a user finds %d reports of another, %v", len(page.Items), err)
	}
}
