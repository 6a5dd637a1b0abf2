package deploy_test

import (
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/localpg"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

// operator types commands in a directory of their own, with the real binary on PATH.
type operator struct {
	t            *testing.T
	dir, dataDir string
}

func (o operator) shell(script string, env ...string) *exec.Cmd {
	cmd := exec.Command("sh", "-euc", script)
	cmd.Dir = o.dir
	cmd.Env = append(os.Environ(), "PATH="+o.dir+":"+os.Getenv("PATH"), "CLIENTERRORS_DATA_DIR="+o.dataDir)
	cmd.Env = append(cmd.Env, env...)
	return cmd
}

// follow runs the commands under a heading of docs/database.md.
func (o operator) follow(heading string, env ...string) string {
	o.t.Helper()
	return run(o.t, o.shell(strings.Join(steps(o.t, heading), ""), env...))
}

func (o operator) isRefused(heading, cause string, env ...string) {
	o.t.Helper()
	if out, err := o.shell(steps(o.t, heading)[0], env...).CombinedOutput(); err == nil || !strings.Contains(string(out), cause) {
		o.t.Errorf("%s: %v: %s", heading, err, out)
	}
}

// withBuiltIn runs the service on the built-in database for the length of use.
func (o operator) withBuiltIn(use func(*apptest.Service)) {
	server, err := localpg.Open(o.t.Context(), o.dataDir, slog.New(slog.DiscardHandler))
	apptest.Must(o.t, err)
	defer server.Close()
	s := apptest.StartOn(o.t, server.URL())
	defer s.Stop()
	use(s)
}

func TestBackUpRestoreAndMove(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	testkit.Program(t, "pg_restore")
	o := operator{t, t.TempDir(), filepath.Join(t.TempDir(), strings.Repeat("too long for a socket ", 5))}
	run(t, exec.Command("go", "build", "-o", o.dir, "../cmd/clienterrors"))
	o.isRefused("Back up", "there is no database")

	awaitGroup := func(s *apptest.Service, want string) (group map[string]any) {
		t.Helper()
		testkit.Eventually(t, func() error {
			answer := s.Get(fmt.Sprint("/groups/", s.Reports("")[0]["groupId"]), s.AdminToken())
			if group = answer.JSON; fmt.Sprint(group["status"], " ", group["count"]) != want {
				return fmt.Errorf("the group is not %s: %s", want, answer)
			}
			return nil
		})
		return group
	}
	// A restored database has the old report and its group's status, and goes on counting.
	checkRestored := func(s *apptest.Service) {
		t.Helper()
		awaitGroup(s, "ignored 1")
		s.Report("bob", report)
		awaitGroup(s, "ignored 2")
	}

	o.withBuiltIn(func(s *apptest.Service) {
		s.Report("ada", report)
		s.Do(http.MethodPatch, fmt.Sprint("/groups/", awaitGroup(s, "open 1")["id"]), s.AdminToken(), `{"status":"ignored"}`)
		o.follow("Back up")
		s.Report("after the backup", report)
	})
	if out := o.follow("The built-in database", "PGHOSTADDR=127.0.0.1", "PGPORT=1"); !strings.Contains(out, "No account for [email]") {
		t.Errorf("psql printed %s", out)
	}
	o.follow("Restore")
	o.follow("Back up")
	o.withBuiltIn(checkRestored)

	for range 2 { // from the built-in database to an external one, and from that to another
		external := documentedRole(t, testkit.Database(t), false)
		setting := "CLIENTERRORS_DATABASE_URL=" + external
		o.isRefused("Back up", "CLIENTERRORS_DATABASE_URL", setting)
		o.follow("Restore into an external database", setting)
		o.isRefused("Restore into an external database", "already exists", setting)
		o.follow("Back up an external database", setting)
		checkRestored(apptest.StartOn(t, external))
	}
}
