package app_test

import (
	"fmt"
	"net/http"
	"strconv"
	"testing"
	"time"

	"github.com/clienterrors/clienterrors/internal/apptest"
)

func TestOverTheLimitAReportIsDroppedAndCounted(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, "--per-user-per-minute", "2")
	for range 5 {
		wantProblem(t, s.Post("ada", `{}`), 400, "VALIDATION") // takes no token
	}
	s.Report("ada", minimal)
	s.Report("ada", minimal)

	answer := s.Post("ada", minimal)
	wait, _ := strconv.Atoi(answer.Header.Get("Retry-After"))
	if answer.String() != `202 {"accepted":false}` || wait < 1 || wait > 30 {
		t.Fatalf("got %s with Retry-After %d", answer, wait)
	}
	wantProblem(t, s.Post("ada", `{}`), 400, "VALIDATION")
	s.Report("bob", minimal)
	s.Advance(time.Duration(wait) * time.Second)
	s.Report("ada", minimal)

	for outcome, want := range map[string]float64{"accepted": 4, "rate_limited": 1, "invalid": 6, "unauthenticated": 0, "failed": 0} {
		if got := s.Metric(`clienterrors_reports_total{outcome="` + outcome + `"}`); got != want {
			t.Errorf("%s is %v, want %v", outcome, got, want)
		}
	}
	if n := s.Count("true"); n != 4 {
		t.Errorf("%d rows, want 4", n)
	}
}

func postFrom(s *apptest.Service, forwardedFor string) apptest.Answer {
	return s.Do(http.MethodPost, "", "", minimal, "X-Forwarded-For", forwardedFor)
}

func TestAnonymousCallersHaveABucketForEachNetwork(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, "--allow-anonymous", "--per-user-per-minute", "1", "--trusted-proxies", "127.0.0.1, 10.0.0.0/8,")
	for _, c := range []struct {
		forwardedFor string
		accepted     bool
	}{
		{"192.0.2.1", true},
		{"192.0.2.1", false},
		{"::ffff:192.0.2.1", false},
		{"198.51.100.9, 192.0.2.1, 10.1.1.1", false}, // the first is the client's own claim
		{"192.0.2.2", true},
		{"2001:db8:0:1::1", true},
		{"2001:db8:0:1:ffff::2", false},
		{"2001:db8:0:2::1", true},
	} {
		if answer := postFrom(s, c.forwardedFor); answer.Status != 202 || answer.Accepted() != c.accepted {
			t.Errorf("from %s: got %s, want accepted %v", c.forwardedFor, answer, c.accepted)
		}
	}
	if n := s.Count(`user_id IS NULL AND assistant_client_error::text !~ '192\.0\.2|2001:db8'`); n != 4 {
		t.Errorf("%d anonymous rows with no address, want 4", n)
	}
}

func TestForwardedForIsNotBelievedByDefault(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, "--allow-anonymous", "--per-user-per-minute", "1")
	if !postFrom(s, "192.0.2.1").Accepted() || postFrom(s, "192.0.2.2").Accepted() {
		t.Error("want both reports in the bucket of the connection's address")
	}
}

func TestAnonymousCallersShareACapThatSparesUsers(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, "--allow-anonymous", "--anonymous-per-minute", "2", "--trusted-proxies", "127.0.0.0/8")
	for i := range 10 {
		postFrom(s, fmt.Sprint("192.0.2.", i))
	}
	s.Report("ada", minimal)
	if n := s.Count("user_id IS NULL"); n != 2 {
		t.Errorf("%d anonymous rows, want 2", n)
	}
}
