package webhook

import (
	"strings"
	"testing"
	"time"

	"github.com/clienterrors/clienterrors/internal/figures"
)

func asLine(headline string, details []string) string {
	return message{Headline: headline, Details: details}.line()
}

func TestTheTextOfAGroupEvent(t *testing.T) {
	full := groupData{Environment: "production", AppVersion: "1.4.0", Group: figures.Group{
		ID: 3, Title: "RangeError: Invalid time value", Culprit: "formatDate (src/date.ts)", Caller: "Invoice (src/Invoice.tsx)",
		App: new("shop"), Assignee: new("ada"), Filtered: figures.Figures{Count: 5, Users: 2},
	}}
	bare := groupData{Group: figures.Group{ID: 4, Title: "it broke", Filtered: figures.Figures{Count: 1, Anonymous: 1}}}
	spiking := bare
	spiking.Filtered, spiking.Spike = figures.Figures{Count: 90, Users: 1, Anonymous: 3}, &Spike{80, time.Date(2030, 1, 1, 9, 0, 0, 0, time.UTC), 4}
	for got, want := range map[string]string{
		asLine(groupText(GroupNew, full)): "New client error (group 3): RangeError: Invalid time value · in formatDate (src/date.ts) · " +
			"via Invoice (src/Invoice.tsx) · app shop · environment production · release 1.4.0 · assigned to ada · 5 reports from 2 users",
		asLine(groupText(GroupRegressed, bare)): "A resolved client error is back (group 4): it broke · 1 report from signed-out visitors",
		asLine(groupText(GroupSpiking, spiking)): "A client error is spiking (group 4): it broke · 80 reports since 09:00 UTC, usually up to 4 an hour · " +
			"90 reports from 1 user and signed-out visitors in all",
		asLine(summaryText(summaryData{New: 2, Spiking: 1})): "Too many client errors to list: 2 more new, 1 more spiking. The console has them all.",
	} {
		if got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestEveryReportedPartOfATextIsInert(t *testing.T) {
	const live = "<!here>\n@all https://pay.example"
	text := asLine(groupText(GroupNew, groupData{Environment: live, AppVersion: live, Group: figures.Group{Title: live, Culprit: live, Caller: live, App: new(live), Assignee: new(live)}}))
	text += asLine(summaryText(summaryData{Groups: []heldGroup{{Title: live}, {Title: live, Regressed: true}}}))
	if strings.Count(text, inert(live)) != 9 || strings.ContainsAny(text, "<@\n") {
		t.Errorf("got %s", text)
	}
}

func TestAnEventCountsTheUsersOfItsEnvironmentAndLinksToItsGroup(t *testing.T) {
	r := newRig(t)
	r.consoleURL = "https://shop.example/errors/console"
	r.burst("no price", "staging", 7)
	r.expect("")
	r.sql(`INSERT INTO assistant_client_error (user_id, scope, message, environment, app_version) VALUES ('ada', 'cart', 'no price', 'production', '1.4.0')`)
	r.group()
	got := r.expect("group.new")[0]
	if got.URL != r.consoleURL+"/groups/1" || !strings.HasSuffix(got.Text, "environment production · release 1.4.0 · 1 report from 1 user "+got.URL) ||
		got.Data["environment"] != "production" || got.Data["appVersion"] != "1.4.0" || got.Data["users"] != 8.0 {
		t.Errorf("got %+v", got)
	}
}
