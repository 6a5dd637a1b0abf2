package localpg_test

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/clienterrors/clienterrors/internal/localpg"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

var quiet = slog.New(slog.DiscardHandler)

// TestMain doubles as a command that holds a data directory open until it is killed.
func TestMain(m *testing.M) {
	dir := os.Getenv("HOLD_DIR")
	if dir == "" {
		os.Exit(m.Run())
	}
	if id, err := strconv.Atoi(os.Getenv("HOLD_AS")); err == nil && (syscall.Setgid(id) != nil || syscall.Setuid(id) != nil) {
		os.Exit(2)
	}
	server, err := localpg.Open(context.Background(), dir, quiet)
	if err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
	fmt.Println(server.URL())
	time.Sleep(time.Hour)
	_ = server.Close()
}

// hold opens dir in another process.
func hold(t *testing.T, dir string, env ...string) (process *testkit.Process, url string) {
	t.Helper()
	process = testkit.Start(t, append(env, "HOLD_DIR="+dir), os.Args[0])
	testkit.Eventually(t, func() error {
		if url = regexp.MustCompile(`postgres:///\S+\n`).FindString(process.Output()); url == "" {
			return fmt.Errorf("not open: %s", process.Output())
		}
		return nil
	})
	return process, strings.TrimSpace(url)
}

func open(t *testing.T, dir string) *localpg.Server {
	t.Helper()
	server, err := localpg.Open(t.Context(), dir, quiet)
	must(t, err)
	t.Cleanup(func() { must(t, server.Close()) })
	return server
}

// reachableDir is a temporary directory that other accounts can enter.
func reachableDir(t *testing.T) string {
	dir := t.TempDir()
	must(t, os.Chmod(filepath.Dir(dir), 0o755))
	must(t, os.Chmod(dir, 0o755))
	return dir
}

func pidFile(dir string) string { return filepath.Join(dir, "postgres", "postmaster.pid") }

func postmaster(t *testing.T, dir string) int {
	t.Helper()
	text, err := os.ReadFile(pidFile(dir))
	must(t, err)
	pid, err := strconv.Atoi(strings.SplitN(string(text), "\n", 2)[0])
	must(t, err)
	return pid
}

func stopped(dir string) error {
	if _, err := os.Stat(pidFile(dir)); err == nil {
		return fmt.Errorf("the server in %s still runs", dir)
	}
	return nil
}

const write = "CREATE TABLE kept AS SELECT 'né 😀' AS text"

func wantKept(t *testing.T, url string) {
	t.Helper()
	if got := testkit.SQL(t, url, "SELECT text, length(text) FROM kept"); fmt.Sprint(got) != "[[né 😀 4]]" {
		t.Fatalf("rows = %v", got)
	}
}

func wantRefusal(t *testing.T, dir string, words ...string) error {
	t.Helper()
	server, err := localpg.Open(t.Context(), dir, quiet)
	if err == nil {
		must(t, server.Close())
		t.Fatal("it opened")
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("%q lacks %q", err, word)
		}
	}
	return err
}

var must = testkit.Must
