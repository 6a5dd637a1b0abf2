package app_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/internal/apptest"
)

func TestNothingIsStoredOrReadWithoutSignIn(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	s.Report("ada", minimal)
	for _, token := range []string{"", "nonsense", s.Token("ada") + "x"} {
		wantProblem(t, s.Do(http.MethodPost, "", token, minimal), 401, "UNAUTHENTICATED")
		wantProblem(t, s.Do(http.MethodPost, "", token, "not even JSON"), 401, "UNAUTHENTICATED")
		wantProblem(t, s.Get("", token), 401, "UNAUTHENTICATED")
		wantProblem(t, s.Get("/1", token), 401, "UNAUTHENTICATED")
	}
	if n, refused := s.Count("true"), s.Metric(`clienterrors_reports_total{outcome="unauthenticated"}`); n != 1 || refused != 6 {
		t.Errorf("%d rows and %v refusals, want 1 and 6", n, refused)
	}
}

func TestAnonymousCallersReportButReadNothing(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, "--allow-anonymous")
	for _, cookie := range []string{"", "sessionId=lapsed"} {
		if answer := s.Do(http.MethodPost, "", "", minimal, "Cookie", cookie); !answer.Accepted() {
			t.Errorf("with cookie %q: %s", cookie, answer)
		}
	}
	wantProblem(t, s.Do(http.MethodPost, "", "nonsense", minimal), 401, "UNAUTHENTICATED")
	wantProblem(t, s.Do(http.MethodPost, "", "", minimal, "Origin", "https://other.example"), 403, "FORBIDDEN")
	wantProblem(t, s.Get("", ""), 401, "UNAUTHENTICATED")
	wantProblem(t, s.Get("/1", ""), 401, "UNAUTHENTICATED")
	wantProblem(t, s.Get("/1", s.Token("ada")), 404, "NOT_FOUND")
}

func TestACookieCountsOnlyFromAnAllowedSite(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, "--allowed-origins", "https://App.example:443/, http://localhost:5173")
	for _, c := range []struct {
		origin, site string
		status       int
	}{
		{"", "", 202},
		{s.Origin, "", 202},
		{"https://behind-a-proxy.example", "same-origin", 202},
		{"null", "same-origin", 202},
		{"https://app.example", "cross-site", 202},
		{"http://localhost:5173", "same-site", 202},
		{"https://other.example", "cross-site", 403},
		{"https://sub.app.example", "same-site", 403},
		{"https://other.example", "", 403},
		{"null", "", 403},
	} {
		answer := s.Do(http.MethodPost, "", "", minimal, "Cookie", "sessionId="+s.Token("ada"), "Origin", c.origin, "Sec-Fetch-Site", c.site)
		if answer.Status != c.status {
			t.Errorf("from %q (%s): got %s, want %d", c.origin, c.site, answer, c.status)
		}
	}
	if n := s.Count("user_id = 'ada'"); n != 6 {
		t.Errorf("%d rows, want 6", n)
	}
}

func TestOnlyAllowedOriginsMayReadAnswers(t *testing.T) {
	t.Parallel()
	const app = "https://app.example"
	for allowed, flags := range map[bool][]string{true: {"--allowed-origins", app}, false: nil} {
		s := apptest.Start(t, flags...)
		for _, origin := range []string{app, "https://other.example"} {
			want := map[bool]string{true: app}[allowed && origin == app]
			preflight := s.Do(http.MethodOptions, "", "", nil, "Origin", origin,
				"Access-Control-Request-Method", "POST", "Access-Control-Request-Headers", "authorization,content-type")
			refusal := s.Do(http.MethodPost, "", "", minimal, "Origin", origin)
			for _, answer := range []apptest.Answer{preflight, refusal} {
				if got := answer.Header.Get("Access-Control-Allow-Origin"); got != want || answer.Header.Get("X-Request-Id") == "" {
					t.Errorf("%s from %s: allowed origin %q, want %q and a request id", answer.Request.Method, origin, got, want)
				}
			}
			if want != "" && (preflight.Header.Get("Access-Control-Allow-Credentials") != "true" ||
				!strings.Contains(preflight.Header.Get("Access-Control-Allow-Headers"), "authorization") ||
				!strings.Contains(refusal.Header.Get("Access-Control-Expose-Headers"), "Retry-After")) {
				t.Errorf("preflight %v, answer %v", preflight.Header, refusal.Header)
			}
		}
	}
}

func TestOnlyAPlainRequestIDIsKept(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	for id, kept := range map[string]bool{"3f2b8c1e-9d4a-4c6b-8e2f-1a7d5c9b0e34": true, "ada@example.com": false} {
		if got := s.Post("ada", minimal, "X-Request-Id", id).Header.Get("X-Request-Id"); got == "" || (got == id) != kept {
			t.Errorf("sent %q, got %q", id, got)
		}
	}
}
