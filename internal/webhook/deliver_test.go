package webhook

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

func TestAGroupIsAnnouncedOnceByAllReplicas(t *testing.T) {
	r := newRig(t)
	others := []*Sender{r.replica(r.url), r.replica(r.url)}
	r.newBugs("ada", 1)
	got := r.expect("group.new", others...)[0]
	if got.Text != "New client error (group 1): no price for h ＠here · 1 report from 1 user" || got.Data["title"] != "no price for h @here" || got.Data["count"] != 1.0 {
		t.Errorf("got %+v", got)
	}
	r.newBugs("bob", 10)
	r.expect(strings.Repeat("group.new ", 10), others...)
	r.pass(keepFinished + time.Second)
	r.expect("", others...)
	r.expectOutcomes("[]")
}

func TestRetriesKeepTheIDAndWait(t *testing.T) {
	r := newRig(t)
	r.newBugs("ada", 1)
	r.answers(http.StatusTooManyRequests, "Retry-After", "120")
	first := r.expect("group.new")[0]
	r.pass(time.Minute)
	r.expect("")

	r.answers(http.StatusFound, "Location", "/elsewhere", "Retry-After", "120")
	r.pass(time.Minute)
	r.expect("group.new")
	r.answers(http.StatusOK)
	r.pass(2 * time.Minute)
	if last := r.expect("group.new")[0]; last.ID != first.ID {
		t.Errorf("first %+v, last %+v", first, last)
	}
	r.expectOutcomes("[[delivered]]")
}

func TestRetryAfterIsSecondsOrADate(t *testing.T) {
	now := time.Date(2030, 1, 1, 9, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		retryAfter, date string
		want             time.Duration
	}{
		{"90", "", 90 * time.Second},
		{"Tue, 01 Jan 2030 09:02:00 GMT", "", 2 * time.Minute},
		{"Tuesday, 01-Jan-30 09:02:00 GMT", "", 2 * time.Minute},
		{"Tue, 01 Jan 2030 08:02:00 GMT", "Tue, 01 Jan 2030 08:00:00 GMT", 2 * time.Minute},
		{"Tue, 01 Jan 2030 08:00:00 GMT", "", firstWait},
		{"Fri, 31 Dec 9999 23:59:59 GMT", "", longestWait},
		{"99999999999999999999", "", longestWait},
		{"soon", "", firstWait},
	} {
		if got := backOff(1, waitAskedIn(http.Header{"Retry-After": {c.retryAfter}, "Date": {c.date}}, now)); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestA410StopsEveryReplicaUntilARestart(t *testing.T) {
	r := newRig(t)
	other := r.replica(r.url)
	r.newBugs("ada", 3)
	r.answers(http.StatusGone)
	r.expect("group.new")
	r.answers(http.StatusOK)
	r.must(other.deliverAll(t.Context()))
	r.expect("", other)
	r.expectOutcomes("[[failed] [pending] [pending]]")

	r.pass(lapse)
	r.expect("", other)
	r.newBugs("ada", 1)
	r.expectOutcomes("[]")
	if logged := r.logged.String(); strings.Count(logged, "410 Gone") != 2 || strings.Contains(logged, "hunter2") {
		t.Errorf("logged %q", logged)
	}

	restarted := r.replica(r.url)
	r.newBugs("ada", 1)
	r.expect("group.new", restarted)
}

func TestBackOff(t *testing.T) {
	for _, c := range []struct {
		attempt     int
		asked, want time.Duration
	}{{1, 0, time.Second}, {4, -time.Hour, 8 * time.Second}, {2, time.Minute, time.Minute}, {1, time.Hour, longestWait}, {300, 0, longestWait}} {
		if got := backOff(c.attempt, c.asked); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestAbandonedWorkIsTakenOverOrGivenUp(t *testing.T) {
	r := newRig(t)
	r.newBugs("ada", 1)
	r.must(r.queue(t.Context()))
	abandoned, err := r.store.ClaimEvent(t.Context(), r.routes[0], time.Hour)
	r.must(err)
	r.expect("")
	r.pass(time.Hour)
	if got := r.expect("group.new")[0]; got.ID != abandoned.ID {
		t.Errorf("got %+v, want %+v", got, abandoned)
	}
	r.must(r.store.PostponeEvent(t.Context(), abandoned, 0)) // its first sender wakes up
	r.expect("")

	r.newBugs("ada", 1)
	r.pass(maxAge)
	r.expect("")
	r.expectOutcomes("[[failed]]")
}

func TestStoppingDuringAHungAttempt(t *testing.T) {
	r := newRig(t)
	r.newBugs("ada", 1)
	r.must(r.queue(t.Context()))
	ctx, stop := context.WithCancel(t.Context())
	r.handles(func(_ http.ResponseWriter, req *http.Request) {
		stop()
		<-req.Context().Done()
	})
	if err := r.deliverAll(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	r.answers(http.StatusOK)
	r.pass(firstWait)
	r.expect("group.new group.new")
}

func TestAnErasedGroupIsNotAnnounced(t *testing.T) {
	r := newRig(t)
	r.newBugs("zoe", 1)
	if held := r.sql(`SELECT * FROM clienterrors_outbox`); strings.Contains(held, "price") || strings.Contains(held, "zoe") {
		t.Errorf("the outbox holds %s", held)
	}
	_, err := grouping.NewEraser(r.groups).Erase(t.Context(), "zoe")
	r.must(err)
	r.expect("")
	r.expectOutcomes("[[obsolete]]")
}

func TestAGroupThatWasMergedIsNoNews(t *testing.T) {
	r := newRig(t)
	r.newBugs("ada", 1)
	r.expect("group.new")
	r.sql(`INSERT INTO clienterrors_group (id, merged_into) OVERRIDING SYSTEM VALUE SELECT 77, min(id) FROM clienterrors_group;
		INSERT INTO clienterrors_outbox (type, group_id) VALUES ('group.new', 77)`)
	r.expect("")
	r.expectOutcomes("[[delivered] [obsolete]]")
}

func TestNothingPilesUpWithoutAURL(t *testing.T) {
	r := newRig(t)
	r.newBugs("ada", 1)
	without := r.replica("")
	r.expectOutcomes("[[pending]]") // another replica still has a URL
	r.pass(lapse)
	r.must(without.upkeep(t.Context()))
	r.newBugs("ada", 1)
	r.expectOutcomes("[]")
	r.expect("")
	r.newBugs("ada", 1)
	r.expect("group.new")
}

func TestTheURLStaysOutOfTheLog(t *testing.T) {
	r := newRig(t)
	s := r.replica("http://me:hunter2@" + testkit.FreeAddr(t) + "/hunter2")
	r.newBugs("ada", 1)
	r.must(errors.Join(s.queue(t.Context()), s.deliverNext(t.Context(), s.routes[0])))
	if logged := r.logged.String(); !strings.Contains(logged, "refused") || !strings.Contains(logged, string(GroupNew)) ||
		strings.Contains(logged, "hunter2") || strings.Contains(logged, "price") {
		t.Errorf("logged %q", logged)
	}
}

func TestWrongSettingsAreNamed(t *testing.T) {
	check := func(url, secret string) error { return RouteSettings{URL: url, Secret: secret}.Check() }
	for want, c := range map[string][2]string{
		"WEBHOOK_URL is not an http":                {"chat.example/hunter2", secret},
		"WEBHOOK_SECRET does not start with whsec_": {"http://127.0.0.1", "hunter2"},
		"WEBHOOK_SECRET is not standard, padded":    {"http://127.0.0.1", "whsec_" + "hunter2"},
		"WEBHOOK_SECRET decodes to 6 bytes":         {"", "whsec_" + "hunter22"},
	} {
		if err := check(c[0], c[1]); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if err := errors.Join(check("", ""), check("http://127.0.0.1", ""), check("http://127.0.0.1", secret+"\n")); err != nil {
		t.Error(err)
	}
}

func TestAnIgnoredGroupIsNotAnnounced(t *testing.T) {
	r := newRig(t)
	r.report("ada", "", "no price")
	r.setStatus("no price", grouping.Ignored)
	r.sql(`INSERT INTO assistant_client_error (user_id, scope, message, noise, create_date)
		SELECT 'bob', 'cart', 'from an extension', 'extension', now() - i * interval '1 hour' FROM generate_series(48, 2, -1) i`)
	r.sql(`INSERT INTO assistant_client_error (user_id, scope, message, noise)
		SELECT 'user' || i, 'cart', 'from an extension', 'extension' FROM generate_series(1, 100) i`)
	r.group()
	r.expect("")
	r.expectOutcomes("[[obsolete]]")
}

func TestAGroupThatIsNoLongerIgnoredIsAnnouncedWithItsNextReport(t *testing.T) {
	r := newRig(t)
	for _, bug := range []string{"no price", "no stock"} {
		r.known(bug, "production")
	}
	r.expect("group.new group.new")
	r.change("no %", grouping.Change{Status: grouping.Ignored, Until: new(time.Now().Add(time.Hour))})
	r.burst("no price", "production", 100)
	r.expect("")

	r.sql(`UPDATE clienterrors_group SET ignored_until = now()`)
	r.burst("no stock", "staging", 1)
	r.burst("no price", "production", 1)
	if got := r.expect("group.reopened")[0]; !strings.Contains(got.Text, "no longer ignored, and still happens (group 1): no price") {
		t.Errorf("got %+v", got)
	}
	r.burst("no price", "production", 1)
	r.expect("")

	r.setStatus("no stock", grouping.Resolved)
	r.burst("no stock", "production", 1)
	r.expect("group.regressed")
}
