package app_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/clienterrors/clienterrors/internal/api"
	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/query"
)

func decoded[T any](t testing.TB, answer apptest.Answer) (value T) {
	t.Helper()
	if answer.Status != http.StatusOK {
		t.Fatalf("%s: %s", answer.Request.URL, answer)
	}
	apptest.Must(t, json.Unmarshal([]byte(answer.Body), &value))
	return value
}

func TestGroupRoutes(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	token := s.AdminToken()
	for _, r := range [][3]string{
		{"ada", "cart is lost", "1"}, {"ada", "cart is lost", "1"}, {"ada", "cart is lost", "1"},
		{"ada", "search hangs", "1"}, {"bob", "search hangs", "2"}, {"bob", "upload stalls", "2"},
	} {
		s.Report(r[0], object{"scope": "test", "message": r[1], "appVersion": r[2]})
	}
	s.Settle()
	list := func(query string) api.GroupPage { return decoded[api.GroupPage](t, s.Get("/groups?"+query, token)) }
	// counts follows a listing to its end. A group's count tells which it is.
	counts := func(query string) (counts []int64) {
		for page := list(query); ; page = list(query + "&cursor=" + *page.NextCursor) {
			for _, group := range page.Items {
				counts = append(counts, group.Count)
			}
			if page.NextCursor == nil {
				return counts
			}
		}
	}
	route := fmt.Sprint("/groups/", list("q=search").Items[0].ID)

	group := decoded[api.GroupDetail](t, s.Do(http.MethodPatch, route+"?period=7d", token, `{"status":"ignored","title":"unchanged"}`))
	if trend := group.Trend; group.Status != "ignored" || group.Users != 2 || trend.StepHours != 6 || len(trend.Counts) != 28 || trend.Counts[27] != 2 ||
		!slices.Equal(group.Breakdown.Versions, []figures.Share{{Value: "1", Count: 1}, {Value: "2", Count: 1}}) {
		t.Errorf("got %+v", group)
	}
	for query, want := range map[string][]int64{
		"": {1, 2, 3}, "status=all&limit=1": {1, 2, 3}, "sort=count&limit=2": {3, 2, 1}, "status=open": {1, 3}, "status=ignored": {2},
		"appVersion=2": {1, 2}, "q=CART": {3}, "q=%25": nil, "until=2020-01-01": nil, "since=2020-01-01&sort=firstSeen": {1, 2, 3},
	} {
		if got := counts(query); !slices.Equal(got, want) {
			t.Errorf("?%s: got %v, want %v", query, got, want)
		}
	}
	if total := list("limit=1").Total; total != 3 {
		t.Errorf("the total is %d", total)
	}

	for _, query := range []string{"status=closed", "sort=title", "period=1y", "cursor=1_2x", "limit=0", "since=yesterday", "q=%00"} {
		wantProblem(t, s.Get("/groups?"+query, token), 400, "VALIDATION")
	}
	for _, body := range []string{"", "[]", `{"status":"closed"}`, `{"status":1}`} {
		wantProblem(t, s.Do(http.MethodPatch, route, token, body), 400, "VALIDATION")
	}
	const reopen = `{"status":"open"}`
	wantProblem(t, s.Do(http.MethodPatch, route+"?period=1y", token, reopen), 400, "VALIDATION")
	wantProblem(t, s.Do(http.MethodPatch, route, "", reopen, "Cookie", "sessionId="+token, "Sec-Fetch-Site", "cross-site"), 403, "FORBIDDEN")
	for _, method := range []string{http.MethodGet, http.MethodPatch} {
		wantProblem(t, s.Do(method, route, "", reopen), 401, "UNAUTHENTICATED")
		wantProblem(t, s.Do(method, route, s.Token("ada"), reopen), 403, "FORBIDDEN")
		for _, id := range []string{"999", "x", "9223372036854775807"} {
			wantProblem(t, s.Do(method, "/groups/"+id, token, reopen), 404, "NOT_FOUND")
		}
	}
	wantProblem(t, s.Get("/groups", s.Token("ada")), 403, "FORBIDDEN")
	if status := s.Get(route, token).JSON["status"]; status != "ignored" {
		t.Errorf("a refused request made the status %v", status)
	}
}

// storeHistory stores two apps' reports over three weeks. The bug "old giant" has the
// most reports in all, but in version 1.1.0 and in the last day "new bug" has.
func storeHistory(s *apptest.Service) {
	s.Exec(`
		INSERT INTO assistant_client_error (scope, message, app, environment, app_version, user_id, create_date)
		SELECT 'test', message, app, environment, version, 'user-' || n % users, now() - age::interval FROM (VALUES
			('old giant', 'shop', 'production', '1.0.0', 40, 8, '20 days'),
			('long gone', 'shop', 'production', '1.0.0', 2, 1, '19 days'),
			('old giant', 'shop', 'production', '1.1.0', 1, 1, '3 hours'),
			('new bug', 'shop', 'production', '1.1.0', 5, 3, '2 hours'),
			('new bug', 'shop', 'staging', '1.1.0', 2, 1, '4 days'),
			('signed out', 'desk', 'production', '1.1.0', 3, NULL, '5 hours')
		) AS traffic (message, app, environment, version, reports, users, age), generate_series(1, reports) n ORDER BY 7`)
	s.Settle()
}

// groupRoute returns the route of the group that a search finds first.
func groupRoute(t *testing.T, s *apptest.Service, search string) string {
	t.Helper()
	return fmt.Sprint("/groups/", decoded[api.GroupPage](t, s.Get("/groups?q="+url.QueryEscape(search), s.AdminToken())).Items[0].ID)
}

func TestTheAPIsFiguresObeyItsFilters(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	storeHistory(s)
	token, yesterday := s.AdminToken(), url.QueryEscape(time.Now().Add(-24*time.Hour).Format(time.RFC3339))
	for query, want := range map[string]string{
		"":                                         "old giant 41/41, new bug 7/7, signed out 3/3, long gone 2/2",
		"period=7d":                                "old giant 41/41, new bug 7/7, signed out 3/3, long gone 2/2",
		"app=shop&appVersion=1.1.0":                "new bug 7/7, old giant 1/41",
		"environment=staging":                      "new bug 2/7",
		"app=shop&since=" + yesterday:              "new bug 5/7, old giant 1/41",
		"appVersion=1.0.0&since=" + yesterday:      "",
		"app=shop&appVersion=1.1.0&newIn=1.1.0":    "new bug 7/7",
		"q=GIANT+old":                              "old giant 41/41",
		"q=user-2&environment=production&app=shop": "old giant 41/41, new bug 5/7",
	} {
		var got []string
		for _, g := range decoded[api.GroupPage](t, s.Get("/groups?sort=count&"+query, token)).Items {
			got = append(got, fmt.Sprintf("%s %d/%d", g.Title, g.Filtered.Count, g.Count))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("?%s: got %q, want %q", query, got, want)
		}
	}

	route := groupRoute(t, s, "new bug")
	group := decoded[api.GroupDetail](t, s.Get(route+"?environment=staging&period=7d", token))
	if group.Filtered.Users != 1 || group.Users != 3 || slices.Max(group.Trend.Counts) != 2 || len(group.Breakdown.Environments) != 1 {
		t.Errorf("in staging: %+v", group)
	}
	users := decoded[query.CountedPage[figures.GroupUser]](t, s.Get(route+"/users?limit=2", token))
	rest := decoded[query.CountedPage[figures.GroupUser]](t, s.Get(route+"/users?cursor="+*users.NextCursor, token))
	if users.Total != 3 || users.Items[0].UserID != "user-0" || users.Items[0].Count != 3 || len(rest.Items) != 1 || rest.NextCursor != nil {
		t.Errorf("the users: %+v, then %+v", users, rest)
	}

	releases := decoded[query.Page[figures.Release]](t, s.Get("/releases?app=shop&environment=production&limit=1", token))
	if r := releases.Items[0]; r.AppVersion != "1.1.0" || r.Count != 6 || r.Users != 3 || r.NewGroups != 1 || r.Previous.Count != 42 {
		t.Errorf("the latest release: %+v", r)
	}
	releases = decoded[query.Page[figures.Release]](t, s.Get("/releases?app=shop&cursor="+*releases.NextCursor, token))
	if len(releases.Items) != 1 || releases.Items[0].AppVersion != "1.0.0" || releases.NextCursor != nil {
		t.Errorf("the last page: %+v", releases)
	}
	for _, target := range []string{"/releases", route + "/users", route + "/history", route + "/markdown"} {
		wantProblem(t, s.Get(target, s.Token("user-0")), 403, "FORBIDDEN")
	}
}

func TestStatusChangesAndMergesInTheAPI(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	storeHistory(s)
	token, route := s.AdminToken(), groupRoute(t, s, "new bug")
	change := func(method, route string, body any) api.GroupDetail {
		return decoded[api.GroupDetail](t, s.Do(method, route, token, body))
	}

	resolved := change(http.MethodPatch, route, object{"resolvedIn": " 1.2.0 ", "note": "ask marta@example.com"})
	if resolved.Status != grouping.Resolved || *resolved.ResolvedIn != "1.2.0" {
		t.Errorf("got %+v", resolved)
	}
	wantProblem(t, s.Do(http.MethodPatch, route, token, object{"status": "ignored", "ifRevision": resolved.Revision - 1}), 409, "CONFLICT")
	// A client may send the whole group back, with its status changed.
	resolved.Status = grouping.Open
	if reopened := change(http.MethodPatch, route, resolved); reopened.Status != grouping.Open || reopened.ResolvedIn != nil {
		t.Errorf("got %+v", reopened)
	}
	history := decoded[query.Page[grouping.HistoryEntry]](t, s.Get(route+"/history", token)).Items
	if len(history) != 2 || *history[1].UserID != "admin" || *history[1].Note != "ask marta@example.com" {
		t.Errorf("the history: %+v", history)
	}

	gone, ofDesk := change(http.MethodGet, groupRoute(t, s, "long gone"), nil), change(http.MethodGet, groupRoute(t, s, "signed out"), nil)
	for _, body := range []any{"", "{}", `{"groupIds":["1"]}`, object{"groupIds": []int64{ofDesk.ID}}} {
		wantProblem(t, s.Do(http.MethodPost, route+"/merge", token, body), 400, "VALIDATION")
	}
	wantProblem(t, s.Do(http.MethodPost, route+"/merge", token, `{"groupIds":[999]}`), 404, "NOT_FOUND")
	for _, method := range []string{http.MethodPost, http.MethodDelete} {
		wantProblem(t, s.Do(method, route+"/merge", s.Token("ada"), object{"groupIds": []int64{gone.ID}}), 403, "FORBIDDEN")
	}
	if merged := change(http.MethodPost, route+"/merge", object{"groupIds": []int64{gone.ID}}); merged.Count != 9 || merged.Merged[0].ID != gone.ID {
		t.Errorf("after the merge: %+v", merged)
	}
	if undone := change(http.MethodDelete, route+"/merge", nil); undone.Count != 7 || len(undone.Merged) != 0 {
		t.Errorf("after its undoing: %+v", undone)
	}
}
