package store_test

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

// loggingDatabase returns a new database whose errors are logged as on an external
// server, and a function that fails the test if the log holds the marker "hush".
func loggingDatabase(t *testing.T) (databaseURL string, wantCleanLog func(evidence string)) {
	databaseURL = testkit.Database(t)
	address, err := url.Parse(databaseURL)
	testkit.Must(t, err)
	testkit.SQL(t, databaseURL, fmt.Sprintf(`ALTER DATABASE %s SET log_min_messages = warning;
		ALTER DATABASE %[1]s SET log_min_error_statement = error; ALTER DATABASE %[1]s SET log_error_verbosity = 'default'`, address.Path[1:]))
	return databaseURL, func(evidence string) {
		t.Helper()
		log, err := os.ReadFile(filepath.Join(address.Query().Get("host"), "..", "postgres.log"))
		testkit.Must(t, err)
		if text := string(log); strings.Contains(text, "hush") || strings.Contains(text, reportID(1)) || !strings.Contains(text, evidence) {
			t.Errorf("want a log with %q and no private text:\n%s", evidence, text)
		}
	}
}

var private = object{"scope": "s", "message": "hush message", "reportId": reportID(1)}

func TestARepeatLeavesNoIDInPostgreSQLsLog(t *testing.T) {
	url, wantCleanLog := loggingDatabase(t)
	s := apptest.StartOn(t, url)
	s.Report("hush-user", private)
	s.Report("hush-user", private)
	wantCleanLog("duplicate key") // which also shows that a new table is written by COPY
	if n := s.Count("true"); n != 1 {
		t.Errorf("%d rows", n)
	}
}

func TestARuleOfTheAppsLeavesNoRowInPostgreSQLsLog(t *testing.T) {
	for name, rule := range map[string]string{
		"check":  alter + "ADD CHECK (scope <> 's')",
		"unique": "UPDATE assistant_client_error SET message = 'hu' || 'sh message'; CREATE UNIQUE INDEX ON assistant_client_error (message)",
		"key":    "CREATE TABLE users (id text PRIMARY KEY);" + alter + "ADD FOREIGN KEY (user_id) REFERENCES users DEFERRABLE INITIALLY DEFERRED",
		"trigger": `CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''not %'', NEW; END';
			CREATE TRIGGER refuse AFTER INSERT ON assistant_client_error FOR EACH ROW EXECUTE FUNCTION refuse()`,
	} {
		t.Run(name, func(t *testing.T) {
			url, wantCleanLog := loggingDatabase(t)
			testkit.SQL(t, url, appsOwnReportsTable+rule)
			s := apptest.StartOn(t, url)
			if answer := s.Post("hush-user", private); answer.Status != http.StatusInternalServerError || strings.Contains(s.Log.String(), "hush") {
				t.Errorf("got %s", answer)
			}
			wantCleanLog("a report was refused")
		})
	}
}

func TestAnUnloggedInsertStoresWhatACopyDoes(t *testing.T) {
	t.Parallel()
	report := object{
		"scope": "s", "message": "né \"😀\" \\ \u2028 $$", "stack": "  at f (a.js:1:2)", "errorCode": 7, "app": "shop", "reportId": reportID(2),
		"occurredAt": "2026-01-02T03:04:05.6789019+02:00", "conversationId": 1, "tags": object{"b": "1", "a": "é"}, "fingerprint": []string{"x"},
		"breadcrumbs": []object{{"type": "click", "text": "<b>"}, {"at": "2026-01-02T01:00:00Z", "type": "custom", "text": "c"}},
	}
	var stored []string
	for _, rule := range []string{"", ";" + alter + "ADD CHECK (true)"} {
		url := testkit.Database(t)
		testkit.SQL(t, url, appsOwnReportsTable+appTables+rule)
		apptest.StartOn(t, url).Report("ada", report)
		stored = append(stored, testkit.SQL(t, url, "SELECT to_jsonb(r) - 'create_date' FROM assistant_client_error r WHERE id > 1")[0][0])
	}
	if stored[0] != stored[1] {
		t.Errorf("COPY stored\n%s\nand INSERT\n%s", stored[0], stored[1])
	}
}

func TestALargeTableGetsItsIndexWhileReportsArrive(t *testing.T) {
	testkit.Slow(t)
	url, wantCleanLog := loggingDatabase(t)
	testkit.SQL(t, url, appsOwnReportsTable+`INSERT INTO assistant_client_error (scope, message, stack, create_date)
		SELECT 'old', 'm', repeat('x', 1800), now() - interval '1 day' FROM generate_series(1, 5000)`)
	// A concurrent build waits for this snapshot, as it would take long over a large table.
	snapshot := holding(t, url, "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SELECT 1")
	indexes := func() string {
		return testkit.SQL(t, url, `SELECT string_agg(indexrelid::regclass || ' ' || indisvalid, ', ' ORDER BY indexrelid) FROM pg_index
			WHERE indrelid = 'assistant_client_error'::regclass AND indisunique AND NOT indisprimary`)[0][0]
	}
	s := apptest.StartOn(t, url)
	apptest.Eventually(t, "the build to begin", func() bool { return strings.HasSuffix(indexes(), "false") })
	s.Report("hush-user", private)
	s.Report("hush-user", private)

	s.Stop() // which leaves an invalid index
	testkit.Must(t, snapshot.Rollback(t.Context()))
	s = apptest.StartOn(t, url, "--per-user-per-minute", "1000000")
	apptest.Eventually(t, "the new index to replace the old", func() bool {
		s.Report("hush-user", private)
		return indexes() == "assistant_client_error_by_report_hash true"
	})
	s.Report("hush-user", private)
	if wantCleanLog(""); s.Count("scope = 's'") != 1 {
		t.Error("a repeat was stored")
	}
}
