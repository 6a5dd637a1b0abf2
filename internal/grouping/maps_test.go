package grouping_test

import (
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"testing"

	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/remote"
	"github.com/clienterrors/clienterrors/internal/sourcemap"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

// upload gives a script a map by which all of it comes from one function.
func (s service) upload(version, script, function string) {
	s.t.Helper()
	answer := s.Do(http.MethodPut, sourcemap.Route+"?appVersion="+version+"&file=assets/"+script, s.AdminToken(), object{
		"version": 3, "sources": []string{"src/" + function + ".js"}, "names": []string{}, "mappings": "AACA",
		"sourcesContent": []string{fmt.Sprintf("function %s() {\n  throw refusal(%[1]q)\n}", function)},
	})
	s.equal("upload", answer.Status, http.StatusOK)
}

func TestLateMapsMerge(t *testing.T) {
	s := start(t)
	s.Report("ann", crash("older", "1", "cart.js", "The card was refused"))
	older := s.groupOf("older")
	s.Report("ann", crash("newer", "1", "pay.js", "The card was refused"))
	s.Report("bob", crash("newer", "1", "pay.js", "The card was refused"))
	newer := s.groupOf("newer")
	s.equal("groups without maps", s.groups(), 2)
	s.setStatus(newer, "resolved")
	s.wantEvents(2, 0)

	s.upload("1", "cart.js", "charge")
	s.upload("1", "pay.js", "charge")
	merged := s.groupOf("older")
	s.equal("the group", merged, group{ID: newer.ID, Title: newer.Title, Culprit: "charge (src/charge.js)", Status: "resolved", Count: 3, Users: 2})
	s.equal("groups", s.groups(), 1)
	s.equal("the group behind an old link", s.group(older.ID), merged)
	s.equal("the reports behind an old link", len(s.Reports(fmt.Sprint("groupId=", older.ID))), 3)
	s.wantEvents(2, 0)
}

func TestLateMapsSplit(t *testing.T) {
	s := start(t)
	s.Report("ann", crash("one", "1", "main.js", "The card was refused"))
	s.Settle()
	s.Report("bob", crash("two", "2", "main.js", "The card was refused"))
	s.equal("groups without maps", s.groups(), 1)
	before := s.groupOf("one")
	s.setStatus(before, "resolved")
	s.Report("bob", crash("two", "2", "main.js", "The card was refused"))

	s.upload("1", "main.js", "charge")
	s.upload("2", "main.js", "refund")
	one, two := s.groupOf("one"), s.groupOf("two")
	s.equal("counts and statuses", []any{one.Count, one.Status, two.Count, two.Status}, []any{1, "resolved", 2, "resolved"})
	s.equal("the old id", s.group(before.ID).ID, one.ID)
	s.wantEvents(1, 0)
}

func TestLateMapsPutNoStatusOnAnotherBug(t *testing.T) {
	s := start(t)
	s.Report("ann", crash("open", "1", "cart.js", "The card was refused"))
	s.Report("ann", crash("ignored", "1", "pay.js", "The card was refused"))
	s.Report("bob", crash("moves", "2", "pay.js", "The card was refused"))
	s.setStatus(s.groupOf("moves"), "ignored")

	s.upload("1", "cart.js", "charge")
	s.upload("1", "pay.js", "refund")
	s.upload("2", "pay.js", "charge")
	g := s.groupOf("open")
	s.equal("with maps", []any{g.Count, g.Status, s.groupOf("ignored").Status}, []any{2, "open", "ignored"})
}

func TestLateMapsRevealARegression(t *testing.T) {
	s := start(t)
	s.Report("ann", crash("old", "1", "cart.js", "The card was refused"))
	s.Report("ann", crash("decoy", "1", "pay.js", "The card was refused"))
	s.setStatus(s.groupOf("old"), "resolved")
	s.Report("bob", crash("new", "2", "pay.js", "The card was refused"))
	s.equal("without maps", s.groupOf("old").Status, "resolved")

	s.upload("1", "cart.js", "charge")
	s.upload("1", "pay.js", "refund")
	s.upload("2", "pay.js", "charge")
	g := s.groupOf("old")
	s.equal("with maps", []any{g.ID, g.Status, g.Regressed}, []any{s.groupOf("new").ID, "open", true})
	s.wantEvents(2, 1)
}

func TestLateMapsOfTheShopKeepEveryStatus(t *testing.T) {
	s := start(t)
	for _, captured := range apptest.Shop(t) {
		s.Report("ann", captured.Report, "User-Agent", captured.UserAgent)
	}
	s.Settle()
	var before struct{ Items []group }
	s.read("/groups?limit=100", &before)
	for _, g := range before.Items {
		s.setStatus(g, "ignored")
	}
	// From here on, announcing a group fails. TRUNCATE waits for the dispatcher, whose new rows a DELETE would miss.
	s.Exec(`TRUNCATE clienterrors_outbox; ALTER TABLE clienterrors_outbox ADD CONSTRAINT no_more_news CHECK (group_id IS NULL)`)

	for _, version := range []string{"1.1.0", "1.0.0"} {
		apptest.Must(t, remote.Client{Endpoint: s.URL, Token: s.AdminToken()}.Upload(
			t.Context(), io.Discard, filepath.Join(testkit.Root(t), "testdata", "shop", version), sourcemap.Build{AppVersion: version}))
		s.Settle()
		for _, report := range s.Reports("limit=100") {
			s.equal("status", s.group(report["groupId"]).Status, "ignored")
		}
		for _, g := range before.Items {
			s.equal("status behind an old link", s.group(g.ID).Status, "ignored")
		}
	}
}

// Rollup names its virtual modules with a NUL, which PostgreSQL refuses in text.
func TestNamesInAMapStopNothing(t *testing.T) {
	s := start(t)
	s.upload("1", "main.js", "vir\x00tual")
	s.Report("ann", crash("it", "1", "main.js", "The card was refused"))
	s.equal("count", s.groupOf("it").Count, 1)
}

// Without maps, the bug that 2.4.0 adds passes for one that 2.3.0 had.
func TestLateMapsLeaveAnIgnoredBugItsID(t *testing.T) {
	s, desk := start(t), apptest.CapturedIn(t, "desk/webpack")
	send := func(wanted func(c apptest.Captured) bool) {
		for _, c := range desk {
			if c.Report["requestId"] = c.Bug; wanted(c) {
				s.Report("ann", c.Report, "User-Agent", c.UserAgent)
			}
		}
		s.Settle()
	}
	send(func(c apptest.Captured) bool { return c.Report["appVersion"] == "2.3.0" })
	ignored := s.groupOf("length-unread")
	s.setStatus(ignored, "ignored")
	send(func(c apptest.Captured) bool { return c.Report["appVersion"] == "2.4.0" && c.Bug == "length-starred" })
	send(func(c apptest.Captured) bool { return c.Report["appVersion"] == "2.4.0" && c.Bug != "length-starred" })

	for _, version := range []string{"2.4.0", "2.3.0"} {
		apptest.Must(t, remote.Client{Endpoint: s.URL, Token: s.AdminToken()}.Upload(
			t.Context(), io.Discard, filepath.Join(testkit.Root(t), "testdata", "desk", "webpack", version), sourcemap.Build{AppVersion: version}))
		s.Settle()
	}
	for _, report := range s.Reports("limit=1000") {
		g, isUnread := s.group(report["groupId"]), report["requestId"] == "length-unread"
		s.equal(fmt.Sprint("the group of ", report["requestId"]), []bool{g.ID == ignored.ID, g.Status == "ignored"}, []bool{isUnread, isUnread})
	}
}
