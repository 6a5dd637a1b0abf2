package app_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/store"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

const appsOwnReportsTable = `CREATE TABLE assistant_client_error (
	id serial PRIMARY KEY, create_date timestamp, occurred_at timestamp, user_id text,
	conversation_id bigint, message_id integer, turn_id bigint, scope text, message varchar, error_name text, stack text,
	component_stack text, request_id text, route varchar(1000), part_type text, render_type text, app_version text);`

func TestMigrationsAppliedByHandAreNotAppliedAgain(t *testing.T) {
	files, err := filepath.Glob(filepath.Join(testkit.Root(t), "sql", "*.sql"))
	apptest.Must(t, err)
	for _, byHand := range [][]string{files[:1], files} {
		url := testkit.Database(t)
		for _, file := range byHand {
			statements, err := os.ReadFile(file)
			apptest.Must(t, err)
			testkit.SQL(t, url, string(statements))
		}
		apptest.StartOn(t, url).Report("ada", minimal)
	}
}

func TestATableThatTheAppMadeIsAdopted(t *testing.T) {
	url := testkit.Database(t)
	testkit.SQL(t, url, appsOwnReportsTable+appTables+`;
		DO 'BEGIN EXECUTE format(''ALTER DATABASE %I SET timezone = ''''America/Los_Angeles'''''', current_database()); END'`)
	s := apptest.StartOn(t, url)
	s.Report("ada", object{"scope": "s", "message": "m", "conversationId": 4, "messageId": 1})
	row := s.Reports("")[0]
	created, err := time.Parse(time.RFC3339, row["createDate"].(string))
	if err != nil || time.Since(created).Abs() > time.Hour || row["conversationId"] != 4.0 || row["messageId"] != 1.0 {
		t.Errorf("got %v, %v", row, err)
	}
}

func TestAColumnThatCannotHoldReportsIsNamed(t *testing.T) {
	for change, want := range map[string]string{
		"user_id TYPE integer USING 0": "ALTER user_id TYPE varchar(255)",
		"stack TYPE varchar(100)":      "ALTER stack TYPE varchar(4000)",
		"turn_id TYPE text":            "ALTER turn_id TYPE integer",
		"create_date TYPE date":        "ALTER create_date TYPE timestamptz",
	} {
		url := testkit.Database(t)
		testkit.SQL(t, url, appsOwnReportsTable+"ALTER TABLE assistant_client_error ALTER "+change)
		if _, err := store.Open(t.Context(), url); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", change, err)
		}
	}
}

func TestASweepFinishesOnTheSmallestPool(t *testing.T) {
	s := apptest.StartOn(t, testkit.Database(t)+"&pool_max_conns=1", "--sweep-every=1h")
	apptest.Eventually(t, "a sweep", func() bool { return s.Metric("clienterrors_last_sweep_timestamp_seconds") > 0 })
}

func TestNoTableIsOpenToAHostsPublicRoles(t *testing.T) {
	url := testkit.Database(t)
	testkit.SQL(t, url, `CREATE ROLE anon; ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO anon; CREATE TABLE apps_own ()`)
	apptest.StartOn(t, url)
	open := testkit.SQL(t, url, `SELECT string_agg(tablename, ' ') FROM pg_tables
		WHERE schemaname = 'public' AND has_table_privilege('anon', schemaname || '.' || tablename, 'SELECT, INSERT')`)
	if open[0][0] != "apps_own" {
		t.Errorf("anon may use %s", open)
	}
}
