package main

import (
	"bytes"
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

// With this variable set, the test binary is the program.
const asProgram = "TEST_AS_CLIENTERRORS"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
		return
	}
	testkit.Main(m)
}

// shell runs the program with a set of variables.
type shell struct {
	t   *testing.T
	env []string
}

func (s shell) command(args ...string) *exec.Cmd {
	command := exec.Command(os.Args[0], args...)
	command.Env = append(append(os.Environ(), asProgram+"=1"), s.env...)
	return command
}

// output runs a command that must succeed.
func (s shell) output(stdin string, args ...string) string {
	s.t.Helper()
	command, stderr := s.command(args...), &bytes.Buffer{}
	command.Stdin, command.Stderr = strings.NewReader(stdin), stderr
	out, err := command.Output()
	if err != nil {
		s.t.Fatalf("%v: %v\n%s", args, err, stderr)
	}
	return string(out)
}

// serve starts the service and returns the function that signals it and waits.
func (s shell) serve() (end func(syscall.Signal) (output string, err error)) {
	command, out := s.command("serve"), &apptest.Buffer{}
	command.Stdout, command.Stderr = out, out
	apptest.Must(s.t, command.Start())
	testkit.KillIfAbandoned(s.t, command.Process.Pid)
	end = func(signal syscall.Signal) (string, error) {
		_ = command.Process.Signal(signal)
		err := command.Wait()
		return out.String(), err
	}
	s.t.Cleanup(func() {
		if output, _ := end(syscall.SIGTERM); s.t.Failed() {
			s.t.Log(output)
		}
	})
	apptest.Eventually(s.t, "probe to pass", func() bool { return s.command("probe").Run() == nil })
	return end
}

func call(t *testing.T, method, url, token, body string) string {
	request, err := http.NewRequest(method, url, strings.NewReader(body))
	apptest.Must(t, err)
	request.Header.Set("Authorization", "Bearer "+token)
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	apptest.Must(t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	apptest.Must(t, err)
	return string(answer)
}

func TestTheMainJobWithNoSetUp(t *testing.T) {
	testkit.Slow(t)
	address, dataDir := testkit.FreeAddr(t), filepath.Join(t.TempDir(), "data")
	sh := shell{t, []string{
		"CLIENTERRORS_DATA_DIR=" + dataDir, "CLIENTERRORS_LISTEN=" + address, "CLIENTERRORS_OPS_LISTEN=" + testkit.FreeAddr(t),
		"CLIENTERRORS_DATABASE_URL=", "CLIENTERRORS_WARN_PER_HOUR=", // empty is unset
	}}
	url := "http://" + address + "/qqq/v1/assistant/client-errors"
	if sh.command("probe").Run() == nil {
		t.Error("probe passed with no service")
	}

	end := sh.serve()
	token := strings.TrimSuffix(sh.output("", "token", "ada"), "\n")
	testkit.WantText(t, call(t, "POST", url, token, `{"scope":"s","message":"no account for ada@example.com"}`), `{"accepted":true}`)
	testkit.WantText(t, sh.output("", "sweep"), "Deleted 0 reports")
	output, _ := end(syscall.SIGKILL)
	testkit.WantText(t, output, "curl "+url)
	if strings.Contains(output, "eyJ") || strings.Contains(output, "no account") {
		t.Errorf("a token or reported text was printed to a log: %s", output)
	}

	end = sh.serve()
	testkit.WantText(t, call(t, "GET", url, token, ""), `"message":"no account for [email]"`)
	if output, err := end(syscall.SIGTERM); err != nil {
		t.Errorf("stopping: %v\n%s", err, output)
	}
	testkit.WantText(t, sh.output("", "migrate"), "up to date")
	testkit.WantText(t, sh.output("", "erase", "ada"), "Deleted 1 report ")
}

func TestSweepOnAnExternalDatabaseLeavesTheDataDirAlone(t *testing.T) {
	url, dataDir := testkit.Database(t), filepath.Join(t.TempDir(), "data")
	sh := shell{t, []string{"CLIENTERRORS_DATABASE_URL=" + url, "CLIENTERRORS_DATA_DIR=" + dataDir, "CLIENTERRORS_RETENTION_DAYS=100"}}
	sh.output("", "migrate")
	db, err := pgx.Connect(t.Context(), url)
	apptest.Must(t, err)
	defer db.Close(context.Background())
	_, err = db.Exec(t.Context(), `INSERT INTO assistant_client_error (scope, message, create_date)
		SELECT 's', 'm', now() - days * interval '1 day' FROM unnest('{1, 8, 9}'::int[]) days`)
	apptest.Must(t, err)

	testkit.WantText(t, sh.output("", "sweep"), "Deleted 0 reports")
	testkit.WantText(t, sh.output("", "sweep", "--retention-days", "7", "--dry-run"), "Would delete 2 reports")
	testkit.WantText(t, sh.output("", "sweep", "--retention-days", "7"), "Deleted 2 reports")
	_, err = db.Exec(t.Context(), `DROP TABLE clienterrors_sourcemaps CASCADE`)
	apptest.Must(t, err)
	failed, _ := sh.command("sweep", "--dry-run").CombinedOutput()
	testkit.WantText(t, string(failed), "nothing was deleted")
	if _, err := os.Stat(dataDir); !os.IsNotExist(err) {
		t.Errorf("the data directory was touched: %v", err)
	}
}

func TestScrubPrintsWhatWouldBeStored(t *testing.T) {
	sh := shell{t, []string{"CLIENTERRORS_SCRUB_KEYS=iban, plate"}}
	for _, c := range []struct{ field, in, want string }{
		{"message", "plate=X1 of ada@example.com\n", "plate=[secret] of [email]"},
		{"message", strings.Repeat("é", 600), strings.Repeat("é", 500)},
		{"stack", "    at f (https://example.com/a.js?v=1:2:3)\n", "    at f (https://example.com/a.js?[query]:2:3)\n"},
		{"route", "https://example.com/cart?x=1\r\n", "/cart"},
	} {
		if got := sh.output(c.in, "scrub", "--field", c.field); got != c.want {
			t.Errorf("%s: got %q, want %q", c.field, got, c.want)
		}
	}
}

func TestTheUsualWaysToAskForHelpAndTheVersion(t *testing.T) {
	sh := shell{t: t}
	testkit.WantText(t, sh.output("", "help"), "Commands:")
	testkit.WantText(t, sh.output("", "help", "sourcemaps", "upload"), "--app-version")
	testkit.WantText(t, sh.output("", "--version"), sh.output("", "version"))
}

func TestAMistakeIsToldWithItsRemedy(t *testing.T) {
	other := httptest.NewServer(http.NotFoundHandler())
	defer other.Close()
	for _, c := range []struct{ setting, command, want string }{
		{"DATABASE_URL=postgres://" + testkit.FreeAddr(t) + "/d", "migrate", "Check that PostgreSQL runs there"},
		{"DATA_DIR=" + os.Args[0], "migrate", "a directory that this user can write"},
		{"DATA_DIR=" + os.Args[0], "console", "a directory that this user can write"},
		{"OPS_LISTEN=" + other.Listener.Addr().String(), "probe", "the same CLIENTERRORS_OPS_LISTEN as serve"},
	} {
		output, _ := shell{t, []string{"CLIENTERRORS_" + c.setting}}.command(c.command).CombinedOutput()
		testkit.WantText(t, string(output), c.want)
	}
}

func TestAWrongSettingIsNamedAndNotQuoted(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	apptest.Must(t, err)
	defer taken.Close()
	dataDir := filepath.Join(t.TempDir(), "data")
	for _, setting := range []string{
		"LISTEN=8080", "LISTEN=" + taken.Addr().String(), "OPS_LISTEN=localhost:99999", "PATH=errors", "PATH=/a/:b",
		"DATABASE_URL=mysql://u:hush@h/d", "DATABASE_URL=postgres://u:hush@" + testkit.FreeAddr(t) + "/d",
		"DATABASE_URL=postgres://u:p@hush@127.0.0.1/d", "DATABASE_URL=postgres://localhost:1/hush@127.0.0.1/d",
		"JWT_SECRET=hush", "JWKS_URL=http://127.0.0.1/keys", "SESSION_URL=hush", "COOKIE=a b",
		"ALLOWED_ORIGINS=*", "ALLOWED_ORIGINS=https://a.example/app", "ALLOW_ANONYMOUS=maybe", "TRUSTED_PROXIES=10.0.0.0/33",
		"PER_USER_PER_MINUTE=0", "PER_USER_PER_MINUTE=many", "WARN_PER_HOUR=-1", "RETENTION_DAYS=0", "MAX_REPORTS=-1", "MAX_REPORTS=many", "SWEEP_EVERY=-1h", "SWEEP_EVERY=5",
		"REDIS_URL=http://u:hush@h", "SOURCE_URL=hush", "WEBHOOK_URL=hush", "WEBHOOK_BODY=hush",
	} {
		name, _, _ := strings.Cut(setting, "=")
		output, err := shell{t, []string{
			"CLIENTERRORS_DATA_DIR=" + dataDir, "CLIENTERRORS_JWT_SECRET=" + apptest.Secret,
			"CLIENTERRORS_LISTEN=127.0.0.1:0", "CLIENTERRORS_OPS_LISTEN=127.0.0.1:0", "CLIENTERRORS_" + setting,
		}}.command("serve").CombinedOutput()
		if text := string(output); err == nil || !strings.Contains(text, "CLIENTERRORS_"+name) || strings.Contains(text, "hush") {
			t.Errorf("%s: %v: %s", setting, err, text)
		}
	}
	if _, err := os.Stat(dataDir); !os.IsNotExist(err) {
		t.Errorf("a wrong setting was found only after the data directory was made: %v", err)
	}
}
