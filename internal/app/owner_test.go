package app_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/google/uuid"

	"github.com/clienterrors/clienterrors/internal/apptest"
)

// namedToken returns the token of a user who has a name, or "" for no user.
func namedToken(t *testing.T, user, name string) string {
	t.Helper()
	if user == "" {
		return ""
	}
	token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, jwt.MapClaims{
		"sub": user, "name": name, "jti": uuid.NewString(), "exp": time.Now().AddDate(0, 1, 0).Unix(),
	}).SignedString([]byte(apptest.Secret))
	apptest.Must(t, err)
	return token
}

func markOf(t *testing.T, s *apptest.Service, token string) string {
	t.Helper()
	answer := s.Do(http.MethodPost, "/session", token, "{}")
	mark, ok := answer.JSON["owner"].(string)
	if answer.Status != http.StatusOK || !ok {
		t.Fatalf("asking for a mark: %s", answer)
	}
	return mark
}

// Each report is delivered several times, by anyone, to either replica.
func TestAReportIsStoredOnceAndOnlyUnderItsOwner(t *testing.T) {
	t.Parallel()
	first := apptest.Start(t, noLimit...)
	replicas := []*apptest.Service{first, apptest.StartOn(t, first.DatabaseURL, noLimit...)}
	names := map[string]string{"a": "Zoltan Quigley", "b": "Wilhelmina Okonkwo"}
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 60 {
		user := []string{"a", "b"}[random.IntN(2)]
		mark, id := markOf(t, replicas[random.IntN(2)], namedToken(t, user, names[user])), uuid.New()
		var want string
		for delivery := range 3 {
			caller, sent := []string{"a", "b", ""}[random.IntN(3)], mark
			if doubted := random.IntN(4) == 0; doubted {
				sent = "." + strings.Split(mark, ".")[1]
			} else if delivery == 0 && caller == user {
				want = user
			}
			s, token := replicas[random.IntN(2)], namedToken(t, caller, names[caller])
			answer := s.Do(http.MethodPost, "", token, object{
				"owner": sent, "reportId": id, "scope": "test", "message": "no seat for " + names[user],
				"occurredAt": time.Now().Add(-time.Minute),
			})
			if !answer.Accepted() || answer.Header.Get("Clienterrors-Owner") != markOf(t, s, token) {
				t.Fatalf("report %d from %q: %s with %v", i, caller, answer, answer.Header)
			}
		}
		if first.Count("report_id = $1", id) != 1 || first.Count("report_id = $1 AND coalesce(user_id, '') = $2", id, want) != 1 {
			t.Errorf("report %d of %s is not stored once, under %q", i, user, want)
		}
	}
	if n := first.Count("message ~* 'zoltan|quigley|wilhelmina|okonkwo'"); n > 0 {
		t.Errorf("%d reports hold their owner's name", n)
	}
}

func TestAnothersReportTakesTheCallersToken(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, "--per-user-per-minute", "3")
	for _, mark := range []any{"", nil, markOf(t, s, s.Token("ada"))} {
		s.Report("bob", object{"scope": "test", "message": "it broke", "owner": mark})
	}
	if s.Post("bob", minimal).Accepted() || !s.Post("ada", minimal).Accepted() || s.Count("user_id IS NULL") != 3 {
		t.Error("want three reports with no user, from bob's bucket alone")
	}
}

func TestOnlyARecentMarkLetsASignedOutCallerReport(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, "--anonymous-per-minute", "3")
	mark := markOf(t, s, s.Token("ada"))
	report := func(mark string) string {
		return `{"owner":"` + mark + `","scope":"test","message":"it broke","stack":"` + strings.Repeat("at x ", 10_000) + `"}`
	}
	for _, refused := range []string{"", mark[:len(mark)-4], markOf(t, apptest.Start(t), s.Token("ada"))} {
		wantProblem(t, s.Do(http.MethodPost, "", "", report(refused)), http.StatusUnauthorized, "UNAUTHENTICATED")
	}
	wantProblem(t, s.Do(http.MethodPost, "", "bad token", report(mark)), http.StatusUnauthorized, "UNAUTHENTICATED")
	wantProblem(t, s.Do(http.MethodPost, "", "", report(mark), "Origin", "https://other.example"), http.StatusForbidden, "FORBIDDEN")
	wantProblem(t, s.Get("", mark), http.StatusUnauthorized, "UNAUTHENTICATED")

	s.Advance(6 * 24 * time.Hour)
	s.Do(http.MethodPost, "", "", report(mark))
	s.Do(http.MethodPost, "", "", report(mark), "Cookie", "sessionId=lapsed")
	s.Do(http.MethodPost, "", "", gzipOf(report(mark)), "Content-Encoding", "gzip")
	if s.Do(http.MethodPost, "", "", report(mark)).Accepted() || s.Count("user_id IS NULL AND stack IS NOT NULL") != 3 {
		t.Error("want three reports with no user, and the fourth over the limit")
	}
	s.Advance(2 * 24 * time.Hour)
	wantProblem(t, s.Do(http.MethodPost, "", "", report(mark)), http.StatusUnauthorized, "UNAUTHENTICATED")
}

func TestTheSessionRequestAcrossOrigins(t *testing.T) {
	t.Parallel()
	const allowed = "https://app.example"
	s := apptest.Start(t, "--allowed-origins", allowed)
	cookie := "sessionId=" + s.Token("ada")
	answer := s.Do(http.MethodPost, "/session", "", `{"started":true}`, "Origin", allowed, "Cookie", cookie)
	if answer.JSON["owner"] != markOf(t, s, s.Token("ada")) || answer.Header.Get("Access-Control-Allow-Origin") != allowed ||
		!strings.Contains(answer.Header.Get("Access-Control-Expose-Headers"), "Clienterrors-Owner") {
		t.Errorf("got %s with %v", answer, answer.Header)
	}
	wantProblem(t, s.Do(http.MethodPost, "/session", "", "{}", "Origin", "https://other.example", "Cookie", cookie), http.StatusForbidden, "FORBIDDEN")
	for _, token := range []string{"", "lapsed"} {
		answer := s.Do(http.MethodPost, "/session", token, `{"started":true}`, "Origin", allowed)
		if answer.Status != http.StatusOK || answer.JSON["owner"] != "" || answer.JSON["counted"] != false {
			t.Errorf("signed out, with the token %q: %s", token, answer)
		}
	}
}

func TestSessionsSpareTheSessionURL(t *testing.T) {
	t.Parallel()
	for _, prefix := range []string{"user", "lapsed"} {
		var calls atomic.Int64
		app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			calls.Add(1)
			if cookie, _ := r.Cookie("sessionId"); strings.HasPrefix(cookie.Value, "user") {
				_, _ = fmt.Fprintf(w, `{"id":%q}`, cookie.Value)
			} else {
				w.WriteHeader(http.StatusUnauthorized)
			}
		}))
		t.Cleanup(app.Close)
		s := apptest.Start(t, "--session-url", app.URL)
		start, unknown := time.Now(), 0
		for i := range 500 {
			answer := s.Do(http.MethodPost, "/session", "", `{"started":true}`, "Cookie", fmt.Sprint("sessionId=", prefix, i))
			if answer.Status != http.StatusOK {
				t.Fatalf("got %s", answer)
			} else if answer.JSON["owner"] == nil {
				unknown++
			}
		}
		if most := 51 + 20*time.Since(start).Seconds(); float64(calls.Load()) > most || int(calls.Load())+unknown != 500 {
			t.Errorf("%s: %d calls, of at most %.0f, and %d answers with no mark", prefix, calls.Load(), most, unknown)
		}
		if answer := s.Do(http.MethodPost, "", "", minimal, "Cookie", "sessionId=user-who-crashed"); !answer.Accepted() {
			t.Errorf("%s: after the sessions, a report got %s", prefix, answer)
		}
	}
}
