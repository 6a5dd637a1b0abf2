package app_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

func TestReplicasShareABucketThroughRedis(t *testing.T) {
	t.Parallel()
	const burst, up = 6, `clienterrors_ratelimit_redis_up{bucket="caller"}`
	redis := testkit.Redis(t)
	flags := []string{"--redis-url", redis.URL, "--per-user-per-minute", fmt.Sprint(burst)}
	a := apptest.Start(t, flags...)
	b := apptest.StartOn(t, a.DatabaseURL, flags...)
	fallbacks := func() float64 {
		const series = `clienterrors_ratelimit_fallbacks_total{bucket="caller"}`
		return a.Metric(series) + b.Metric(series)
	}
	// flood returns how many reports of a new user's got through, or false if
	// that took long enough for a token to come back.
	users := 0
	flood := func() (accepted int, quick bool) {
		users++
		user, start := fmt.Sprint("user-", users), time.Now()
		for i := range 4 * burst {
			[]*apptest.Service{a, b}[i%2].Post(user, minimal)
		}
		return a.Count("user_id = $1", user), time.Since(start) < time.Minute/burst
	}
	want := func(want int, fallback bool) {
		t.Helper()
		apptest.Eventually(t, "a flood that the machine does not slow", func() bool {
			before := fallbacks()
			accepted, quick := flood()
			if !quick || (fallbacks() > before) != fallback {
				return false
			}
			if accepted != want {
				t.Errorf("%d reports were stored, want %d", accepted, want)
			}
			return true
		})
	}

	want(burst, false)
	redis.Stop()
	if want(2*burst, true); a.Metric(up)+b.Metric(up) != 0 {
		t.Error("the metric says that Redis is up")
	}
	redis.Start()
	want(burst, false)
}

var webhookSecret = "whsec_" + base64.StdEncoding.EncodeToString([]byte(apptest.Secret))

// receiver keeps the webhook events whose signature it can verify.
type receiver struct {
	t      *testing.T
	mu     sync.Mutex
	events []event
}

type event struct {
	Type, Text string
	Timestamp  time.Time
	Data       object
}

func (r *receiver) ServeHTTP(_ http.ResponseWriter, request *http.Request) {
	var e event
	body, _ := io.ReadAll(request.Body)
	verifier, _ := standardwebhooks.NewWebhook(webhookSecret)
	if err := verifier.Verify(body, request.Header); err != nil || json.Unmarshal(body, &e) != nil || e.Timestamp.IsZero() {
		r.t.Errorf("received %s: %v", body, err)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.events = append(r.events, e)
}

func (r *receiver) received() []event {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.events)
}

// next waits for the nth event, counting from 1, which must be of that type.
func (r *receiver) next(n int, eventType string) event {
	r.t.Helper()
	apptest.Eventually(r.t, eventType, func() bool { return len(r.received()) >= n })
	if events := r.received(); len(events) > n || events[n-1].Type != eventType {
		r.t.Fatalf("want %s as event %d of %+v", eventType, n, events)
	}
	return r.received()[n-1]
}

func TestReplicasAnnounceEachEventOnce(t *testing.T) {
	t.Parallel()
	hooks := &receiver{t: t}
	server := httptest.NewServer(hooks)
	t.Cleanup(server.Close)
	url := testkit.Database(t)
	flags := []string{"--webhook-url", server.URL, "--webhook-secret", webhookSecret, "--warn-per-hour", "6", "--sweep-every", "1s"}
	a, b := apptest.StartOn(t, url, flags...), apptest.StartOn(t, url, flags...)
	reports := 0
	reportToBoth := func() {
		reports++
		for i, s := range []*apptest.Service{a, b, b} { // the last is a repeat
			s.Report("ada", object{
				"scope": "cart", "message": "<!channel> @everyone *no price*\nfor ada@example.com",
				"reportId": fmt.Sprintf("3f2b8c1e-9d4a-4c6b-8e2f-%011d%d", reports, min(i, 1)),
			})
		}
	}

	reportToBoth()
	news := hooks.next(1, "group.new")
	if strings.ContainsAny(news.Text, "<>@*\n") || !strings.Contains(news.Text, "no price") || strings.Contains(fmt.Sprint(news), "ada@") {
		t.Errorf("got %+v", news)
	}
	group := fmt.Sprint("/groups/", news.Data["id"])
	apptest.Eventually(t, "both reports to be counted", func() bool { return b.Get(group, b.AdminToken()).JSON["count"] == 2.0 })
	if answer := b.Do(http.MethodPatch, group, b.AdminToken(), object{"status": "resolved"}); answer.Status != http.StatusOK {
		t.Fatal(answer)
	}
	reportToBoth()
	if back := hooks.next(2, "group.regressed"); back.Data["id"] != news.Data["id"] {
		t.Errorf("got %+v", back)
	}
	reportToBoth()
	if degraded := hooks.next(3, "health.degraded"); degraded.Data["lastHour"] != 6.0 {
		t.Errorf("got %+v", degraded)
	}

	a.Stop() // a restart announces nothing
	a = apptest.StartOn(t, url, flags...)
	testkit.SQL(t, url, `UPDATE assistant_client_error SET create_date = now() - interval '31 days'`)
	hooks.next(4, "health.recovered")
	apptest.Eventually(t, "the sweep", func() bool { return len(a.Reports("")) == 0 })
	a.Stop()
	b.Stop()
	if queued := testkit.SQL(t, url, `SELECT FROM clienterrors_outbox`); len(queued) != 4 || len(hooks.received()) != 4 {
		t.Errorf("%d events were queued, and received: %+v", len(queued), hooks.received())
	}
}
