package grouping_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

type object = map[string]any

// service is the whole service, with a receiver of its webhooks.
type service struct {
	*apptest.Service
	t     *testing.T
	flags []string
	// received holds the type of each group event, by its id.
	received *sync.Map
}

func start(t *testing.T) service {
	t.Parallel()
	received := &sync.Map{}
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var event struct{ Type string }
		if json.NewDecoder(r.Body).Decode(&event) == nil && strings.HasPrefix(event.Type, "group.") {
			received.Store(r.Header.Get("Webhook-Id"), event.Type)
		}
	}))
	t.Cleanup(receiver.Close)
	flags := []string{"--per-user-per-minute", "1000000", "--webhook-url", receiver.URL, "--webhook-secret", "whsec_" + strings.Repeat("a2tr", 8)}
	return service{apptest.Start(t, flags...), t, flags, received}
}

func (s service) replica() service {
	s.Service = apptest.StartOn(s.t, s.DatabaseURL, s.flags...)
	return s
}

func (s service) equal(what string, got, want any) {
	s.t.Helper()
	if !reflect.DeepEqual(got, want) {
		s.t.Fatalf("%s:\n got %v\nwant %v", what, got, want)
	}
}

// crash is a report of that version from one frame of a script. Its requestId is
// the name by which groupOf finds it.
func crash(name, version, script, message string) object {
	return object{
		"requestId": name, "scope": "window.error", "errorName": "Error", "message": message, "appVersion": version,
		"stack": "Error: " + message + "\n    at a (https://app.test/assets/" + script + ":1:20)",
	}
}

type group struct {
	ID             int
	Title, Culprit string
	Status         string
	Regressed      bool
	Overflow       bool
	Count, Users   int
}

func (s service) read(target string, into any) {
	s.t.Helper()
	answer := s.Get(target, s.AdminToken())
	if answer.Status != http.StatusOK || json.Unmarshal([]byte(answer.Body), into) != nil {
		s.t.Fatalf("GET %s: %s", target, answer)
	}
}

func (s service) group(id any) (g group) {
	s.t.Helper()
	s.read(fmt.Sprint("/groups/", id), &g)
	return g
}

// groupOf returns the settled group of the newest report with that requestId.
func (s service) groupOf(name string) group {
	s.t.Helper()
	s.Settle()
	return s.group(s.Reports("requestId=" + name)[0]["groupId"])
}

func (s service) groups() int {
	s.t.Helper()
	s.Settle()
	var page struct{ Total int }
	s.read("/groups?status=all", &page)
	return page.Total
}

func (s service) setStatus(g group, status string) {
	s.t.Helper()
	s.equal("PATCH", s.Do(http.MethodPatch, fmt.Sprint("/groups/", g.ID), s.AdminToken(), object{"status": status}).Status, http.StatusOK)
}

// wantEvents waits until every event is delivered, and compares.
func (s service) wantEvents(news, regressions int) {
	s.t.Helper()
	s.Settle()
	apptest.Eventually(s.t, "an empty outbox", func() bool {
		return len(testkit.SQL(s.t, s.DatabaseURL, `SELECT 1 FROM clienterrors_outbox WHERE outcome IS NULL`)) == 0
	})
	got := map[any]int{}
	for _, event := range s.received.Range {
		got[event]++
	}
	s.equal("new and regressed", []int{got["group.new"], got["group.regressed"]}, []int{news, regressions})
}

func TestReplicasShareGroupsAndAnnounceEachOnce(t *testing.T) {
	s := start(t)
	var senders sync.WaitGroup
	for _, replica := range []service{s, s.replica(), s.replica()} {
		senders.Go(func() {
			for n := range 120 {
				bug := apptest.Word(n % 4)
				replica.Report(fmt.Sprint("user-", n%20), crash(bug, "1", bug+".js", bug))
			}
		})
	}
	senders.Wait()
	s.equal("groups", s.groups(), 4)
	for n := range 4 {
		g := s.groupOf(apptest.Word(n))
		s.equal("reports and users", []int{g.Count, g.Users}, []int{90, 5})
	}
	s.wantEvents(4, 0)
}

func TestRestartCatchesUpWithTheAppsOwnRows(t *testing.T) {
	s := start(t)
	s.Report("ann", crash("posted", "1", "pay.js", "Order 17 was refused"))
	before := s.groupOf("posted")
	s.wantEvents(1, 0) // An event that is still waiting is dropped once its group is ignored.
	s.setStatus(before, "ignored")
	s.Report("ann", crash("last", "1", "pay.js", "Order 18 was refused"))
	s.Stop()

	s.Exec(`INSERT INTO assistant_client_error (request_id, user_id, scope, error_name, message, stack, app_version)
		SELECT 'copied', 'bob', scope, error_name, 'Order 19 was refused', stack, app_version FROM assistant_client_error LIMIT 1`)
	s.Exec(`INSERT INTO assistant_client_error (request_id, scope, message) VALUES ('bare', 'server', 'Nothing to render')`)
	s = s.replica()
	before.Status, before.Count, before.Users = "ignored", 3, 2
	s.equal("the group", s.groupOf("copied"), before)
	s.equal("the other's title", s.groupOf("bare").Title, "Nothing to render")
	s.wantEvents(2, 0)
}

func TestStaleTabsAreNoRegressionButANewReleaseIs(t *testing.T) {
	s := start(t)
	report := func(version string) group {
		s.Report("ann", crash("it", version, "pay.js", "The card was refused"))
		return s.groupOf("it")
	}
	report("1.0")
	s.setStatus(report("1.1"), "resolved")
	s.equal("after a tab on 1.0", report("1.0").Status, "resolved")

	back := report("1.2")
	s.equal("after 1.2", []any{back.Status, back.Regressed, back.Count}, []any{"open", true, 4})
	s.setStatus(back, "resolved")
	stale := report("1.2")
	s.equal("after a tab on 1.2", []any{stale.Status, stale.Regressed}, []any{"resolved", false})
	s.wantEvents(1, 1)
}

func TestFloodOfUniqueMessagesIsBoundedAndHidesNoBug(t *testing.T) {
	s := start(t)
	const senders, each = 16, 150
	var flood sync.WaitGroup
	for sender := range senders {
		flood.Go(func() {
			for n := range each {
				s.Report("mallory", object{"scope": "window.error", "message": apptest.Word(sender*each + n)})
			}
		})
	}
	flood.Wait()
	s.Report("ann", crash("real", "1", "pay.js", "The card was refused"))

	s.equal("the real bug", s.groupOf("real").Title, "Error: The card was refused")
	groups := s.groups()
	var largest struct{ Items []group }
	s.read("/groups?sort=count&limit=1", &largest)
	if rest := largest.Items[0]; groups > 810 || !rest.Overflow || rest.Count+groups-2 != senders*each {
		t.Errorf("%d groups, the largest %+v", groups, rest)
	}
}
