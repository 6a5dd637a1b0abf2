package app_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/store"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

// holding runs sql in a transaction that stays open.
func holding(t *testing.T, s *apptest.Service, sql string) pgx.Tx {
	tx, err := s.DB.Begin(t.Context())
	apptest.Must(t, err)
	t.Cleanup(func() { _ = tx.Rollback(context.Background()) })
	_, err = tx.Exec(t.Context(), sql)
	apptest.Must(t, err)
	return tx
}

// inOneBatch stalls the writer on a first report of scope "stall" until all of
// bodies have queued, calls meanwhile, and returns their answers.
func inOneBatch(t *testing.T, s *apptest.Service, meanwhile func(), bodies ...any) []apptest.Answer {
	s.Exec(`CREATE OR REPLACE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS
			'BEGIN PERFORM pg_advisory_xact_lock(7); RETURN NEW; END';
		CREATE OR REPLACE TRIGGER stall BEFORE INSERT ON assistant_client_error
			FOR EACH ROW WHEN (NEW.scope = 'stall') EXECUTE FUNCTION stall()`)
	lock := holding(t, s, `SELECT pg_advisory_xact_lock(7)`)
	var posts sync.WaitGroup
	posts.Go(func() { s.Post("ada", object{"scope": "stall", "message": "m"}) })
	apptest.Eventually(t, "the writer to stall", func() (waiting bool) {
		_ = s.DB.QueryRow(t.Context(), `SELECT true FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'`).Scan(&waiting)
		return waiting
	})
	answers := make([]apptest.Answer, len(bodies))
	for i, body := range bodies {
		posts.Go(func() { answers[i] = s.Post("ada", body) })
	}
	apptest.Eventually(t, "the reports to queue", func() bool { return s.Metric("clienterrors_queue_depth") == float64(len(bodies)) })
	meanwhile()
	apptest.Must(t, lock.Rollback(t.Context()))
	posts.Wait()
	return answers
}

func wantAccepted(t *testing.T, answers []apptest.Answer) {
	t.Helper()
	for i, answer := range answers {
		if !answer.Accepted() {
			t.Errorf("report %d: %s", i, answer)
		}
	}
}

func TestAReportIDIsStoredOnceForEachUser(t *testing.T) {
	s := apptest.Start(t, "--allow-anonymous")
	withID := func(n int) object {
		return object{"scope": "once", "message": "m", "reportId": fmt.Sprintf("3f2b8c1e-9d4a-4c6b-8e2f-%012d", n)}
	}
	s.Report("ada", withID(1))
	s.Report("ada", withID(1))
	s.Report("bob", withID(1))
	s.Do("POST", "", "", withID(1))
	s.Do("POST", "", "", withID(1))
	wantAccepted(t, inOneBatch(t, s, func() {}, withID(1), withID(2), withID(2), withID(3), minimal, minimal))
	if once, others := s.Count("scope = 'once'"), s.Count("scope = 'test'"); once != 5 || others != 2 {
		t.Errorf("%d rows with an id and %d without, want 5 and 2", once, others)
	}
}

func TestABadRowFailsAloneAndIsNotLogged(t *testing.T) {
	s := apptest.Start(t)
	s.Exec(`CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''not %'', NEW.message; END';
		CREATE TRIGGER refuse BEFORE INSERT ON assistant_client_error FOR EACH ROW WHEN (NEW.scope = 'bad') EXECUTE FUNCTION refuse()`)
	answers := inOneBatch(t, s, func() {}, object{"scope": "bad", "message": "private words"}, minimal, minimal, minimal, minimal)
	wantProblem(t, answers[0], 500, "INTERNAL")
	wantAccepted(t, answers[1:])
	log := s.Log.String()
	if n := s.Count("scope = 'test'"); n != 4 || strings.Contains(log, "private") || !strings.Contains(log, answers[0].Header.Get("X-Request-Id")) {
		t.Errorf("%d rows, want 4, and a log with the request id but no text", n)
	}
}

func TestStoppingFinishesTheReportsUnderWay(t *testing.T) {
	s := apptest.Start(t)
	wantAccepted(t, inOneBatch(t, s, func() {
		go s.Stop()
		apptest.Eventually(t, "the listener to close", func() bool { return !listening(s.Origin) })
	}, minimal, minimal, minimal))
	if n := s.Count("scope = 'test'"); n != 3 {
		t.Errorf("%d rows, want 3", n)
	}
}

func TestCommitsAreSynchronousWhateverTheDatabaseSays(t *testing.T) {
	first := apptest.Start(t)
	first.Exec(`DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET synchronous_commit = off', current_database()); END $$;
		ALTER TABLE assistant_client_error ADD COLUMN durability text DEFAULT current_setting('synchronous_commit')`)
	s := apptest.StartOn(t, first.DatabaseURL)
	s.Report("ada", minimal)
	if s.Count("durability = 'on'") != 1 {
		t.Error("the report was committed asynchronously")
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

func TestADatabaseWithNoEncodingHoldsEveryReport(t *testing.T) {
	other := apptest.Start(t)
	other.Exec(`CREATE DATABASE no_encoding TEMPLATE template0 ENCODING 'SQL_ASCII'`)
	s := apptest.StartOn(t, other.DatabaseURL+"&dbname=no_encoding")
	message := strings.Repeat("é", 500)
	s.Report("ada", object{"scope": "s", "message": message})
	if s.Count("message = $1 AND current_database() = 'no_encoding'", message) != 1 {
		t.Error("the message was not stored whole")
	}
}
