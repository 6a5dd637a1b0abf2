package app_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/clienterrors/clienterrors/internal/admin"
	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/grouping"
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
	s := apptest.Start(t)
	token := s.AdminToken()
	for _, r := range [][3]string{
		{"ada", "cart is lost", "1"}, {"ada", "cart is lost", "1"}, {"ada", "cart is lost", "1"},
		{"ada", "search hangs", "1"}, {"bob", "search hangs", "2"}, {"bob", "upload stalls", "2"},
	} {
		s.Report(r[0], object{"scope": "test", "message": r[1], "appVersion": r[2]})
	}
	s.Settle()
	list := func(query string) admin.GroupPage { return decoded[admin.GroupPage](t, s.Get("/groups?"+query, token)) }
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

	group := decoded[admin.GroupDetail](t, s.Do(http.MethodPatch, route+"?period=7d", token, `{"status":"ignored","title":"unchanged"}`))
	if trend := group.Trend; group.Status != "ignored" || group.Users != 2 || trend.StepHours != 6 || len(trend.Counts) != 28 || trend.Counts[27] != 2 ||
		!slices.Equal(group.Breakdown.Versions, []grouping.Share{{Value: "1", Count: 1}, {Value: "2", Count: 1}}) {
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
	for _, body := range []string{"", "{}", "[]", `{"status":"closed"}`, `{"status":1}`} {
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
