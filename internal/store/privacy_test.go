package store_test

import (
	"fmt"
	"testing"

	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

func TestAPublicRoleReadsNothingWheneverItIsGranted(t *testing.T) {
	t.Parallel()
	admin := testkit.Database(t)
	role, url := newRole(t, admin)
	testkit.SQL(t, admin, `CREATE ROLE anonymous; ALTER DEFAULT PRIVILEGES FOR ROLE `+role+` GRANT ALL ON TABLES TO anonymous;
		ALTER DEFAULT PRIVILEGES FOR ROLE `+role+` GRANT ALL ON FUNCTIONS TO anonymous`)
	testkit.Must(t, open(t, url).Migrate(t.Context()))
	// These stand for what a later migration adds.
	testkit.SQL(t, url, `CREATE TABLE clienterrors_later AS SELECT 'private' AS text; CREATE TABLE apps_own AS SELECT 1;
		CREATE VIEW clienterrors_later_view AS SELECT * FROM clienterrors_later;
		CREATE FUNCTION clienterrors_later_read() RETURNS text SECURITY DEFINER LANGUAGE sql AS 'SELECT text FROM clienterrors_later'`)
	s := apptest.StartOn(t, url)
	s.Report("ada", minimal)
	s.Settle()

	granted := testkit.SQL(t, admin, `SELECT string_agg(DISTINCT table_name, ' ') FROM information_schema.table_privileges WHERE grantee = 'anonymous'`)
	if granted[0][0] != "apps_own" {
		t.Errorf("anonymous has privileges on %s", granted)
	}
	if _, err := testkit.TrySQL(admin, "SET ROLE anonymous; SELECT clienterrors_later_read()"); err == nil {
		t.Error("anonymous can read through a function")
	}

	testkit.SQL(t, admin, `CREATE ROLE authenticated; CREATE ROLE visitor; CREATE ROLE authenticator NOINHERIT IN ROLE visitor; CREATE ROLE app;
		GRANT ALL ON ALL TABLES IN SCHEMA public TO anonymous, authenticated, visitor, app`)
	count := func(role, relation string) string {
		return testkit.SQL(t, admin, fmt.Sprintf("SET ROLE %s; SELECT count(*) FROM %s", role, relation))[0][0]
	}
	for _, relation := range testkit.SQL(t, admin, `SELECT relname FROM pg_class WHERE relkind IN ('r', 'v', 'm', 'p')
		AND relnamespace = 'public'::regnamespace AND relname <> 'apps_own'`) {
		for _, public := range []string{"anonymous", "authenticated", "visitor"} {
			if n := count(public, relation[0]); n != "0" {
				t.Errorf("%s reads %s rows of %s", public, n, relation[0])
			}
		}
	}
	if _, err := testkit.TrySQL(admin, "SET ROLE authenticated; INSERT INTO assistant_client_error (scope, message) VALUES ('s', 'm')"); err == nil {
		t.Error("authenticated can insert")
	}
	// A later grant on a function gives nothing, as long as none can be called that runs as its owner.
	if callable := testkit.SQL(t, admin, `SELECT proname FROM pg_proc WHERE prosecdef AND pronamespace = 'public'::regnamespace
		AND prorettype <> 'trigger'::regtype AND proname <> 'clienterrors_later_read'`); len(callable) > 0 {
		t.Errorf("%s run as their owner", callable)
	}

	if count("app", "assistant_client_error") != "1" || count("app", "clienterrors_later_view") != "1" || count("app", "clienterrors_state") != "0" {
		t.Error("the app must read the reports and the views, and not the console's key")
	}
	testkit.SQL(t, admin, `SET ROLE app; INSERT INTO assistant_client_error (scope, message) VALUES ('app', 'its own');
		DELETE FROM assistant_client_error WHERE user_id = 'ada'`)
	s.Report("bob", minimal)
	if s.Count("true") != 2 || s.Count("scope = 'app'") != 1 {
		t.Error("the app's insert or delete was lost")
	}
}

func TestATableThatTheAppHasOpenedOnPurposeStaysOpen(t *testing.T) {
	t.Parallel()
	url := testkit.Database(t)
	testkit.SQL(t, url, appsOwnReportsTable+alter+`ENABLE ROW LEVEL SECURITY; CREATE ROLE web_anon; GRANT SELECT ON assistant_client_error TO web_anon;
		CREATE POLICY shown ON assistant_client_error TO web_anon USING (scope = 'app')`)
	apptest.StartOn(t, url).Report("ada", minimal)
	if got := testkit.SQL(t, url, "SET ROLE web_anon; SELECT scope FROM assistant_client_error"); fmt.Sprint(got) != "[[app]]" {
		t.Errorf("web_anon reads %s", got)
	}
}
