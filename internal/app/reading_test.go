package app_test

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/internal/apptest"
)

func TestAUserReadsOnlyTheirOwnReports(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, "--admins", "root, carol")
	s.Report("ada", minimal)
	s.Report("bob", minimal)
	for query, want := range map[[2]string]int{
		{"ada", ""}: 1, {"ada", "?userId=ada"}: 1, {"ada", "?userId=bob"}: 0, {"eve", ""}: 0,
		{"carol", ""}: 2, {"carol", "?userId=bob"}: 1,
	} {
		if answer := s.Get(query[1], s.Token(query[0])); len(answer.JSON["items"].([]any)) != want {
			t.Errorf("%v: got %s, want %d items", query, answer, want)
		}
	}
	for _, user := range []string{"ada", "carol"} {
		if answer := s.Get("/1", s.Token(user)); answer.JSON["userId"] != "ada" {
			t.Errorf("%s got %s", user, answer)
		}
	}
	for _, id := range []string{"/2", "/3", "/0", "/x", "/99999999999999999999"} {
		wantProblem(t, s.Get(id, s.Token("ada")), 404, "NOT_FOUND")
	}
}

func TestPagesCoverEveryRowOnceWhileMoreArrive(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	s.Exec(`INSERT INTO assistant_client_error (user_id, scope, message, create_date)
		SELECT 'ada', 's', n::text, now() - (3 - n / 10) * interval '1 hour' FROM generate_series(1, 28) n`)
	var got, want []any
	for cursor := any(""); cursor != nil; {
		page := s.Get(fmt.Sprint("?limit=7&cursor=", cursor), s.Token("ada")).JSON
		for _, item := range page["items"].([]any) {
			got = append(got, item.(object)["message"])
		}
		cursor = page["nextCursor"]
		s.Report("ada", minimal)
	}
	for n := 28; n > 0; n-- {
		want = append(want, fmt.Sprint(n))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestFilters(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	s.Report("ada", minimal)
	s.Report("ada", object{
		"scope": "cart", "message": "Échec: 100% of O'Neill's_cart", "route": "/cart", "appVersion": "1.2.0",
		"errorName": "RangeError", "requestId": "req-7", "app": "shop", "environment": "staging", "errorCode": 502,
		"tags": object{"plan": "pro", "a:b": "c:d"},
	})
	s.Exec(`UPDATE assistant_client_error SET create_date = '2024-05-01T12:00:00Z' WHERE scope = 'cart'`)
	for query, want := range map[string]int{
		"scope=cart": 1, "route=/cart": 1, "appVersion=1.2.0": 1, "errorName=RangeError": 1, "requestId=req-7": 1,
		"scope=cart&route=/other": 0, "q=o'neill": 1, "q=%25": 1, "q=_": 1, "q=%5C": 0, "q=nothing": 0,
		"q=" + url.QueryEscape("échec"): 1,
		"until=2024-05-02":              1, "since=2024-05-01T12:00:00Z": 2, "until=2024-05-01T14:00:00+02:00": 0,
		"app=shop": 1, "app=shop&environment=production": 0, "environment=staging": 1, "errorCode=502": 1,
		"tag=plan:pro": 1, "tag=plan:free": 0, "tag=plan:pro&tag=a%5C:b:c:d": 1, "tag=plan:pro&tag=other:x": 0,
		"q=cart+100": 1, "q=%22cart+100%22": 0, "q=rangeerror:+100": 1, "q=req-7": 1, "q=ada": 2, "q=plan:pro": 1,
		"q=https://shop.test/cart%3Fstep=2": 1, "q=req-7&app=other": 0,
		"limit=100000": 2, "scope=&cursor=": 2,
	} {
		if got := len(s.Reports(query)); got != want {
			t.Errorf("%s: %d reports, want %d", query, got, want)
		}
	}
	for _, query := range []string{"limit=0", "limit=x", "since=yesterday", "cursor=x", "q=%00", "q=" + strings.Repeat("x", 10_000)} {
		wantProblem(t, s.Get("?"+query, s.Token("ada")), 400, "VALIDATION")
	}
}

func TestARowThatTheAppInsertedIsScrubbedWhereverItIsShown(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	s.Exec(`INSERT INTO assistant_client_error (user_id, scope, message, stack, route, browser, tags, breadcrumbs)
		VALUES ('ada', 'server', 'No card for ' || $1, $1 || E'\n    at pay (https://app.test/a.js?user=' || $1 || ':1:1)', '/users/' || $1, $1,
			jsonb_build_object('mail', $1::text), json_build_array(json_build_object('type', 'custom', 'text', $1::text)))`, "marta@example.com")
	report, group := pagesOf(s, "")
	inAPI := func(page string) string { return strings.TrimPrefix(strings.TrimPrefix(page, "/console"), "/reports") }
	for _, target := range []string{
		"", inAPI(report), "/groups", inAPI(group), inAPI(group) + "/markdown", "/console", "/console?q=ada", "/console/reports", report, group,
	} {
		if answer := s.Get(target, s.AdminToken()); !strings.Contains(answer.Body, "No card for [email]") || strings.Contains(answer.Body, "marta") {
			t.Errorf("%s: got %s", target, answer)
		}
	}
}
