package app_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/clienterrors/clienterrors/internal/api"
	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/query"
	"github.com/clienterrors/clienterrors/internal/sessions"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

// startSessions sends sessions of the shop from 20 users. The first of them crash with message.
func startSessions(t *testing.T, s *apptest.Service, version string, started, crashed int, message string) {
	t.Helper()
	for i := range started {
		user, body := fmt.Sprint("user-", i%20), object{"app": "shop", "environment": "production", "appVersion": version, "started": true}
		if answer := s.Do(http.MethodPost, "/session", s.Token(user), body); answer.JSON["counted"] != true {
			t.Fatalf("a session got %s", answer)
		}
		if i < crashed {
			body["scope"], body["message"], body["firstCrash"], body["reportId"] = "test", message, true, uuid.New()
			s.Report(user, body)
		}
	}
}

func releaseOf(t *testing.T, s *apptest.Service, version, filter string) (found figures.Release) {
	t.Helper()
	for _, r := range decoded[query.Page[figures.Release]](t, s.Get("/releases?appVersion="+version+filter, s.AdminToken())).Items {
		found = r
	}
	return found
}

func awaitSessions(t *testing.T, s *apptest.Service, version string, want int64) figures.Release {
	t.Helper()
	apptest.Eventually(t, "the sessions of "+version, func() bool { return releaseOf(t, s, version, "").Sessions >= want })
	return releaseOf(t, s, version, "")
}

func sentryItem(kind, version, members string) string {
	return "{}\n" + `{"type":"` + kind + `"}` + "\n" + `{"attrs":{"release":"` + version + `","environment":"production"},` + members + "}\n"
}

func TestAWorseReleaseReachesTheAPIThePageAndPrometheus(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	startSessions(t, s, "1.0.0", 300, 3, "old bug")
	startSessions(t, s, "1.1.0", 200, 40, "new bug")
	for _, junk := range []string{"1.0.5", "1.2.0"} {
		body := object{"app": "shop", "environment": "production", "appVersion": junk, "started": true, "scope": "test", "message": "junk"}
		s.Do(http.MethodPost, "/session", s.Token("mallory"), body)
		s.Report("mallory", body)
	}
	awaitSessions(t, s, "1.2.0", 1)
	s.Settle()

	const sentence = "1.1.0 is worse than 1.0.0: 40 of 200 sessions crashed (20.00%), against 3 of 300 (1.00%). Fisher's exact test gives p < 0.0001."
	r := releaseOf(t, s, "1.1.0", "&app=shop&environment=production")
	if r.Verdict != sessions.Worse || r.Text != sentence || r.Sessions != 200 || *r.CrashFreeRate != 0.8 || r.NewGroups != 1 {
		t.Errorf("got %+v", r)
	}
	if share := r.SessionShare.Shares[len(r.SessionShare.Shares)-1]; share != nil && (*share <= 0 || *share > 1) {
		t.Errorf("its latest share is %v", *share)
	}
	if r := releaseOf(t, s, "1.1.0", "&environment=staging"); r.AppVersion != "" {
		t.Errorf("in staging: %+v", r)
	}
	visit(t, s, "/console/releases").sees("80.00%", "1.1.0 is worse than 1.0.0")
	for i := range 8 {
		s.Report("mallory", object{"app": "shop", "appVersion": fmt.Sprint("1.3.", i), "scope": "test", "message": "junk"})
	}
	s.Settle()
	visit(t, s, "/console/releases?limit=6").sees("1.1.0 is worse than 1.0.0", "1 more version")
	visit(t, s, "/console").click("New in this release 1.1.0").sees("1 group", "new bug")
	apptest.Eventually(t, "the verdict's metric", func() bool {
		return strings.Contains(s.Get(s.Ops+"/metrics", "").Body, `clienterrors_release_verdict{app="shop",verdict="worse",version="1.1.0"} 1`)
	})

	s.Do(http.MethodPatch, groupRoute(t, s, "new bug"), s.AdminToken(), `{"status":"ignored"}`)
	if r := releaseOf(t, s, "1.1.0", ""); r.Verdict == sessions.Worse || *r.CrashFreeRate != 1 {
		t.Errorf("with the bug ignored: %+v", r)
	}
	apptest.Eventually(t, "the page to be told", func() bool {
		return s.Post(uuid.NewString(), object{
			"app": "shop", "environment": "production", "appVersion": "1.1.0", "scope": "test", "message": "new bug", "firstCrash": true,
		}).Header.Get("Clienterrors-Ignored") == "true"
	})
}

func TestACrashCountsOnceAcrossReplicas(t *testing.T) {
	t.Parallel()
	first := apptest.Start(t)
	second := apptest.StartOn(t, first.DatabaseURL)
	startSessions(t, first, "1.0.0", 4, 0, "")
	first.Do(http.MethodPost, "/sentry", first.Token("ada"), sentryItem("session", "1.0.0", `"sid":"a","init":true,"status":"ok"`))
	report := object{"app": "shop", "appVersion": "1.0.0", "scope": "test", "message": "it broke", "firstCrash": true, "reportId": uuid.New()}
	for _, s := range []*apptest.Service{first, first, second} {
		s.Report("ada", report)
		s.Do(http.MethodPost, "/sentry", s.Token("ada"), sentryItem("session", "1.0.0", `"sid":"a","status":"exited","errors":2`))
	}
	first.Settle()
	first.Stop() // stopping saves what is waiting
	second.Stop()
	// Sentry's session named no app, and counts for the one that has reported its version.
	if r := releaseOf(t, apptest.StartOn(t, first.DatabaseURL), "1.0.0", "&app=shop"); r.Sessions != 5 || *r.CrashFreeRate != 0.6 {
		t.Errorf("want 2 of 5 crashed, got %+v", r)
	}
}

func TestThinningLeavesTheCrashesOfAnIgnoredGroupOut(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, "--max-reports", "100")
	report := object{"app": "shop", "environment": "production", "appVersion": "1.0.0", "scope": "test", "message": "Not saved: Failed to fetch"}
	s.Report("ada", report)
	// Safari's wording is the same bug with another signature, which only the oldest reports have.
	startSessions(t, s, "1.0.0", 10, 5, "Not saved: Load failed")
	awaitSessions(t, s, "1.0.0", 10)
	apptest.Eventually(t, "the crashes", func() bool { return *releaseOf(t, s, "1.0.0", "").CrashFreeRate == 0.5 })
	for i := range 150 {
		s.Report(fmt.Sprint("user-", i), report)
	}
	apptest.Eventually(t, "thinning", func() bool {
		return testkit.SQL(t, s.DatabaseURL, `SELECT count(*) FROM assistant_client_error`)[0][0] == "100"
	})
	s.Do(http.MethodPatch, groupRoute(t, s, "saved"), s.AdminToken(), `{"status":"ignored"}`)
	if r := releaseOf(t, s, "1.0.0", ""); *r.CrashFreeRate != 1 {
		t.Errorf("the crash-free rate is %v", *r.CrashFreeRate)
	}
}

func TestOneCallerCannotInflateSessions(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, "--per-user-per-minute", "1")
	for i := range 200 {
		s.Do(http.MethodPost, "/session", s.Token("ada"), object{"appVersion": "1", "started": true})
		s.Do(http.MethodPost, "/session", s.Token("bob"), object{"appVersion": fmt.Sprint("junk-", i), "started": true})
	}
	if answer := s.Do(http.MethodPost, "/sentry", "", sentryItem("session", "signed-out", `"init":true`)); answer.Status != http.StatusOK {
		t.Errorf("a signed-out session got %s", answer)
	}
	s.Do(http.MethodPost, "/sentry", s.Token("eve"), sentryItem("sessions", "2", `"aggregates":[{"exited":9e8,"crashed":5e7,"errored":5e7}]`))
	s.Report("ada", minimal) // her one token is still there

	if r := awaitSessions(t, s, "2", 1); r.Sessions != 60 || *r.CrashFreeRate != 0.9 || r.Count != 0 {
		t.Errorf("want the aggregate scaled down, got %+v", r)
	}
	all := decoded[query.Page[figures.Release]](t, s.Get("/releases", s.AdminToken())).Items
	if r := releaseOf(t, s, "1", ""); r.Sessions != 60 || len(all) != 12 || s.Metric(`clienterrors_reports_total{outcome="unauthenticated"}`) != 0 {
		t.Errorf("got %d sessions, and %d releases", r.Sessions, len(all))
	}
}

func TestWithoutSessionsEqualSpansAreCompared(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	// Each app's first release had 20 reports an hour for three days, until two hours ago.
	insert := func(app, version, message string, reports, users int, fromHoursAgo, hours float64) {
		s.Exec(`INSERT INTO assistant_client_error (app, app_version, scope, message, user_id, create_date)
			SELECT $1, $2, 'test', $3::text, $3::text || i % $5, now() - ($6::float8 - $7::float8 * i / $4::int) * interval '1 hour'
			FROM generate_series(0, $4::int - 1) i`, app, version, message, reports, users, fromHoursAgo, hours)
	}
	for app, reports := range map[string]int{"worse": 400, "same": 40, "better": 4, "flooded": 40} {
		insert(app, "1.0", "bug", 1440, 50, 74, 72)
		insert(app, "1.1", "bug", reports, 50, 2, 2)
	}
	insert("flooded", "1.1", "flood", 400, 1, 2, 2)
	s.Settle()
	for app, want := range map[string]sessions.Verdict{"worse": sessions.Worse, "same": sessions.Same, "better": sessions.Better, "flooded": sessions.Same} {
		if r := releaseOf(t, s, "1.1", "&app="+app); r.Verdict != want || r.CrashFreeRate != nil {
			t.Errorf("%s: %s", app, r.Text)
		}
	}
}

func TestAReportByItsCallerLosesOnlyAnothersBreadcrumbs(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	for _, owner := range []string{"ada", "bob"} {
		s.Report("bob", object{
			"owner": markOf(t, s, s.Token(owner)), "byCaller": true, "scope": owner, "message": "it broke",
			"breadcrumbs": []object{{"type": "custom", "text": "a step"}},
		})
	}
	if s.Count("user_id = 'bob' AND (breadcrumbs IS NULL) = (scope = 'ada')") != 2 {
		t.Error("want both under bob, and breadcrumbs only with his own mark")
	}
}

func TestNewGroupsAreRankedByPeopleWithinTheEnvironment(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, "--allow-anonymous", "--trusted-proxies", "127.0.0.1")
	crash := func(environment, version, message string) object {
		return object{"environment": environment, "appVersion": version, "scope": "test", "message": message, "firstCrash": true, "started": true}
	}
	for _, user := range []string{"ada", "bob"} {
		s.Report(user, crash("staging", "1.0.0", "the real bug"))
		s.Report(user, crash("staging", "2.0.0", "a later bug"))
	}
	for i := range 8 {
		for _, route := range []string{"/session", ""} {
			s.Do(http.MethodPost, route, "", crash("production", "1.1.0", "the real bug"), "X-Forwarded-For", fmt.Sprint("192.0.2.", i))
		}
		s.Report("mallory", crash("production", "1.1.0", "made up"))
		s.Report("mallory", crash("production", "1.1.0", "made up"))
	}
	awaitSessions(t, s, "1.1.0", 8)
	s.Settle()

	visit(t, s, "/console?environment=production").click("New in this release 1.1.0").sees("2 groups")
	ranked := decoded[api.GroupPage](t, s.Get("/groups?environment=production&newIn=1.1.0&sort=reach", s.AdminToken())).Items
	if len(ranked) != 2 || !strings.Contains(ranked[0].Title, "the real bug") {
		t.Errorf("got %+v", ranked)
	}
	group := groupRoute(t, s, "the real bug")
	for environment, want := range map[string]string{"": "1.0.0", "production": "1.1.0"} {
		filter := "environment=" + environment
		visit(t, s, "/console"+group+"?"+filter).sees("introduced in " + want)
		text := s.Get(group+"/markdown?"+filter, s.AdminToken()).Body
		if !regexp.MustCompile(`Introduced in\W+`+want).MatchString(text) || releaseOf(t, s, want, "&"+filter).NewGroups == 0 {
			t.Errorf("in %q, want %s: %s", environment, want, text)
		}
	}
}
