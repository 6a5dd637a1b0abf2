package app_test

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"testing"
	"time"

	"github.com/clienterrors/clienterrors/internal/apptest"
)

// startWithGroups starts a service that has one group for each message, and returns their ids.
func startWithGroups(t *testing.T, messages ...string) (s *apptest.Service, ids []any) {
	s = apptest.Start(t)
	for _, message := range messages {
		s.Report("ada", object{"scope": "test", "message": message, "appVersion": "1.0.0"})
		s.Settle()
		ids = append(ids, s.Reports("")[0]["groupId"])
	}
	return s, ids
}

func groupPage(t *testing.T, s *apptest.Service, id any) *pageView {
	t.Helper()
	return visit(t, s, fmt.Sprint("/console/groups/", id))
}

func TestANoteAloneChangesNoStatusAndItsLinksWork(t *testing.T) {
	t.Parallel()
	s, ids := startWithGroups(t, "cart is lost")
	stale := groupPage(t, s, ids[0])
	stale.submit("/groups/", "status=resolved&resolvedIn=1.1.0")
	noted := stale.submit("/groups/", "resolvedIn=&note="+url.QueryEscape("<b>See</b> https://git.example/pull/412?a=1&b=2.")).sees("resolved in 1.1.0", "<b>See</b>")
	wantPage(t, noted.page, 200, `<a href="https://git.example/pull/412?a=1&b=2" rel="noreferrer">`)

	s.Report("bob", object{"scope": "test", "message": "cart is lost", "appVersion": "1.0.0"})
	s.Settle()
	explanation := s.Get(fmt.Sprint("/groups/", ids[0]), s.AdminToken()).JSON["stillHit"].(object)["explanation"].(string)
	groupPage(t, s, ids[0]).sees("Still being hit", explanation)
}

func TestAGroupIsIgnoredUntilATime(t *testing.T) {
	t.Parallel()
	s, ids := startWithGroups(t, "cart is lost")
	group := groupPage(t, s, ids[0])
	wantPage(t, group.submit("/groups/", "status=ignored&until=2001-02-03T04:05").page, 400, "no time in the future")
	group = group.submit("/groups/", "status=ignored&until=2090-02-03T04:05").sees("ignored until 3 Feb 2090, 04:05")
	group = group.submit("/groups/", "status=ignored&days=7")
	until := func() any { return s.Get(fmt.Sprint("/groups/", ids[0]), s.AdminToken()).JSON["ignoredUntil"] }
	if at, err := time.Parse(time.RFC3339, fmt.Sprint(until())); err != nil || time.Until(at).Round(24*time.Hour) != 7*24*time.Hour {
		t.Errorf("a week ends at %v", until())
	}
	if group.submit("/groups/", "status=ignored"); until() != nil {
		t.Errorf("a group that is ignored for good opens at %v", until())
	}
}

func TestTheListNarrowsByAssignee(t *testing.T) {
	t.Parallel()
	s, ids := startWithGroups(t, "cart is lost", "search has gone", "till is shut")
	groupPage(t, s, ids[0]).submit("/groups/", "assignee=me").sees("Assigned to admin")
	second := groupPage(t, s, ids[1]).submit("/groups/", "assignee=grace")
	list := visit(t, s, "/console").sees("3 groups")
	list.click("Mine").sees("1 group", "cart is lost")
	list.click("Unassigned").sees("1 group", "till is shut")
	list.click("Assigned to grace").sees("1 group", "search has gone")
	second.submit("/groups/", "assignee=")
	list.click("Unassigned").sees("2 groups")
}

func TestAnActionOnAllThatMatchReachesEveryPageAndNoOtherGroup(t *testing.T) {
	t.Parallel()
	s, _ := startWithGroups(t, "cart is lost", "cart has gone", "cart would not open", "till is shut")
	list := visit(t, s, "/console?q=cart&limit=1").sees("All 3 that match")
	list.submit("/console/groups", "all=true&status=resolved").sees("Resolved 3 groups.", "No open groups match")
	visit(t, s, "/console").sees("1 group", "till is shut")
}

func TestDeletingAsksFirstAndTakesOnlyWhatItNamed(t *testing.T) {
	t.Parallel()
	s, ids := startWithGroups(t, "junk is here", "junk came again", "till is shut")
	question := visit(t, s, "/console?q=junk").submit("/delete", "all=true").sees("Delete 2 groups?", "junk is here")
	s.Report("bob", object{"scope": "test", "message": "the junk filter broke"})
	if s.Settle(); s.Count("true") != 4 {
		t.Fatal("the question deleted reports")
	}
	named := regexp.MustCompile(`name="group" value="([^"]*)"`).FindStringSubmatch(question.page.Body)[1]
	wantPage(t, s.Do(http.MethodPost, "/console/delete", s.Token("ada"), "confirmed=true&group="+named, "Content-Type", formType), 403)
	question.submit("/delete", "confirmed=true&group="+named).sees("Deleted 2 groups.", "the junk filter broke").misses("junk is here")
	apptest.Eventually(t, "the reports to go", func() bool { return s.Count("true") == 2 })

	stale := visit(t, s, "/console").submit("/console/groups", fmt.Sprintf("status=ignored&group=%v,%v", ids[0], ids[2]))
	wantPage(t, stale.page, 404, "nothing was changed")
}

func TestOnePartIsTakenOutOfAMergedGroup(t *testing.T) {
	t.Parallel()
	s, ids := startWithGroups(t, "cart is lost", "basket has gone", "till is shut")
	groupPage(t, s, ids[2]).submit("/groups/", "note=Another+cause")
	merged := visit(t, s, "/console").submit("/merge", "all=true").sees("Merged 3 groups.", "till is shut Another cause")
	merged.submit("/unmerge", fmt.Sprint("part=", ids[2])).sees("Reports 2", "basket has gone").misses("till is shut")
	groupPage(t, s, ids[2]).sees("Reports 1", "Another cause")
}
