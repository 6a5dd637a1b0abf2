package localpg_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/internal/testkit"
)

func TestAwkwardDirectories(t *testing.T) {
	testkit.Slow(t)
	parent := t.TempDir()
	must(t, os.Chmod(parent, 0o700))
	t.Chdir(parent)
	for _, dir := range []string{`my data+'"$é%&#`, "a,b", strings.Repeat("long/", 30)} {
		server := open(t, dir)
		testkit.SQL(t, server.URL(), write)
		wantKept(t, server.URL())
		must(t, server.Close())
	}
	if info, err := os.Stat(parent); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("the parent's mode changed: %v, %v", info.Mode(), err)
	}
}

func TestServerIsDurablePrivateAndLogsNoValues(t *testing.T) {
	testkit.Slow(t)
	t.Setenv("PGPORT", "1")
	t.Setenv("PGDATA", "/nowhere")
	t.Setenv("PGCHANNELBINDING", "require")
	t.Setenv("PGSERVICE", "elsewhere")
	t.Setenv("PGOPTIONS", "-c synchronous_commit=off")
	dir := t.TempDir()
	url := open(t, dir).URL()
	got := testkit.SQL(t, url, `SELECT current_setting('fsync'), current_setting('synchronous_commit'),
		current_setting('full_page_writes'), current_setting('listen_addresses'), datcollate FROM pg_database LIMIT 1`)
	if fmt.Sprint(got) != "[[on on on  C]]" {
		t.Errorf("settings = %q", got)
	}
	if _, err := testkit.TrySQL(url, "SELECT 'reported text'::int"); err == nil {
		t.Fatal("the statement should fail")
	}
	log, err := os.ReadFile(filepath.Join(dir, "postgres.log"))
	must(t, err)
	if !strings.Contains(string(log), "ready to accept") || strings.Contains(string(log), "reported text") {
		t.Errorf("log:\n%s", log)
	}
}

// Root's cron may run sweep on the directory of a service that is not root.
func TestRootAndAnotherUserShareADirectory(t *testing.T) {
	testkit.Slow(t)
	if os.Geteuid() != 0 {
		t.Skip("needs root")
	}
	t.Parallel()
	const nobody = 65534
	dir := reachableDir(t)
	must(t, os.Chown(dir, nobody, nobody))
	asRoot := open(t, dir)
	testkit.SQL(t, asRoot.URL(), write)
	must(t, asRoot.Close())

	service, url := hold(t, dir, fmt.Sprint("HOLD_AS=", nobody))
	wantKept(t, url)
	asRoot = open(t, dir)
	service.Kill()
	wantKept(t, asRoot.URL())
}

func TestRefusalsNameTheCauseAndKeepTheData(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	dir := t.TempDir()
	server := open(t, dir)
	testkit.SQL(t, server.URL(), write)
	must(t, server.Close())

	for _, damage := range []struct{ file, text, want string }{
		{"PG_VERSION", "11\n", "install PostgreSQL 11"},
		{"postgresql.auto.conf", "shared_buffers = 'lots'\n", "shared_buffers"},
	} {
		path := filepath.Join(dir, "postgres", damage.file)
		sound, err := os.ReadFile(path)
		must(t, err)
		must(t, os.WriteFile(path, []byte(damage.text), 0o600))
		_ = wantRefusal(t, dir, damage.want)
		must(t, os.WriteFile(path, sound, 0o600))
	}
	version := filepath.Join(dir, "postgres", "PG_VERSION")
	must(t, os.Rename(version, version+".away"))
	_ = wantRefusal(t, dir, "holds files, but no database")
	must(t, os.Rename(version+".away", version))

	wantKept(t, open(t, dir).URL())
}
