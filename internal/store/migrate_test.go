package store_test

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/localpg"
	"github.com/clienterrors/clienterrors/internal/store"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

// migratedByHand returns a new database on which the files of sql/ that match the pattern have been run.
func migratedByHand(t *testing.T, pattern string) (url string) {
	url = testkit.Database(t)
	files, err := filepath.Glob(filepath.Join(testkit.Root(t), "sql", pattern))
	apptest.Must(t, err)
	for _, file := range files {
		statements, err := os.ReadFile(file)
		apptest.Must(t, err)
		testkit.SQL(t, url, string(statements))
	}
	return url
}

func TestMigrationsAppliedByHandAreNotAppliedAgain(t *testing.T) {
	for _, pattern := range []string{"00001_*.sql", "*.sql"} {
		apptest.StartOn(t, migratedByHand(t, pattern)).Report("ada", minimal)
	}
}

func TestARestoredTableGetsTheCompressionThatTheMigrationsChose(t *testing.T) {
	const methods = `SELECT attname, attcompression FROM pg_attribute WHERE attrelid = 'assistant_client_error'::regclass ORDER BY 1`
	url := migratedByHand(t, "*.sql")
	chosen := testkit.SQL(t, url, methods)
	for _, column := range chosen {
		if column[1] != "" {
			testkit.SQL(t, url, "ALTER TABLE assistant_client_error ALTER "+column[0]+" SET COMPRESSION default")
		}
	}
	apptest.Must(t, open(t, url).Migrate(t.Context()))
	if got := testkit.SQL(t, url, methods); !reflect.DeepEqual(got, chosen) {
		t.Errorf("got %v, want %v", got, chosen)
	}
}

func TestASweepFinishesOnTheSmallestPool(t *testing.T) {
	s := apptest.StartOn(t, testkit.Database(t)+"&pool_max_conns=1", "--sweep-every=1h")
	apptest.Eventually(t, "a sweep", func() bool { return s.Metric("clienterrors_last_sweep_timestamp_seconds") > 0 })
}

func TestOfSeveralHostsTheOneThatTakesWritesIsUsed(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	primary, err := url.Parse(testkit.Database(t))
	testkit.Must(t, err)
	standby, err := localpg.OpenScratch(t.Context(), t.TempDir(), slog.New(slog.DiscardHandler))
	testkit.Must(t, err)
	defer standby.Close()
	database := primary.Path[1:]
	testkit.SQL(t, standby.URL(), "CREATE DATABASE "+database)
	testkit.SQL(t, standby.URL(), "ALTER DATABASE "+database+" SET default_transaction_read_only = on")
	first, err := url.Parse(standby.URL())
	testkit.Must(t, err)

	s := apptest.StartOn(t, fmt.Sprintf("host=%s,%s user=postgres dbname=%s", first.Query().Get("host"), primary.Query().Get("host"), database))
	defer s.Stop()
	if s.Report("ada", minimal); len(testkit.SQL(t, primary.String(), "SELECT id FROM assistant_client_error")) != 1 {
		t.Error("the report is not on the primary")
	}
}

func TestReplicasMigrateTogether(t *testing.T) {
	url := testkit.Database(t)
	var replicas sync.WaitGroup
	for range 5 {
		db, err := store.Open(t.Context(), url)
		apptest.Must(t, err)
		defer db.Close()
		replicas.Go(func() {
			if err := db.Migrate(t.Context()); err != nil {
				t.Error(err)
			}
		})
	}
	replicas.Wait()
	apptest.StartOn(t, url).Report("ada", minimal)
}

func TestALargeReportIsCompressedWithinItsRow(t *testing.T) {
	s := apptest.Start(t)
	got := testkit.SQL(t, s.DatabaseURL, `
		INSERT INTO assistant_client_error (scope, message, stack, component_stack)
		VALUES ('test', 'broke', repeat('at render (app.js:1:2) ', 60), repeat('at Cart (app.js:3:4) ', 100));
		SELECT pg_column_compression(stack) IS NOT NULL, pg_column_compression(component_stack) IS NOT NULL,
		       (SELECT pg_relation_size(reltoastrelid) FROM pg_class WHERE oid = r.tableoid)
		FROM assistant_client_error r`)
	if fmt.Sprint(got) != "[[t t 0]]" {
		t.Errorf("stack compressed, component stack compressed, bytes outside the row: %v", got)
	}
}

func TestADatabaseOfALaterReleaseIsRefused(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	testkit.SQL(t, s.DatabaseURL, `INSERT INTO clienterrors_migration (version_id, is_applied) VALUES (9999, true)`)
	if err := open(t, s.DatabaseURL).Migrate(t.Context()); err == nil || !strings.Contains(err.Error(), "migration 9999, which is newer") {
		t.Errorf("Migrate = %v", err)
	}
	awaitReadiness(t, s, http.StatusServiceUnavailable)
}

// Under a publication for all tables, PostgreSQL refuses to update or delete rows that have no replica identity.
func TestEveryTableHasAReplicaIdentity(t *testing.T) {
	t.Parallel()
	url := testkit.Database(t)
	testkit.SQL(t, url, `CREATE PUBLICATION everything FOR ALL TABLES`)
	testkit.Must(t, open(t, url).Migrate(t.Context()))
	lacking := testkit.SQL(t, url, `
		SELECT relname FROM (`+store.OwnRelations+`) c WHERE relkind = 'r' AND relpersistence = 'p' AND relreplident = 'd'
		AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND indisprimary)`)
	if len(lacking) > 0 {
		t.Errorf("these have none: %s", lacking)
	}
}
