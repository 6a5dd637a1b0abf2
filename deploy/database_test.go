package deploy_test

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/remote"
	"github.com/clienterrors/clienterrors/internal/sourcemap"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

const appTables = `
	CREATE TABLE assistant_conversation (id integer PRIMARY KEY, user_id text, body text);
	CREATE TABLE assistant_message (LIKE assistant_conversation INCLUDING ALL);
	CREATE TABLE assistant_turn (LIKE assistant_conversation INCLUDING ALL);
	INSERT INTO assistant_conversation VALUES (1, 'ada', 'private'), (2, 'bob', 'private');`

// documentedRole makes a role as docs/database.md says, in a database that
// grants nothing else, and returns the URL by which it connects.
func documentedRole(t *testing.T, adminURL string, withAppTables bool) string {
	t.Helper()
	address, err := url.Parse(adminURL)
	apptest.Must(t, err)
	database := address.Path[1:]
	role := "role_" + database // all databases of a server share its roles
	grants := steps(t, "Privileges")
	script := "REVOKE ALL ON SCHEMA public FROM PUBLIC; REVOKE TEMPORARY ON DATABASE " + database + " FROM PUBLIC;" + grants[0]
	if withAppTables {
		script += appTables + grants[1]
	}
	testkit.SQL(t, adminURL, strings.ReplaceAll(script, "clienterrors", role))
	return strings.Replace(adminURL, "user=postgres", "user="+role, 1)
}

func TestDocumentedPrivilegesSuffice(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	adminURL := testkit.Database(t)
	roleURL := documentedRole(t, adminURL, true)
	useEveryFeature(t, adminURL, roleURL)

	if _, err := testkit.TrySQL(roleURL, "SELECT body FROM assistant_conversation"); err == nil {
		t.Error("the role can read the app's text")
	}
	testkit.SQL(t, adminURL, `CREATE ROLE app; GRANT USAGE ON SCHEMA public TO app; GRANT INSERT ON assistant_client_error TO app;
		SET ROLE app; INSERT INTO assistant_client_error (scope, message) VALUES ('app', 'its own')`)
}

func TestDocumentedGrantsLetGrafanaRead(t *testing.T) {
	t.Parallel()
	adminURL := testkit.Database(t)
	s := apptest.StartOn(t, documentedRole(t, adminURL, false))
	s.Report("ada", report)
	s.Settle()
	got := testkit.SQL(t, adminURL, "CREATE ROLE grafana; GRANT USAGE ON SCHEMA public TO grafana;"+steps(t, "Other programs")[0]+`
		SET ROLE grafana; SELECT r.user_id, g.reports FROM assistant_client_error r
		JOIN clienterrors_report_group m ON m.report_id = r.id JOIN clienterrors_group g ON g.id = m.group_id`)
	if fmt.Sprint(got) != "[[ada 1]]" {
		t.Errorf("Grafana reads %s", got)
	}
}

func TestThroughPgBouncerInTransactionMode(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	adminURL := testkit.Database(t)
	direct, err := url.Parse(documentedRole(t, adminURL, true))
	apptest.Must(t, err)
	socketDir, listen, dir := direct.Query().Get("host"), testkit.FreeAddr(t), t.TempDir()
	host, port, _ := net.SplitHostPort(listen)

	// Session state is wiped after every transaction, and each goes to another
	// server connection, so nothing that relies on it can pass by luck.
	args := []string{write(t, dir, "pgbouncer.ini", fmt.Sprintf(`
[databases]
app = host=%s dbname=%s user=%s
[pgbouncer]
listen_addr = %s
listen_port = %s
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = %s
server_round_robin = 1
server_reset_query_always = 1
`, socketDir, direct.Path[1:], direct.Query().Get("user"), host, port, captures(t, `at least (\d+) server`, section(t, "PgBouncer"))[0]))}
	if os.Geteuid() == 0 {
		// PgBouncer refuses root, so it runs as the server's user, who must reach the socket.
		apptest.Must(t, os.Chmod(filepath.Dir(socketDir), 0o711))
		info, err := os.Stat(socketDir)
		apptest.Must(t, err)
		owner, err := user.LookupId(fmt.Sprint(info.Sys().(*syscall.Stat_t).Uid))
		apptest.Must(t, err)
		args = append(args, "--user", owner.Username)
	}
	testkit.Start(t, nil, testkit.Program(t, "pgbouncer"), args...).AwaitListening(listen)
	useEveryFeature(t, adminURL, "postgres://any@"+listen+"/app?sslmode=disable")
}

// useEveryFeature runs two replicas on serviceURL through all that touches the database.
func useEveryFeature(t *testing.T, adminURL, serviceURL string) {
	var events atomic.Int64
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { events.Add(1) }))
	t.Cleanup(receiver.Close)
	flags := []string{"--webhook-url", receiver.URL, "--sweep-every", "500ms"}
	a, b := apptest.StartOn(t, serviceURL, flags...), apptest.StartOn(t, serviceURL, flags...)
	awaitValue := func(query, want string) {
		t.Helper()
		testkit.Eventually(t, func() error {
			if got := testkit.SQL(t, adminURL, query)[0][0]; got != want {
				return fmt.Errorf("%s gives %s, not %s", query, got, want)
			}
			return nil
		})
	}

	// Each report goes to both replicas at once, and is stored once.
	shop := apptest.Shop(t)
	var sending sync.WaitGroup
	for i, captured := range shop {
		captured.Report["reportId"] = fmt.Sprintf("00000000-0000-4000-8000-%012d", i+1)
		for _, replica := range []*apptest.Service{a, b} {
			sending.Go(func() {
				if got := replica.Post(fmt.Sprint("user", i), captured.Report); !got.Accepted() {
					t.Errorf("report %d: %s", i, got)
				}
			})
		}
	}
	sending.Wait()
	awaitValue("SELECT count(*) FROM assistant_client_error", fmt.Sprint(len(shop)))

	a.Report("ada", `{"scope":"chat","message":"own","conversationId":1}`)
	a.Report("ada", `{"scope":"chat","message":"not own","conversationId":2}`)
	const links = "SELECT string_agg(conversation_id::text, ',') FROM assistant_client_error"
	awaitValue(links, "1")
	testkit.SQL(t, adminURL, "DELETE FROM assistant_conversation")
	awaitValue(links, "")

	apptest.Must(t, remote.Client{Endpoint: b.URL, Token: b.AdminToken()}.Upload(
		t.Context(), new(strings.Builder), filepath.Join("..", "testdata", "shop", "1.0.0"), sourcemap.Build{AppVersion: "1.0.0"}))
	var newest map[string]any
	apptest.Eventually(t, "a group", func() bool {
		newest = b.Reports("userId=user0")[0]
		return newest["groupId"] != nil
	})
	group := fmt.Sprint("/groups/", newest["groupId"])
	for _, got := range []apptest.Answer{
		a.Get(fmt.Sprint("/", newest["id"]), a.AdminToken()),
		a.Get("/groups", a.AdminToken()),
		a.Get(group, a.AdminToken()),
		a.Do(http.MethodGet, "/console", "", nil, "Cookie", consoleCookie(t, b)),
		a.Get("/console"+group, a.AdminToken()),
		a.Do(http.MethodPatch, group, a.AdminToken(), `{"status":"resolved"}`),
		b.Do(http.MethodDelete, "/users/ada", b.AdminToken(), nil),
	} {
		if got.Status >= http.StatusMultipleChoices {
			t.Errorf("%s %s: %s", got.Request.Method, got.Request.URL, got)
		}
	}
	apptest.Eventually(t, "a webhook", func() bool { return events.Load() > 0 })
	apptest.Eventually(t, "DEGRADED", func() bool { return b.Get(b.Ops+"/health", "").JSON["status"] == "DEGRADED" })

	testkit.SQL(t, adminURL, "UPDATE assistant_client_error SET create_date = now() - interval '31 days'")
	awaitValue("SELECT count(*) FROM assistant_client_error", "0")
	awaitValue("SELECT count(*) FROM clienterrors_group_signature", "0")
	if log := a.Log.String() + b.Log.String(); strings.Contains(log, "level=ERROR") || strings.Contains(log, "SQLSTATE") {
		t.Error("the service logged a failure")
	}
}

func TestWhatKeepsIDsFromBeingProvedIsLogged(t *testing.T) {
	t.Parallel()
	adminURL := testkit.Database(t)
	roleURL := documentedRole(t, adminURL, true)
	role := testkit.SQL(t, roleURL, "SELECT current_user")[0][0]
	testkit.SQL(t, adminURL, "ALTER TABLE assistant_conversation ENABLE ROW LEVEL SECURITY; REVOKE SELECT (user_id) ON assistant_turn FROM "+role)
	log := apptest.StartOn(t, roleURL).Log.String()
	for _, want := range []string{"row-level security may hide the rows of assistant_conversation", "assistant_turn cannot be read"} {
		if !strings.Contains(log, want) {
			t.Errorf("the log lacks %q", want)
		}
	}

	grants := steps(t, "Privileges")
	testkit.SQL(t, adminURL, strings.ReplaceAll(grants[1]+grants[2], "clienterrors", role))
	s := apptest.StartOn(t, roleURL)
	s.Report("ada", `{"scope":"chat","message":"own","conversationId":1}`)
	if s.Count("conversation_id = 1") != 1 || strings.Contains(s.Log.String(), "level=WARN") {
		t.Error("with the documented grants and policy, the id is not kept or there is a warning")
	}
}

func TestTheAppsOwnDumpWorksAfterTheDocumentedPrivileges(t *testing.T) {
	t.Parallel()
	adminURL := testkit.Database(t)
	database := testkit.SQL(t, adminURL, "SELECT current_database()")[0][0]
	owner, role := "owner_"+database, "role_"+database
	testkit.SQL(t, adminURL, fmt.Sprintf("CREATE ROLE %s LOGIN CREATEROLE; ALTER DATABASE %s OWNER TO %[1]s; ALTER SCHEMA public OWNER TO %[1]s", owner, database))
	as := func(user string) string { return strings.Replace(adminURL, "user=postgres", "user="+user, 1) }
	testkit.SQL(t, as(owner), strings.ReplaceAll(steps(t, "Privileges")[0], "clienterrors", role))
	apptest.StartOn(t, as(role)).Report("ada", `{"scope":"chat","message":"in the backup"}`)

	dump, err := exec.CommandContext(t.Context(), testkit.Program(t, "pg_dump"), as(owner)).CombinedOutput()
	if err != nil || !strings.Contains(string(dump), "in the backup") {
		t.Errorf("pg_dump: %v: %.500s", err, dump)
	}
}
