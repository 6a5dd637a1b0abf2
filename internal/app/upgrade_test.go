package app_test

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

// testdata/upgrade holds a pg_dump of a database that version 0.1.0 wrote, and what
// its API answered. Its first 60 reports are the shop's, with the source maps of one
// of the two releases. It also has groups that an upload merged, each status, a
// regression, a release whose reports were deleted, and two rows that the app inserted.

type releasedAnswers struct {
	MergedID, MergedInto int64
	GroupOfReport        map[int64]int64
	Groups               []releasedGroup
}

type releasedGroup struct {
	ID, Count, Users, LatestReportID  int64
	Status, FirstVersion, LastVersion string
	Regressed                         bool
	FirstSeen, LastSeen               time.Time
}

func readUpgradeFile(t *testing.T, name string) []byte {
	file, err := os.Open("testdata/upgrade/" + name + ".gz")
	apptest.Must(t, err)
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	apptest.Must(t, err)
	content, err := io.ReadAll(unzipped)
	apptest.Must(t, err)
	return content
}

// compressionChoice is what the manual's backup leaves out, since some servers lack LZ4.
var compressionChoice = regexp.MustCompile(`(?m)^ALTER TABLE .* SET COMPRESSION lz4;$`)

// restoreDump returns a new database with the dump of a release, on which some statements have run.
func restoreDump(t *testing.T, release, statements string) (url string) {
	url = testkit.Database(t)
	dump := compressionChoice.ReplaceAll(readUpgradeFile(t, release+".sql"), nil)
	testkit.SQL(t, url, string(dump)+"RESET search_path; "+statements)
	return url
}

// startUpgraded restores the dump, runs some statements on it, and starts today's service there.
func startUpgraded(t *testing.T, statements string) (*apptest.Service, releasedAnswers) {
	testkit.Slow(t)
	t.Parallel()
	url := restoreDump(t, "0.1.0", statements)
	var answers releasedAnswers
	content, err := os.ReadFile("testdata/upgrade/answers.json")
	apptest.Must(t, err)
	apptest.Must(t, json.Unmarshal(content, &answers))
	return apptest.StartOn(t, url, append([]string{"--sweep-every", "0"}, noLimit...)...), answers
}

func groupOfEachReport(t *testing.T, s *apptest.Service) map[int64]int64 {
	groups := map[int64]int64{}
	for _, r := range decoded[struct{ Items []struct{ ID, GroupID int64 } }](t, s.Get("?limit=200", s.AdminToken())).Items {
		groups[r.ID] = r.GroupID
	}
	return groups
}

// The database has a publication, as for a data warehouse, under which an update needs a replica identity.
func TestDatabaseOfTheFirstReleaseOpensWhole(t *testing.T) {
	s, before := startUpgraded(t, "CREATE PUBLICATION everything FOR ALL TABLES")
	s.Settle()
	groups := decoded[struct{ Items []releasedGroup }](t, s.Get("/groups?status=all&limit=100&sort=count", s.AdminToken())).Items
	if !slices.Equal(groups, before.Groups) {
		t.Errorf("the groups:\n got %v\nwant %v", groups, before.Groups)
	}
	if got := groupOfEachReport(t, s); !maps.Equal(got, before.GroupOfReport) {
		t.Errorf("the reports' groups:\n got %v\nwant %v", got, before.GroupOfReport)
	}

	merged := decoded[struct {
		ID      int64
		Culprit string
	}](t, s.Get(fmt.Sprint("/groups/", before.MergedID), s.AdminToken()))
	if merged.ID != before.MergedInto || merged.Culprit != "charge (src/charge.js)" {
		t.Errorf("a link to a merged group leads to %+v", merged)
	}
	if list := s.Get("/groups?status=all&limit=100", s.AdminToken()); strings.Contains(list.Body, "zelda@") {
		t.Error("a title still has unscrubbed text from a row that the app inserted")
	}
	if events := testkit.SQL(t, s.DatabaseURL, `SELECT id FROM clienterrors_group WHERE unannounced IS NOT NULL`); len(events) > 0 {
		t.Errorf("old groups wait to be announced: %v", events)
	}
}

func TestKnownBugsKeepTheirGroupsAndStatusesAfterTheUpgrade(t *testing.T) {
	s, before := startUpgraded(t, "")
	last := int64(0)
	for id := range before.GroupOfReport {
		last = max(last, id)
	}
	shop := apptest.Shop(t)
	for _, captured := range shop {
		s.Report("dee", captured.Report, "User-Agent", captured.UserAgent)
	}
	s.Settle()
	after := groupOfEachReport(t, s)
	for i, captured := range shop {
		if got, want := after[last+1+int64(i)], before.GroupOfReport[1+int64(i)]; got != want {
			t.Errorf("report %d, of %s, is in group %d and not %d", i+1, captured.Bug, got, want)
		}
	}
	for _, g := range before.Groups {
		if now := decoded[releasedGroup](t, s.Get(fmt.Sprint("/groups/", g.ID), s.AdminToken())); now.Status != g.Status {
			t.Errorf("group %d was %s, and is %s", g.ID, g.Status, now.Status)
		}
	}

	// This bug was resolved when 3.0 and 3.1 had it, and the reports of 3.1 are deleted.
	for _, step := range [][2]string{{"3.1", "resolved"}, {"3.2", "open"}} {
		s.Report("dee", map[string]any{
			"scope": "window.error", "errorName": "Error", "message": "No mailbox is set up", "appVersion": step[0],
			"stack": "Error: No mailbox is set up\n    at a (https://app.test/assets/mail.js:1:20)",
		})
		s.Settle()
		group := s.Reports("requestId=resolved")[0]["groupId"]
		if status := s.Get(fmt.Sprint("/groups/", group), s.AdminToken()).JSON["status"]; status != step[1] {
			t.Errorf("after a report of %s the group is %v", step[0], status)
		}
	}
}

// The released service had stopped before it could follow this delete.
func TestUpgradeFollowsDeletesThatWereNotYetCounted(t *testing.T) {
	s, before := startUpgraded(t, `DELETE FROM assistant_client_error WHERE user_id = 'ann'`)
	s.Settle()
	counts := map[int64]int64{}
	for id, group := range groupOfEachReport(t, s) {
		if counts[group]++; group != before.GroupOfReport[id] {
			t.Errorf("report %d has moved to group %d", id, group)
		}
	}
	groups := decoded[struct {
		Items []struct {
			ID, Count int64
			Title     string
		}
	}](t, s.Get("/groups?status=all&limit=100", s.AdminToken())).Items
	for _, g := range groups {
		if g.Count != counts[g.ID] || g.Title == "" {
			t.Errorf("%+v has %d reports", g, counts[g.ID])
		}
	}
	if len(groups) != len(counts) {
		t.Errorf("%d groups are listed, of %d", len(groups), len(counts))
	}
}
