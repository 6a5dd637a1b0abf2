package grouping_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/sourcemap"
	"github.com/clienterrors/clienterrors/internal/store"
	"github.com/clienterrors/clienterrors/internal/testkit"
	"github.com/clienterrors/clienterrors/retention"
)

// tablesWith searches every column of every table, packed ones too.
func tablesWith(t testing.TB, url, text string) (tables []string) {
	for _, table := range testkit.SQL(t, url, `SELECT tablename FROM pg_tables WHERE schemaname = current_schema() ORDER BY 1`) {
		if len(testkit.SQL(t, url, `SET bytea_output = escape;
			SELECT 1 FROM `+table[0]+` t WHERE t::text ILIKE '%`+text+`%' LIMIT 1`)) > 0 {
			tables = append(tables, table[0])
		}
	}
	return tables
}

// withZelda stores reports of zelda, whose name is in every field that it can be
// in: some in groups of their own, and one that gives a shared group its title.
func withZelda(t *testing.T) service {
	s := start(t)
	s.upload("1", "lists.js", "openList")
	shared := crash("shared", "1", "lists.js", `No such list "Zelda at home"`)
	shared["route"] = "/people/zelda"
	shared["environment"] = "zelda-laptop"
	s.Report("zelda", shared)
	s.Report("zelda", crash("own", "zelda-build", "zelda.js", "Zelda has no cart"))
	s.Exec(`INSERT INTO assistant_client_error (user_id, scope, error_name, message, browser, os) VALUES ('zelda', 'zelda', 'ZeldaError', 'x', 'Zelda 1', 'Zelda 2')`)
	s.setStatus(s.groupOf("own"), "resolved")
	s.Report("bob", crash("kept", "1", "lists.js", `No such list "tools"`))
	_, err := grouping.NewTriage(newEngine(s.open())).Update(t.Context(), []int64{int64(s.groupOf("kept").ID)}, grouping.Change{
		Status: grouping.Ignored, Assignee: new("zelda"), By: grouping.Actor{UserID: "zelda", Name: "Zelda Z"},
	})
	apptest.Must(t, err)
	s.equal("the title before", s.groupOf("kept").Title, `Error: No such list "Zelda at home"`)
	s.equal("the tables before", tablesWith(s.t, s.DatabaseURL, "zelda"), []string{
		"assistant_client_error", "clienterrors_group", "clienterrors_group_block", "clienterrors_group_history", "clienterrors_group_hour",
		"clienterrors_group_signature", "clienterrors_group_user", "clienterrors_label", "clienterrors_release",
	})
	return s
}

// wantZeldaGone looks at once: it does not give the worker time to tidy up.
func (s service) wantZeldaGone() {
	s.t.Helper()
	s.equal("the tables after", tablesWith(s.t, s.DatabaseURL, "zelda"), []string(nil))
}

func (s service) wantOnlyBob() {
	s.t.Helper()
	g := s.groupOf("kept")
	s.equal("the shared group", []any{g.Title, g.Count, g.Users, s.groups()}, []any{`Error: No such list "tools"`, 1, 1, 1})
}

func (s service) open() *store.Store {
	db, err := store.Open(s.t.Context(), s.DatabaseURL)
	apptest.Must(s.t, err)
	s.t.Cleanup(db.Close)
	return db
}

func TestEraseLeavesNothingInAnyTable(t *testing.T) {
	s := withZelda(t)
	s.equal("erasing", s.Do(http.MethodDelete, "/users/zelda", s.Token("zelda"), nil).JSON, object{"deleted": 3.0})
	s.wantZeldaGone()
	s.wantOnlyBob()
}

func TestEraseThatWasCutShortIsFinishedByTheNext(t *testing.T) {
	s := withZelda(t)
	s.Stop()
	s.Exec(`DELETE FROM assistant_client_error WHERE user_id = 'zelda'`)
	_, err := grouping.NewEraser(newEngine(s.open())).Erase(t.Context(), "zelda")
	apptest.Must(t, err)
	s.wantZeldaGone()
}

func TestEraseWaitsForAPassThatHasReadTheReports(t *testing.T) {
	s := start(t)
	// The pass stops at this table, after it has read the report.
	hold, err := s.DB.Begin(t.Context())
	apptest.Must(t, err)
	defer func() { _ = hold.Rollback(t.Context()) }()
	_, err = hold.Exec(t.Context(), `LOCK clienterrors_group_user`)
	apptest.Must(t, err)
	// Other work may wait for the table too, but only these two hold or want the lock of grouping.
	waitingFor := func(kind string) func() bool {
		return func() bool {
			return len(testkit.SQL(t, s.DatabaseURL, `
				SELECT 1 FROM pg_stat_activity JOIN pg_locks USING (pid) WHERE datname = current_database() AND wait_event = '`+kind+`'
				AND locktype = 'advisory' AND objid = hashtext('groups')::oid`)) > 0
		}
	}
	s.Report("zelda", crash("own", "1", "cart.js", "Zelda has no cart"))
	apptest.Eventually(t, "the pass", waitingFor("relation"))

	erased, db := make(chan error, 1), s.open()
	go func() { _, err := grouping.NewEraser(newEngine(db)).Erase(t.Context(), "zelda"); erased <- err }()
	apptest.Eventually(t, "the erasure to wait", waitingFor("advisory"))
	apptest.Must(t, hold.Rollback(t.Context()))
	apptest.Must(t, <-erased)
	s.wantZeldaGone()
}

func TestSweepLeavesNothingInAnyTable(t *testing.T) {
	s := withZelda(t)
	s.Stop()
	sweep := func(where string) {
		s.Exec(`UPDATE assistant_client_error SET create_date = now() - interval '31 days' WHERE ` + where)
		_, err := retention.Sweeper{Store: s.open(), Derived: newEngine(s.open()), Maps: sourcemap.NewStore(s.open()), Days: 30}.Sweep(t.Context())
		apptest.Must(t, err)
	}
	// What she did as an admin is no report, and stays until she is erased.
	s.Exec(`DELETE FROM clienterrors_group_history; UPDATE clienterrors_group SET assignee = NULL`)
	sweep(`user_id = 'zelda'`)
	s.wantZeldaGone()
	s = s.replica()
	s.wantOnlyBob()

	s.Stop()
	sweep(`true`)
	for _, table := range tablesWith(s.t, s.DatabaseURL, "") {
		if strings.HasPrefix(table, "clienterrors_group") || table == "clienterrors_label" || table == "clienterrors_release" {
			t.Errorf("%s still has rows", table)
		}
	}
}
