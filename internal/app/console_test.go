package app_test

import (
	"fmt"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/query"
)

const formType = "application/x-www-form-urlencoded"

// wantPage checks that the answer is a confined page with that status, holding the texts.
func wantPage(t *testing.T, answer apptest.Answer, status int, texts ...string) {
	t.Helper()
	if answer.Status != status || !strings.HasPrefix(answer.Header.Get("Content-Type"), "text/html") ||
		!strings.HasPrefix(answer.Header.Get("Content-Security-Policy"), "default-src 'none'") ||
		answer.Header.Get("Cache-Control") != "no-store" || !strings.HasSuffix(answer.Body, "</html>\n") {
		t.Fatalf("%s: got %v %s, want a page with status %d", answer.Request.URL, answer.Header, answer, status)
	}
	for _, text := range texts {
		if !strings.Contains(html.UnescapeString(answer.Body), text) {
			t.Errorf("%s lacks %q", answer.Request.URL, text)
		}
	}
}

func wantNone(t *testing.T, where, body string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if strings.Contains(body, text) {
			t.Errorf("%s holds %q", where, text)
		}
	}
}

// pagesOf returns the console's pages of the report that matches a query, and of its group.
func pagesOf(s *apptest.Service, query string) (report, group string) {
	s.Settle()
	found := s.Reports(query)[0]
	return fmt.Sprint("/console/reports/", found["id"]), fmt.Sprint("/console/groups/", found["groupId"])
}

func TestConsoleShowsEachViewerTheirOwn(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, "--admins", "root")
	wantPage(t, s.Get("/console", s.AdminToken()), 200, "No reports yet", "<script data-app-version", "'/qqq/v1/assistant/client-errors/sdk.js'")

	const stack = "Error\n    at f (https://app.test/a.js:1:1)\n    at g (https://app.test/b.js:1:1)"
	if answer := s.Do(http.MethodPut, "/sourcemaps?appVersion=1&file=a.js", s.AdminToken(),
		`{"version":3,"sources":["src/cart.js"],"sourcesContent":["privateSource()"],"names":[],"mappings":"AAAA"}`); answer.Status != 200 {
		t.Fatal(answer)
	}
	s.Report("ada", object{"scope": "test", "message": "cart of ada", "stack": stack, "appVersion": "1"})
	s.Report("bob", object{"scope": "test", "message": "search of bob"})
	adas, group := pagesOf(s, "userId=ada")
	bobs, _ := pagesOf(s, "userId=bob")

	for _, page := range []string{"/console", "/console/reports", "/console/help", adas, group} {
		wantPage(t, s.Get(page, ""), 401, "clienterrors console")
		wantPage(t, s.Get(page, "forged"), 401)
	}
	ada := s.Token("ada")
	for _, page := range []string{"/console", "/console/reports", "/console/reports?q=of", adas} {
		answer := s.Get(page, ada)
		wantPage(t, answer, 200, "cart of ada")
		wantNone(t, page, answer.Body, "bob", "privateSource", "/console/groups/", "last hour")
	}
	wantPage(t, s.Get(adas, ada), 200, "src/cart.js:1:1")
	wantPage(t, s.Get("/console/reports?userId=bob", ada), 200, "No report matches")
	wantPage(t, s.Get(bobs, ada), 404)
	wantPage(t, s.Get(group, ada), 403)
	wantPage(t, s.Do(http.MethodPost, group, ada, "status=ignored", "Content-Type", formType), 403)
	for _, page := range []string{"/console/releases", group + "/users"} {
		wantPage(t, s.Get(page, ada), 403)
	}
	wantPage(t, s.Get("/console/reports?q=bob", ada), 200, "No report matches")
	wantPage(t, s.Get("/console", s.Token("eve")), 200, "No reports yet")
	for _, page := range []string{"/console", "/console/help"} {
		wantNone(t, page, s.Get(page, s.Token("eve")).Body, "sdk.js", "sourcemaps upload", "test report")
	}

	asRoot := func(page string) apptest.Answer {
		return s.Do(http.MethodGet, page, "", nil, "Cookie", "sessionId="+s.Token("root"))
	}
	wantPage(t, asRoot("/console"), 200, "cart of ada", "search of bob", "DEGRADED at 20")
	wantPage(t, asRoot(group), 200, "privateSource()", `<p class="aside">No source map for <code>b.js</code> in version <code>1</code>`)
	wantPage(t, asRoot("/console?q=CART"), 200, "1 group<", "cart of ada")
	wantPage(t, asRoot("/console?status=resolved"), 200, "No resolved groups")
	wantPage(t, asRoot("/console?period=1y"), 400, "period")
	for _, page := range []string{"/console/groups/999", "/console/reports/x", "/console/nothing", "/console/assets/nothing.css", "/console/assets/."} {
		wantPage(t, asRoot(page), 404)
	}
	if answer := s.Get(s.Origin+"/", ""); answer.Status != 302 || s.Origin+answer.Header.Get("Location") != s.URL+"/console" {
		t.Errorf("GET /: %d %v", answer.Status, answer.Header)
	}
}

func TestConsoleTakesNoChangeFromAnotherSite(t *testing.T) {
	t.Parallel()
	const friend = "https://app.test"
	s := apptest.Start(t, "--allowed-origins", friend)
	s.Report("ada", minimal)
	_, group := pagesOf(s, "")
	status := func() any { return s.Get(strings.TrimPrefix(group, "/console"), s.AdminToken()).JSON["status"] }

	for _, cookie := range []string{"sessionId=" + s.AdminToken(), signInBy(t, s, consoleLink(t, s, withSecret...))} {
		send := func(page, body string, headers ...string) apptest.Answer {
			return s.Do(http.MethodPost, page, "", body, append(headers, "Cookie", cookie, "Content-Type", formType)...)
		}
		for _, from := range [][]string{
			{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"}, {"Origin", "https://other.test"}, {"Origin", "null"}, {"Origin", friend},
		} {
			wantPage(t, send(group, "status=ignored", from...), 403)
			wantPage(t, send("/console/merge", "group=1&group=2", from...), 403)
			wantPage(t, send("/console/groups", "all=true&status=ignored", from...), 403)
			wantPage(t, send("/console/delete", "all=true&confirmed=true", from...), 403)
			wantPage(t, send(group+"/unmerge", "", from...), 403)
			wantPage(t, send("/console/test-report", minimal, from...), 403)
			wantPage(t, send("/console/sign-out", "", from...), 403)
		}
		read := s.Do(http.MethodGet, group+"?status=ignored", "", nil, "Cookie", cookie, "Origin", friend)
		if read.Header.Get("Access-Control-Allow-Origin") != "" || status() != "open" || s.Count("true") != 1 {
			t.Fatalf("another site could read or change: %v, %v", read.Header, status())
		}
		wantPage(t, send(group, "status=gone", "Origin", s.Origin), 400)
		for _, want := range []string{"resolved", "ignored", "open"} {
			if answer := send(group, "status="+want, "Origin", s.Origin); answer.Status != 303 || status() != want {
				t.Errorf("setting %s: %s", want, answer)
			}
		}
	}
}

func TestConsoleKeepsMarkupAsText(t *testing.T) {
	t.Parallel()
	const markup = `"'><zz on=x>{{.}}`
	s := apptest.Start(t)
	frames := markup + "\n    at " + markup + " (javascript:" + markup + ".js:1:1)\nCaused by: " + markup + "\n    at f (https://app.test/a.js:1:1)"
	s.Do(http.MethodPut, "/sourcemaps?file=a.js&appVersion="+url.QueryEscape(markup), s.AdminToken(),
		object{"version": 3, "sources": []string{markup}, "sourcesContent": []string{"source" + markup}, "names": []string{}, "mappings": "AAAA"})
	s.Exec(`INSERT INTO assistant_client_error (user_id, scope, message, error_name, request_id, route, part_type, render_type,
		app_version, browser, os, app, environment, error_code, stack, component_stack, tags, breadcrumbs)
		SELECT m, m, m, m, m, m, m, m, m, m, m, m, m, m, f, f, jsonb_build_object(m, m), json_build_array(json_build_object('type', 'click', 'text', m))
		FROM (SELECT $1::text m, $2::text f) v`, markup, frames)
	report, group := pagesOf(s, "")

	filters := url.Values{}
	for _, name := range []string{"q", "app", "environment", "appVersion", "userId", "scope", "errorName", "route", "requestId", markup} {
		filters.Set(name, markup)
	}
	for _, page := range []string{"/console", "/console/reports", "/console/releases", report, group, group + "/users"} {
		for _, params := range []string{"", "?" + filters.Encode()} {
			answer := s.Get(page+params, s.AdminToken())
			wantPage(t, answer, 200, markup)
			wantNone(t, page+params, answer.Body, "<zz", `"'>`, "ZgotmplZ", query.Unreadable)
			for _, link := range regexp.MustCompile(`(?:href|src|action)="([^"]*)`).FindAllStringSubmatch(answer.Body, -1) {
				if !regexp.MustCompile(`^(/qqq/|\?|#)`).MatchString(link[1]) {
					t.Errorf("%s links to %s", page, link[1])
				}
			}
		}
	}
	wantPage(t, s.Get(group, s.AdminToken()), 200, `data-line="1">source`)
	wantPage(t, s.Get("/console/help", s.Token(markup)), 200, markup)
	wantNone(t, "the log", s.Log.String(), "zz on")
}

func TestConsoleRepairsWhatItCannotShow(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	admin := s.AdminToken()
	s.Report("ada", object{"scope": "test", "message": "sound report", "appVersion": "9", "stack": "Error\n    at f (https://app.test/a.js:1:1)"})
	sound, soundGroup := pagesOf(s, "")
	s.Exec(`INSERT INTO assistant_client_error (user_id, scope, message, create_date, occurred_at) VALUES
		('odd', 'test', 'private words', now(), '-infinity'), ('odd', 'test', 'private words', now(), '20000-01-01'),
		('odd', 'test', 'private words', '20000-01-01', null), ('odd', 'test', 'private words', 'infinity', null)`)
	odd, oddGroup := pagesOf(s, "userId=odd")

	list := s.Get("/console/reports", admin)
	wantPage(t, list, 200, "sound report")
	if n := strings.Count(list.Body, query.Unreadable); n != 4 || len(s.Reports("")) != 5 {
		t.Errorf("%d rows were repaired, want 4 of 5", n)
	}
	wantPage(t, s.Get(odd, admin), 200, query.Unreadable)
	wantPage(t, s.Get(oddGroup, admin), 200, query.Unreadable, "Resolve")
	wantPage(t, s.Get("/console", admin), 200, "sound report")

	// With the maps out of reach, the frames go and the rest stays.
	s.Exec(`ALTER TABLE clienterrors_sourcemaps RENAME TO out_of_reach`)
	for _, page := range []string{sound, soundGroup} {
		wantPage(t, s.Get(page, admin), 200, query.Unreadable, "sound report", "at f (https://app.test/a.js:1:1)")
	}
	for _, line := range []string{"code=DISPLAY_FAILED part=report-row type=*", "code=DISPLAY_FAILED part=stack type=*pgconn.PgError"} {
		if !strings.Contains(s.Log.String(), line) {
			t.Errorf("the log lacks %q", line)
		}
	}
	wantNone(t, "the log", s.Log.String(), "private words", "sound report")
}
