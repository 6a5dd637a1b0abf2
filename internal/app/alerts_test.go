package app_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/internal/app"
	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

// recordPosts returns the URL of a server, and a line for each request that it gets: the target, the webhook's id and the body.
func recordPosts(t *testing.T) (string, *apptest.Buffer) {
	var received apptest.Buffer
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_, _ = fmt.Fprintln(&received, r.RequestURI, r.Header.Get("Webhook-Id"), string(body))
	}))
	t.Cleanup(server.Close)
	return server.URL, &received
}

func awaitText(t *testing.T, in *apptest.Buffer, text string) {
	t.Helper()
	apptest.Eventually(t, text, func() bool { return strings.Contains(in.String(), text) })
}

func TestAnAlertLinksToTheRepositoryAndNamesTheAssignee(t *testing.T) {
	t.Parallel()
	url, received := recordPosts(t)
	s := apptest.Start(t, "--source-url", "https://git.example/blob/{version}/{path}#L{line}",
		"--alert-routes", "shop=http://"+testkit.FreeAddr(t)+"/hunter2,shop="+url+"/shop?a=1,2,blog="+url+"/blog")
	_, err := upload(t, s, "1.0.0", buildFolder(t, "pay.js", "a()", "pay.js.map", mapTo("src/pay.ts", "")), "--app", "shop")
	apptest.Must(t, err)
	report := object{"scope": "cart", "message": "no price", "app": "shop", "appVersion": "1.0.0", "stack": "Error: no price\n    at a (https://shop.example/pay.js:1:1)"}
	s.Report("ada", report)
	awaitText(t, received, "group.new")
	const source = "https://git.example/blob/1.0.0/src/pay.ts#L2"
	testkit.WantText(t, received.String(), "/shop?a=1,2 ", "· source "+source, `"sourceUrl":"`+source)

	s.Do(http.MethodPatch, "/groups/1", s.AdminToken(), object{"status": "resolved", "assignee": "bob"})
	report["appVersion"] = "1.0.1"
	_, err = upload(t, s, "1.0.1", buildFolder(t, "pay.js", "a()", "pay.js.map", mapTo("src/pay.ts", "")), "--app", "shop")
	apptest.Must(t, err)
	s.Report("ada", report)
	awaitText(t, received, "assigned to bob")

	awaitText(t, s.Log, "connection refused")
	if s.Metric(`clienterrors_webhook_oldest_pending_seconds{route="route-1"}`) == 0 {
		t.Error("the dead route does not show in the metrics")
	}
	if all := received.String() + s.Log.String(); strings.Contains(all, "hunter2") || strings.Contains(all, "/blog") {
		t.Errorf("got %s", all)
	}
}

func TestAlertsThatTheLastReleaseLeftAreDelivered(t *testing.T) {
	t.Parallel()
	url, received := recordPosts(t)
	database := restoreDump(t, "0.2.0", `UPDATE clienterrors_outbox SET created_at = now(), due_at = now()`)
	waiting := testkit.SQL(t, database, `
		SELECT o.id FROM clienterrors_outbox o LEFT JOIN clienterrors_group g ON g.id = group_id
		WHERE outcome IS NULL AND merged_into IS NULL AND status IS DISTINCT FROM 'ignored'`)
	if len(waiting) < 10 {
		t.Fatalf("the dump has %d events", len(waiting))
	}
	apptest.StartOn(t, database, "--webhook-url", url, "--sweep-every", "0")
	for _, event := range waiting {
		awaitText(t, received, event[0])
	}
}

func TestTheCommandThatSendsATestAlert(t *testing.T) {
	url, received := recordPosts(t)
	t.Setenv("CLIENTERRORS_ALERT_ROUTES", "shop="+url+"/shop?to=a,b, blog=http://"+testkit.FreeAddr(t)+"/hunter2")
	run := func(args ...string) string {
		var command app.AlertsTest
		_, err := app.Parse(&command, args)
		apptest.Must(t, err)
		var out strings.Builder
		err = command.Run(t.Context(), &app.Process{Stdout: &out})
		return fmt.Sprint(out.String(), err)
	}
	testkit.WantText(t, run(), "route-1  shop  delivered\nroute-2  blog  failed: connection refused\nthe test alert did not reach 1 of 2 routes")
	testkit.WantText(t, run("shop"), "delivered\n<nil>")
	testkit.WantText(t, run("wiki"), "there is no route")
	testkit.WantText(t, received.String(), "/shop?to=a,b ", `"type":"test"`)
}

func TestAWorseReleaseReachesItsRoute(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	url, received := recordPosts(t)
	s := apptest.Start(t, append(noLimit, "--alert-routes", "shop="+url, "--url", "https://shop.example/errors")...)
	startSessions(t, s, "1.0.0", 100, 1, "no price")
	startSessions(t, s, "1.1.0", 100, 40, "no price")
	awaitText(t, received, "release.worse")
	testkit.WantText(t, received.String(), "Release 1.1.0 of shop is worse than the one before · 1.1.0 is worse than 1.0.0: ",
		" https://shop.example/errors/console/releases?app=shop")
}
