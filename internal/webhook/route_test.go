package webhook

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/clienterrors/clienterrors/internal/testkit"
)

func describeRoutes(t interface{ Fatal(...any) }, settings RouteSettings) string {
	routes, err := settings.routes()
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, r := range routes {
		lines = append(lines, fmt.Sprint(r.name, " ", r.apps, " ", r.address()))
	}
	return strings.Join(lines, "\n")
}

func TestAListOfRoutesIsReadAsItWasMeant(t *testing.T) {
	addresses := map[string][]string{
		"https://chat.example/a?key=x==&tags=a,b":                                               {"https://chat.example/a?key=x==&tags=a,b"},
		"http://chat.example/b,c=d?e=1,f=2&next=https://shop.example":                           {"http://chat.example/b,c=d?e=1,f=2&next=https://shop.example"},
		"smtp://me:a,b=c@mail.example:587/?to=a@x.example,b+c@x.example&from=c@x.example":       {"smtp://mail.example:587 a@x.example", "smtp://mail.example:587 b+c@x.example"},
		"smtp://mail.example?fromname=Shop errors&to=d@x.example, e@x.example&from=c@x.example": {"smtp://mail.example:25 d@x.example", "smtp://mail.example:25 e@x.example"},
		"telegram://12:ab@telegram?chats=-1001:5,@ops":                                          {"telegram://12 -1001:5", "telegram://12 @ops"},
		"teams+https://flow.example/invoke?sp=%2Frun&sig=a_b":                                   {"https://flow.example/invoke?sp=%2Frun&sig=a_b"},
		"teams://?host=https%3A%2F%2Fflow.example%2Fother%3Fsig%3Dc":                            {"https://flow.example/other?sig=c"},
	}
	rapid.Check(t, func(t *rapid.T) {
		var list string
		var want []string
		for i, address := range rapid.Permutation(slices.Sorted(maps.Keys(addresses))).Draw(t, "order") {
			app := rapid.SampledFrom([]string{"shop", "*", "@acme/web", "My shop"}).Draw(t, "app")
			list += app + rapid.SampledFrom([]string{"=", " = "}).Draw(t, "sign") + address +
				rapid.SampledFrom([]string{",", ", ", " , ", "\n", ",\r\n  ", ",,"}).Draw(t, "separator")
			for j, to := range addresses[address] {
				name := fmt.Sprint("route-", i+1)
				if len(addresses[address]) > 1 {
					name += fmt.Sprint(".", j+1)
				}
				want = append(want, fmt.Sprintf("%s [%s] %s", name, strings.Trim(app, "*"), to))
			}
		}
		if got := describeRoutes(t, RouteSettings{Routes: list}); got != strings.Join(want, "\n") {
			t.Fatalf("%q gave\n%s", list, got)
		}
	})
}

func TestAReceiverThatIsNamedTwiceIsOneRoute(t *testing.T) {
	got := describeRoutes(t, RouteSettings{URL: "http://a.example", Routes: "shop=http://a.example,shop=http://b.example,blog=http://b.example"})
	if got != "webhook [] http://a.example\nroute-2 [shop blog] http://b.example" {
		t.Errorf("got %s", got)
	}
}

var wrongRoutes = map[string]string{
	"https://a.example/?k=hunter2":                          "entry 1 of CLIENTERRORS_ALERT_ROUTES is wrong: give APP=URL",
	"a=https://a.example,https://b.example/hunter2":         "entry 2 of CLIENTERRORS_ALERT_ROUTES is wrong: give APP=URL",
	"a=https://a.example, b=b.example/hunter2":              "entry 2 of CLIENTERRORS_ALERT_ROUTES is wrong: give APP=URL",
	"a=https://a.example/x b=https://b.example/hunter2":     "two URLs",
	"a=https://a.example/x;b=https://b.example/hunter2":     "two URLs",
	"a=https:///hunter2":                                    "no host",
	"a=hunter2://x":                                         "must start with",
	"a=smtp://me:hunter2#@mail.example":                     "percent-encode",
	"a=smtp://me:hunter2@mail.example?to=a@x.example":       "from=ADDRESS",
	"a=smtp://m.example?from=a@x.example&to=hunter2":        "recipient 1",
	"a=smtp://m.example?from=a@x.example&to=b@x&hunter2=1":  "unknown option",
	"a=smtp://m.example?from=a@x%0D%0ABcc:hunter2@x&to=b@x": "plain e-mail addresses",
	"a=telegram://hunter2@telegram?chats=1":                 "BOT_TOKEN",
	"a=telegram://1:hunter2@telegram?chats=":                "BOT_TOKEN",
	"a=teams://hunter2@tenant/a/b/c?host=x.example":         "Teams workflow",
}

func TestAWrongRouteIsNamedAndNotQuoted(t *testing.T) {
	for list, want := range wrongRoutes {
		if err := (RouteSettings{Routes: list}).Check(); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %q", list, err, want)
		}
	}
}

func FuzzRoutes(f *testing.F) {
	for list := range wrongRoutes {
		f.Add(list)
	}
	f.Fuzz(func(t *testing.T, list string) {
		if err := (RouteSettings{Routes: list}).Check(); err != nil && strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q gave %v", list, err)
		}
	})
}

// routeTo makes the rig's Sender one with these routes, in which @ stands for the rig's receiver.
func (r *rig) routeTo(url, routes string) RouteSettings {
	settings := RouteSettings{URL: url, Routes: strings.ReplaceAll(routes, "=@", "="+r.url)}
	r.pass(lapse)
	r.Sender = r.replicaWith(settings)
	return settings
}

func routesOf(received []delivery) string {
	var routes []string
	for _, d := range received {
		routes = append(routes, d.Route)
	}
	return strings.Join(slices.Sorted(slices.Values(routes)), " ")
}

func TestEachRouteGetsItsAppsEventsOnce(t *testing.T) {
	r := newRig(t)
	other := r.replicaWith(r.routeTo(r.url+"/webhook", "shop=@/shop,blog=@/blog,*=@/all,shop=@/all"))
	for app, want := range map[string]string{"shop": "all shop webhook", "blog": "all blog webhook", "wiki": "all webhook", "": "all webhook"} {
		r.report("ada", app, "no price in "+app)
		if got := routesOf(r.expect(strings.Repeat("group.new ", len(strings.Fields(want))), other)); got != want {
			t.Errorf("the event of %q reached %s, want %s", app, got, want)
		}
	}
	r.reads(30)
	if got := routesOf(r.expect("health.degraded health.degraded", other)); got != "all webhook" {
		t.Errorf("health reached %s", got)
	}
	if stored := r.sql(`SELECT r::text FROM clienterrors_route r UNION ALL SELECT o::text FROM clienterrors_outbox o`); strings.Contains(stored, "hunter2") {
		t.Errorf("the database holds %s", stored)
	}
}

func TestAStormInOneAppLeavesAnothersPlaces(t *testing.T) {
	r := newRig(t)
	r.routeTo(r.url, "shop=@/shop")
	r.newBugs("ada", 30)
	r.expect(strings.Repeat("group.new ", 10))
	r.report("ada", "shop", "checkout failed")
	if got := routesOf(r.expect("group.new")); got != "shop" {
		t.Errorf("it reached %s", got)
	}
}

func TestOnlyTheRouteThatFailedIsTriedAgainOrStopped(t *testing.T) {
	r := newRig(t)
	r.routeTo("", "*=@/200,*=@/410,*=@/503")
	r.handles(func(w http.ResponseWriter, req *http.Request) {
		status, _ := strconv.Atoi(path.Base(req.URL.Path))
		w.Header().Set("Retry-After", "60")
		w.WriteHeader(status)
	})
	r.newBugs("ada", 1)
	r.expect("group.new group.new group.new")
	r.pass(time.Minute)
	r.newBugs("ada", 1)
	if got := routesOf(r.expect("group.new group.new group.new")); got != "200 503 503" {
		t.Errorf("got %s", got)
	}

	r.routeTo("", "*=@/200")
	r.expectOutcomes("[[delivered] [delivered]]")
}

func TestARouteThatHangsDelaysNoOther(t *testing.T) {
	r := newRig(t)
	var attempts atomic.Int32
	ctx, stop := context.WithCancel(t.Context())
	hung := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		attempts.Add(1)
		<-ctx.Done()
	}))
	defer hung.Close()
	r.routeTo(hung.URL, "*=@/quick")
	r.newBugs("ada", 10)
	var running sync.WaitGroup
	running.Go(func() { r.Run(ctx) })
	defer running.Wait()
	defer stop()
	testkit.Eventually(t, func() error {
		r.mu.Lock()
		defer r.mu.Unlock()
		if len(r.received) < 10 || attempts.Load() == 0 {
			return fmt.Errorf("%d events have arrived", len(r.received))
		}
		return nil
	})
	if attempts.Load() == 10 {
		t.Error("the quick route has waited for the other")
	}
}

func TestEventsWaitWhileNoReplicaRuns(t *testing.T) {
	r := newRig(t)
	settings := r.routeTo("", "shop=@/shop")
	r.report("ada", "shop", "no price")
	r.must(r.queue(t.Context()))
	r.pass(time.Hour)
	r.report("ada", "shop", "no stock") // A sweep groups reports so, with no Sender.
	r.Sender = r.replicaWith(settings)
	r.expect("group.new group.new")
}

func TestWaitingEventsOutliveANewPassword(t *testing.T) {
	ids := map[string]bool{}
	for _, password := range []string{"old", "new"} {
		routes, err := RouteSettings{Routes: strings.ReplaceAll(
			"*=smtp://me:PW@m.example?from=a@x&to=b@x,*=https://me:PW@a.example,*=telegram://1:PW@telegram?chats=2", "PW", password)}.routes()
		testkit.Must(t, err)
		for _, r := range routes {
			ids[r.id] = true
		}
	}
	if len(ids) != 3 {
		t.Errorf("the routes have the ids %v", ids)
	}
}
