package app_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

// testdata/upgrade also holds a pg_dump of a database that version 0.2.0 wrote, and its
// API's answers by route. It has the shop's reports and one release's maps, then an app
// "mail" with each status, notes, a merge and a regression, and undelivered webhook events.

// firstDifference returns where today's answer lacks or changes a part of the released one, or "".
func firstDifference(released, today any) string {
	switch released := released.(type) {
	case map[string]any:
		today, _ := today.(map[string]any)
		for name, member := range released {
			// A title is worded by today's rules.
			if difference := firstDifference(member, today[name]); difference != "" && name != "title" {
				return "." + name + difference
			}
		}
		return ""
	case []any:
		if today, _ := today.([]any); len(today) == len(released) {
			for i := range released {
				if difference := firstDifference(released[i], today[i]); difference != "" {
					return fmt.Sprintf("[%d]%s", i, difference)
				}
			}
			return ""
		}
	default:
		if released == today {
			return ""
		}
	}
	return fmt.Sprintf(" was %.300s, and is %.300s", fmt.Sprint(released), fmt.Sprint(today))
}

func TestDatabaseOfTheSecondReleaseGivesTheSameAnswers(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	s := apptest.StartOn(t, restoreDump(t, "0.2.0", "CREATE PUBLICATION everything FOR ALL TABLES"), "--sweep-every", "0")
	s.Settle()
	var answers map[string]map[string]any
	// What is stored is scrubbed by today's rules as it is read.
	recorded := shopsCustomers.Replace(string(readUpgradeFile(t, "0.2.0-answers.json")))
	apptest.Must(t, json.Unmarshal([]byte(recorded), &answers))
	for route, released := range answers {
		if difference := firstDifference(released, s.Get(route, s.AdminToken()).JSON); difference != "" {
			t.Errorf("GET %s: %s", route, difference)
		}
	}

	// This bug was resolved in 3.2, and 3.1 has had it since.
	for _, step := range [][2]string{{"3.1", "resolved"}, {"3.2", "open"}} {
		s.Report("dee", object{"scope": "window.error", "errorName": "Error", "message": "No mailbox is set up", "app": "mail", "appVersion": step[0]})
		s.Settle()
		group := s.Get(fmt.Sprint("/groups/", s.Reports("userId=dee")[0]["groupId"]), s.AdminToken()).JSON
		if group["status"] != step[1] || group["firstVersion"] != "3.0" {
			t.Errorf("after a report of %s the group is %v", step[0], group)
		}
	}
}
