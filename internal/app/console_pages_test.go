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
)

// A pageView is a page of the console as an admin sees it, with links and forms to follow.
type pageView struct {
	t    *testing.T
	s    *apptest.Service
	page apptest.Answer
}

var htmlTags = regexp.MustCompile(`(?s)<title>.*?</title>|<select.*?</select>|<[^>]*>`)

// textOf returns the words of some HTML, one space apart.
func textOf(markup string) string {
	return strings.Join(strings.Fields(html.UnescapeString(htmlTags.ReplaceAllString(markup, " "))), " ")
}

func visit(t *testing.T, s *apptest.Service, page string) *pageView {
	t.Helper()
	v := &pageView{t, s, s.Get(page, s.AdminToken())}
	wantPage(t, v.page, http.StatusOK)
	return v
}

func (v *pageView) sees(texts ...string) *pageView {
	v.t.Helper()
	for _, text := range texts {
		if !strings.Contains(textOf(v.page.Body), text) {
			v.t.Errorf("%s lacks %q:\n%s", v.page.Request.URL, text, textOf(v.page.Body))
		}
	}
	return v
}

func (v *pageView) misses(texts ...string) *pageView {
	v.t.Helper()
	wantNone(v.t, v.page.Request.URL.String(), textOf(v.page.Body), texts...)
	return v
}

func (v *pageView) resolve(link string) string {
	v.t.Helper()
	target, err := v.page.Request.URL.Parse(html.UnescapeString(link))
	apptest.Must(v.t, err)
	return target.String()
}

// click follows the last link whose text begins with text.
func (v *pageView) click(text string) *pageView {
	v.t.Helper()
	var target string
	for _, link := range regexp.MustCompile(`(?s)<a [^>]*href="([^"]*)"[^>]*>(.*?)</a>`).FindAllStringSubmatch(v.page.Body, -1) {
		if strings.HasPrefix(textOf(link[2]), text) {
			target = v.resolve(link[1])
		}
	}
	if target == "" {
		v.t.Fatalf("%s has no link %q:\n%s", v.page.Request.URL, text, textOf(v.page.Body))
	}
	return visit(v.t, v.s, target)
}

// submit sends the first form whose address holds part, with the page's revision and the given fields.
func (v *pageView) submit(part, fields string) *pageView {
	v.t.Helper()
	action := regexp.MustCompile(`action="([^"]*` + part + `[^"]*)"`).FindStringSubmatch(v.page.Body)
	if revision := regexp.MustCompile(`name="revision" value="(\d+)"`).FindStringSubmatch(v.page.Body); revision != nil {
		fields += "&revision=" + revision[1]
	}
	answer := v.s.Do(http.MethodPost, v.resolve(action[1]), v.s.AdminToken(), fields, "Content-Type", formType)
	if answer.Status != http.StatusSeeOther {
		return &pageView{v.t, v.s, answer}
	}
	return visit(v.t, v.s, v.resolve(answer.Header.Get("Location")))
}

func TestTheConsolesFiguresObeyItsFilters(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	storeHistory(s)
	visit(t, s, "/console").sees("Reports 9 Users 3", "3 groups", "1 report 41 in all", "3 reports anonymous").misses("long gone", "0 users")
	visit(t, s, "/console?period=all").sees("Reports 53 Users 8", "4 groups", "long gone")
	visit(t, s, "/console?period=7d&environment=staging").sees("Reports 2 Users 1", "1 group", "2 reports 7 in all").misses("DEGRADED at")
	visit(t, s, "/console?appVersion=1.0.0").sees("Reports 0").click("2 groups at other times").sees("Reports 42")
	visit(t, s, "/console").click("New in shop 1.1.0").sees("1 group", "new bug").misses("old giant", "signed out")

	releases := visit(t, s, "/console/releases?app=shop").sees("8 reports 3 users")
	releases.click("2 new").sees("2 groups", "long gone").misses("new bug")

	// An alert's link names no time, and still shows a bug that has gone quiet.
	visit(t, s, "/console"+groupRoute(t, s, "long gone")).sees("Reports 2", "all time")
	visit(t, s, "/console"+groupRoute(t, s, "signed out")+"/users").sees("Nobody was signed in · 3 anonymous reports")
}

func TestFiltersLastThroughEveryStep(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	storeHistory(s)
	const filters = "app=shop&environment=staging&period=7d&q=bug&sort=users&status=all"
	group := visit(t, s, "/console?"+filters).click("new bug").sees("Reports 2 7 in all", "staging 100%").misses("production")
	for step, v := range map[string]*pageView{
		"the group": group, "Resolve": group.submit("/groups/", "status=resolved"), "the breadcrumb": group.click("Groups"),
		"its users": group.click("1 user").sees("user-0 2 reports"), "a report and back": group.click("Report ").click("Open its group"),
	} {
		if got := v.page.Request.URL.RawQuery; got != filters {
			t.Errorf("after %s the filters are %s", step, got)
		}
	}
	if rows := strings.Count(group.click("All reports of this group").page.Body, `class="title`); rows != 2 {
		t.Errorf("the group's figure is 2, and its list has %d reports", rows)
	}
}

func TestOneAppAndOneEnvironmentNeedNoControl(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	s.Report("ada", object{"scope": "test", "message": "before the app had a name"})
	s.Report("ada", object{"scope": "test", "message": "after", "app": "shop", "environment": "production", "appVersion": "1.0.0"})
	_, group := pagesOf(s, "")
	for _, page := range []string{"/console", "/console/releases", "/console/reports", group} {
		wantNone(t, page, visit(t, s, page).page.Body, `name="app"`, `name="environment"`)
	}
	visit(t, s, "/console").click("New in this release").sees("1 group", "after")

	s.Report("bob", object{"scope": "test", "message": "other", "app": "desk", "environment": "staging"})
	s.Settle()
	wantPage(t, s.Get("/console", s.AdminToken()), 200, `name="app"`, `name="environment"`)
	wantNone(t, "a user's page", s.Get("/console", s.Token("ada")).Body, "desk", "staging")
}

func TestAStalePageErasesNoRegression(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	report := func(version string) *pageView {
		s.Report("ada", object{"scope": "test", "message": "cart is lost", "appVersion": version})
		_, group := pagesOf(s, "")
		return visit(t, s, group)
	}
	stale := report("1.0.0")
	for range 2 {
		stale.submit("/groups/", "status=resolved&resolvedIn=1.1.0&note=Fixed+by+a+null+check").sees("resolved in 1.1.0 Fixed by a null check just now · admin")
	}
	if entries := strings.Count(report("1.1.0").sees("Regressed in 1.1.0", "Came back in 1.1.0").page.Body, "null check"); entries != 1 {
		t.Errorf("a double click left %d entries in the history", entries)
	}

	refused := stale.submit("/groups/", "status=resolved&note=My+words").sees("Nothing was changed", "Regressed in 1.1.0", "My words")
	wantPage(t, refused.page, http.StatusConflict)
	refused.submit("/groups/", "status=ignored").sees("ignored just now").misses("Nothing was changed")
}

func TestDegradedNamesAResolvedGroupThatIsStillHit(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, "--warn-per-hour=3")
	for range 3 {
		s.Report("ada", object{"scope": "test", "message": "cart is lost"})
	}
	_, group := pagesOf(s, "")
	visit(t, s, group).submit("/groups/", "status=resolved")
	apptest.Eventually(t, "DEGRADED", func() bool { return s.Get(s.Ops+"/health", "").JSON["status"] == "DEGRADED" })
	visit(t, s, "/console").sees("3 cart is lost resolved", "No open groups", "1 group under resolved")
}

func TestTheSearchBoxTakesWhatPeoplePaste(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	for _, caller := range []string{"renderCart", "renderWishlist"} {
		s.Report("user-of-"+caller, object{
			"scope": "test", "errorName": "TypeError", "message": "Cannot read properties of undefined (reading 'price')",
			"stack":     fmt.Sprintf("TypeError\n    at formatPrice (https://app.test/a.js:1:1)\n    at %s (https://app.test/%[1]s.js:9:9)", caller),
			"requestId": "req-" + caller + "-7", "route": "/pages/" + caller, "tags": object{"view": caller},
		})
	}
	s.Settle()
	search := func(text string) *pageView { return visit(t, s, "/console?q="+url.QueryEscape(text)) }
	for _, text := range []string{"typeerror", "price undefined", "Uncaught TypeError: Cannot read properties of undefined (reading 'price')"} {
		search(text).sees("2 groups", "via renderCart", "via renderWishlist")
	}
	for _, text := range []string{"rendercart", "req-renderCart-7", "user-of-renderCart", "https://app.test/pages/renderCart?from=mail", "view:renderCart"} {
		search(text).sees("1 group", "via renderCart").misses("renderWishlist")
	}
	search("req-renderCart-7").sees("Reports that match")

	search("renderCart").click("TypeError").submit("/groups/", "status=resolved")
	search("renderCart").sees("No open groups match").click("1 group under resolved").sees("1 group", "via renderCart")
	wantPage(t, s.Get("/console?q="+strings.Repeat("x", 10_000), s.AdminToken()), 400, "at most 1000 characters")
}

func TestAGroupShowsItsBestReportAndStepsThroughTheOthers(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	s.Do(http.MethodPut, "/sourcemaps?appVersion=1&file=a.js", s.AdminToken(),
		`{"version":3,"sources":["src/cart.js"],"sourcesContent":["theCrashingLine()"],"names":[],"mappings":"AAAA"}`)
	const stack, crash = "Error\n    at f (https://app.test/a.js:1:1)", 1_700_000_000_000
	s.Report("ada", object{
		"scope": "test", "message": "lost", "fingerprint": "one", "appVersion": "1", "stack": stack, "occurredAt": crash, "tags": object{"plan": "pro"},
		"breadcrumbs": []object{{"at": crash - 3000, "type": "click", "text": "button#pay"}, {"at": crash - 20, "type": "request", "text": "POST /pay 502"}},
	})
	s.Report("bob", object{"scope": "test", "message": "lost", "fingerprint": "one", "appVersion": "2", "stack": stack})
	s.Report("eve", object{"scope": "test", "message": "lost", "fingerprint": "one", "appVersion": "2"})
	_, page := pagesOf(s, "")

	group := visit(t, s, page).sees("theCrashingLine()", "-3 s click button#pay -20 ms request POST /pay 502 0 s crash lost", "> 1 | theCrashingLine()")
	unmapped := group.click("Newer").sees("No source map for a.js in version 2", "sourcemaps upload")
	unmapped.click("Newer").sees("This report has no stack").click("Older").click("Older").sees("theCrashingLine()")
	group.click("plan pro").sees("tag plan:pro", "ada").misses("bob")
	visit(t, s, "/console/releases").sees("2 Source maps missing", "a.js clienterrors sourcemaps upload", "1 Has source maps")
	group.click("Report ").sees("User ada").misses("Part type", "Request id", "Turn")
}

func TestMergingInTheConsole(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	for _, message := range []string{"cart is lost", "basket has gone"} {
		s.Report("ada", object{"scope": "test", "message": message})
	}
	s.Settle()
	list, reports := visit(t, s, "/console").sees("2 groups"), s.Reports("")
	first := fmt.Sprint("group=", reports[0]["groupId"])
	wantPage(t, list.submit("/merge", first).page, 400, "two or more")
	merged := list.submit("/merge", fmt.Sprint(first, "&group=", reports[1]["groupId"])).sees("Reports 2", "Merged into this group")
	merged.click("Groups").sees("1 group")
	merged.submit("/unmerge", "").sees("Reports 1", "Merge undone").click("Groups").sees("2 groups")
}

func TestAGroupSaysWhyItIsOneAndWhyItIsNoise(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	s.Report("ada", object{"scope": "test", "message": "ResizeObserver loop completed with undelivered notifications."})
	_, page := pagesOf(s, "")
	groupedBy := s.Get(strings.TrimPrefix(page, "/console"), s.AdminToken()).JSON["groupedBy"].(string)
	visit(t, s, page).sees("have in common "+groupedBy, "as noise, by the rule notice", "reopen the group")
	visit(t, s, "/console?status=ignored").sees("Noise: notice")
}

func TestAFrameLinksToTheRepository(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, "--source-url", "https://git.example/shop/blob/{version}/{path}#L{line}")
	s.Do(http.MethodPut, "/sourcemaps?appVersion=1&file=a.js", s.AdminToken(),
		`{"version":3,"sources":["src/cart.js"],"sourcesContent":["return total"],"names":[],"mappings":"AAAA"}`)
	s.Report("ada", object{"scope": "test", "message": "lost", "appVersion": "1", "stack": "Error\n    at f (https://app.test/a.js:1:1)"})
	report, group := pagesOf(s, "")
	for _, page := range []string{report, group} {
		wantPage(t, visit(t, s, page).page, 200, `href="https://git.example/shop/blob/1/src/cart.js#L1"`, `<i class="keyword">return</i>`)
	}
}

func TestAGroupIsBrokenDownByTagsAndNamesOneThatStandsOut(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	for i := range 20 {
		s.Report(fmt.Sprint("user-", i), object{"scope": "test", "message": "till is shut", "tags": object{"plan": "free"}})
		s.Report(fmt.Sprint("user-", i), object{"scope": "test", "message": "cart is lost", "tags": object{"plan": "pro", "half": fmt.Sprint(i%2 == 0)}})
	}
	_, page := pagesOf(s, "")
	group := visit(t, s, page).sees("plan pro 100% here, 0% in other groups", "true 50%")
	if rows := strings.Count(group.click("true").page.Body, `class="title`); rows != 10 {
		t.Errorf("half of 20 reports are listed as %d", rows)
	}
}
