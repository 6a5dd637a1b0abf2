package store_test

import (
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

func TestAReportIDIsStoredOnceForEachUser(t *testing.T) {
	s := apptest.Start(t, "--allow-anonymous")
	withID := func(n int) object {
		return object{"scope": "once", "message": "m", "reportId": reportID(n)}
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
	if answers[0].Status != http.StatusInternalServerError {
		t.Errorf("the bad report got %s", answers[0])
	}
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
		apptest.Eventually(t, "the listener to close", func() bool {
			conn, err := net.Dial("tcp", strings.TrimPrefix(s.Origin, "http://"))
			return err != nil || conn.Close() != nil
		})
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

func TestBatchesWithTheSameReportIDsInOppositeOrdersDoNotDeadlock(t *testing.T) {
	t.Parallel()
	url := testkit.Database(t)
	replicas := []*apptest.Service{apptest.StartOn(t, url), apptest.StartOn(t, url)}
	// Each row is slow, so the two batches overlap. A deadlock would last for an hour.
	testkit.SQL(t, url, `CREATE FUNCTION slow() RETURNS trigger LANGUAGE plpgsql AS
			'BEGIN SET LOCAL deadlock_timeout = ''1h''; PERFORM pg_advisory_xact_lock_shared(7), pg_sleep(0.05); RETURN NEW; END';
		CREATE TRIGGER clienterrors_slow BEFORE INSERT ON assistant_client_error FOR EACH ROW EXECUTE FUNCTION slow()`)
	gate := holding(t, url, `SELECT pg_advisory_xact_lock(7)`)
	var posts sync.WaitGroup
	for i, order := range [][]int{{0, 1, 2, 3, 4}, {5, 4, 3, 2, 1}} {
		for queued, id := range order {
			posts.Go(func() {
				wantAccepted(t, []apptest.Answer{replicas[i].Post("ada", object{"scope": "test", "message": "m", "reportId": reportID(id)})})
			})
			// The first report stalls the writer, and the others queue behind it in their order.
			apptest.Eventually(t, "the report to wait", func() bool {
				stalled := testkit.SQL(t, url, `SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'advisory' AND datname = current_database()`)
				return stalled[0][0] == fmt.Sprint(i+1) && replicas[i].Metric("clienterrors_queue_depth") == float64(queued)
			})
		}
	}
	testkit.Must(t, gate.Rollback(t.Context()))
	if posts.Wait(); replicas[0].Count("true") != 6 {
		t.Errorf("%d reports are stored", replicas[0].Count("true"))
	}
}
