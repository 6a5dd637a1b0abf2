package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

func TestMaintenanceRefusesWhereNoDatabaseExists(t *testing.T) {
	dataDir, url := filepath.Join(t.TempDir(), "mistyped"), testkit.Database(t)
	for setting, want := range map[string]string{"DATA_DIR=" + dataDir: "no database in " + dataDir, "DATABASE_URL=" + url: "has no reports table"} {
		for _, command := range []string{"erase ada", "sweep", "sweep --dry-run", "rescrub"} {
			output, err := shell{t, []string{"CLIENTERRORS_" + setting}}.command(strings.Fields(command)...).CombinedOutput()
			if testkit.WantText(t, string(output), want); err == nil {
				t.Errorf("%s succeeded", command)
			}
		}
	}
	if _, err := os.Stat(dataDir); !os.IsNotExist(err) || len(testkit.SQL(t, url, "SELECT 1 FROM pg_tables WHERE schemaname = 'public'")) > 0 {
		t.Error("a database was made")
	}
}

func TestMaintenanceNamesItsDatabase(t *testing.T) {
	url := testkit.Database(t)
	sh := shell{t, []string{"CLIENTERRORS_DATABASE_URL=" + url + "&password=hush"}}
	name := "the database " + testkit.SQL(t, url, "SELECT current_database()")[0][0] + " at /"
	for _, command := range []string{"migrate", "erase ada", "sweep", "rescrub"} {
		output := sh.output("", strings.Fields(command)...)
		if testkit.WantText(t, output, name); strings.Contains(output, "hush") {
			t.Errorf("the password was printed: %s", output)
		}
	}
	testkit.WantText(t, sh.output("", "erase", "ada"), "That user has no reports")
}

func TestSweepThinsWithNoServiceRunning(t *testing.T) {
	url := testkit.Database(t)
	sh := shell{t, []string{"CLIENTERRORS_DATABASE_URL=" + url, "CLIENTERRORS_MAX_REPORTS=100"}}
	sh.output("", "migrate")
	testkit.SQL(t, url, `INSERT INTO assistant_client_error (scope, message, create_date)
		SELECT 's', 'm', now() - age FROM generate_series(1, 300), unnest('{1 day, 40 days}'::interval[]) age`)
	testkit.WantText(t, sh.output("", "sweep", "--dry-run"), "Would thin up to 200 reports")
	testkit.WantText(t, sh.output("", "sweep"), "Thinned 200 reports")
	if n := testkit.SQL(t, url, "SELECT count(*) FROM assistant_client_error")[0][0]; n != "100" {
		t.Errorf("%s reports are left", n)
	}
}

func TestRescrubReachesAllThatWasDerived(t *testing.T) {
	testkit.Slow(t)
	s := apptest.Start(t)
	release := func(plate string) map[string]any {
		return map[string]any{"app": "shop plate=" + plate, "environment": "test plate=" + plate, "appVersion": "1.0 plate=" + plate}
	}
	// These become one release, and the last already has its name.
	for _, plate := range []string{"zebra", "zebras", "[secret]"} {
		session := release(plate)
		session["started"] = true
		s.Do(http.MethodPost, "/session", s.Token("ada"), session)
	}
	report := release("zebra")
	report["scope"], report["message"], report["route"] = "s", "no car with plate=zebra", "/cars/plate=zebra"
	s.Report("bob", report)
	report["firstCrash"] = true
	s.Report("ada", report)
	s.Settle()
	group := fmt.Sprint("/groups/", s.Reports("")[0]["groupId"])
	s.Do(http.MethodPatch, group, s.AdminToken(), `{"status":"resolved"}`)
	s.Stop()

	sh := shell{t, []string{"CLIENTERRORS_DATABASE_URL=" + s.DatabaseURL, "CLIENTERRORS_SCRUB_KEYS=plate"}}
	testkit.WantText(t, sh.output("", "rescrub", "--dry-run"), "Would change 2 of 2 reports", "Would change 2 releases in the counts of sessions")
	testkit.WantText(t, sh.output("", "rescrub"), "  message: 2\n", "Changed 2 releases in the counts of sessions")
	for _, table := range testkit.SQL(t, s.DatabaseURL, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'") {
		rows := fmt.Sprint(testkit.SQL(t, s.DatabaseURL, "SELECT t FROM "+table[0]+" t"))
		if strings.Contains(rows, "zebra") || strings.Contains(rows, fmt.Sprintf("%x", "zebra")) {
			t.Errorf("%s still holds %s", table[0], rows)
		}
	}
	s = apptest.StartOn(t, s.DatabaseURL)
	s.Settle()
	if got := s.Get(group, s.AdminToken()); got.JSON["status"] != "resolved" || got.JSON["count"] != 2.0 || got.JSON["title"] != "no car with plate=[secret]" {
		t.Errorf("the group is %s", got)
	}
	testkit.WantText(t, s.Get("/releases", s.AdminToken()).String(), `"sessions":3`, `"crashFreeRate":0.66`)
}

func TestEraseSaysWhatItRemovedAndEditsNoNote(t *testing.T) {
	s := apptest.Start(t, "--admins", "ada@example.com")
	s.Report("412", map[string]any{"scope": "s", "message": "cart is lost"})
	s.Report("bob", map[string]any{"scope": "s", "message": "cart is lost", "stack": "at pay (https://app.test/main.js:412:412)"})
	s.Report("bob", map[string]any{"scope": "s", "message": "No friend 412"})
	s.Settle()
	group := fmt.Sprint("/groups/", s.Reports("userId=412")[0]["groupId"])
	for _, note := range []string{"Fixed in PR 412", "Not in PR 4120"} {
		s.Do(http.MethodPatch, group, s.Token("ada@example.com"), map[string]any{"note": note, "assignee": "me"})
	}

	sh := shell{t, []string{"CLIENTERRORS_DATABASE_URL=" + s.DatabaseURL}}
	output := sh.output("", "erase", "412")
	testkit.WantText(t, output, "Deleted 1 report of")
	testkit.WantText(t, output, "mentioned in 1 note and in 1 report of other people")
	testkit.WantText(t, sh.output("", "erase", "Ada@Example.com"), "from 2 actions in the groups' histories, and unassigned 1 group")
	history := s.Get(group+"/history", s.AdminToken()).Body
	if testkit.WantText(t, history, "Fixed in PR 412"); strings.Contains(history+s.Get(group, s.AdminToken()).Body, "ada@") {
		t.Errorf("the teammate is still named: %s", history)
	}
}
