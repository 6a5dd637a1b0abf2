package store_test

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

func TestMain(m *testing.M) { testkit.Main(m) }

type object = map[string]any

const minimal = `{"scope":"test","message":"it broke"}`

func reportID(n int) string { return fmt.Sprintf("3f2b8c1e-9d4a-4c6b-8e2f-%012d", n) }

func open(t *testing.T, url string) *store.Store {
	t.Helper()
	db, err := store.Open(t.Context(), url)
	testkit.Must(t, err)
	t.Cleanup(db.Close)
	return db
}

// newRole makes a role that can log in and make tables, and returns its name and its URL.
func newRole(t *testing.T, adminURL string) (name, url string) {
	t.Helper()
	name = "role_" + testkit.SQL(t, adminURL, "SELECT current_database()")[0][0] // all databases share the roles
	testkit.SQL(t, adminURL, fmt.Sprintf("CREATE ROLE %s LOGIN; GRANT USAGE, CREATE ON SCHEMA public TO %[1]s", name))
	return name, strings.Replace(adminURL, "user=postgres", "user="+name, 1)
}

// holding runs sql in a transaction that stays open.
func holding(t *testing.T, url, sql string) pgx.Tx {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	testkit.Must(t, err)
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	tx, err := conn.Begin(t.Context())
	testkit.Must(t, err)
	_, err = tx.Exec(t.Context(), sql)
	testkit.Must(t, err)
	return tx
}

// inOneBatch stalls the writer on a first report of scope "stall" until all of bodies
// have queued, calls meanwhile, and returns their answers. The sender is ada, or the
// "user" of a body.
func inOneBatch(t *testing.T, s *apptest.Service, meanwhile func(), bodies ...any) []apptest.Answer {
	// A trigger of another name would be the app's, and the batch would not go by COPY.
	if testkit.SQL(t, s.DatabaseURL, "SELECT to_regproc('stall')")[0][0] == "" {
		testkit.SQL(t, s.DatabaseURL, `CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS
				'BEGIN PERFORM pg_advisory_xact_lock(7); RETURN NEW; END';
			CREATE TRIGGER clienterrors_stall BEFORE INSERT ON assistant_client_error
				FOR EACH ROW WHEN (NEW.scope = 'stall') EXECUTE FUNCTION stall()`)
	}
	lock := holding(t, s.DatabaseURL, `SELECT pg_advisory_xact_lock(7)`)
	var posts sync.WaitGroup
	posts.Go(func() { s.Post("ada", object{"scope": "stall", "message": "m"}) })
	apptest.Eventually(t, "the writer to stall", func() (waiting bool) {
		_ = s.DB.QueryRow(t.Context(), `SELECT true FROM pg_locks WHERE objid = 7 AND NOT granted
			AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`).Scan(&waiting)
		return waiting
	})
	answers := make([]apptest.Answer, len(bodies))
	for i, body := range bodies {
		user := "ada"
		if fields, _ := body.(object); fields["user"] != nil {
			user = fields["user"].(string)
		}
		posts.Go(func() { answers[i] = s.Post(user, body) })
	}
	apptest.Eventually(t, "the reports to queue", func() bool { return s.Metric("clienterrors_queue_depth") == float64(len(bodies)) })
	meanwhile()
	testkit.Must(t, lock.Rollback(t.Context()))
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

func awaitReadiness(t *testing.T, s *apptest.Service, status int) {
	t.Helper()
	apptest.Eventually(t, fmt.Sprint("/readyz to be ", status), func() bool { return s.Get(s.Ops+"/readyz", "").Status == status })
}
