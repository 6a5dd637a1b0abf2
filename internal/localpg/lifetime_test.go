package localpg_test

import (
	"errors"
	"os"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/clienterrors/clienterrors/internal/localpg"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

func TestServerLastsAsLongAsItsLastUser(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	dir := t.TempDir()
	starter, url := hold(t, dir)
	testkit.SQL(t, url, write)
	pid := postmaster(t, dir)

	second, third := open(t, dir), open(t, dir)
	starter.Kill()
	must(t, second.Close())
	wantKept(t, third.URL())
	if postmaster(t, dir) != pid {
		t.Error("the server was restarted")
	}
	must(t, third.Close())
	must(t, stopped(dir))
	wantKept(t, open(t, dir).URL())
}

func TestCommandsStartingTogetherShareOneServer(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	dir := t.TempDir()
	var commands sync.WaitGroup
	for range 4 {
		commands.Go(func() {
			for range 3 {
				server, err := localpg.Open(t.Context(), dir, quiet)
				if err == nil {
					_, err = testkit.TrySQL(server.URL(), "SELECT pg_sleep(random() / 20)")
					err = errors.Join(err, server.Close())
				}
				if err != nil {
					t.Error(err)
				}
			}
		})
	}
	commands.Wait()
	must(t, stopped(dir))
}

func TestKilledServiceRestartsAtOnceAndLeavesNoServer(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	dir := t.TempDir()
	service, url := hold(t, dir)
	testkit.SQL(t, url, write)
	for range 3 {
		service.Kill()
		service, url = hold(t, dir)
		wantKept(t, url)
	}
	service.Kill()
	testkit.Eventually(t, func() error { return stopped(dir) })
}

func TestDeadServerIsRestarted(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	dir := t.TempDir()
	url := open(t, dir).URL()
	testkit.SQL(t, url, write)
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGQUIT, syscall.SIGTERM} {
		const started = "SELECT pg_postmaster_start_time()"
		before := testkit.SQL(t, url, started)[0][0]
		must(t, syscall.Kill(postmaster(t, dir), signal))
		testkit.Eventually(t, func() error {
			rows, err := testkit.TrySQL(url, started)
			if err == nil && rows[0][0] == before {
				return errors.New("the old server still answers")
			}
			return err
		})
		wantKept(t, url)
	}
}

// After a reboot or a container's restart, the old id may be any live process's.
func TestStalePidFileNamingALiveProcess(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	dir, otherDir := t.TempDir(), t.TempDir()
	server := open(t, dir)
	testkit.SQL(t, server.URL(), write)
	text, err := os.ReadFile(pidFile(dir))
	must(t, err)
	must(t, server.Close())

	open(t, otherDir)
	_, rest, _ := strings.Cut(string(text), "\n")
	must(t, os.WriteFile(pidFile(dir), []byte(strconv.Itoa(postmaster(t, otherDir))+"\n"+rest), 0o644))
	wantKept(t, open(t, dir).URL())
}
