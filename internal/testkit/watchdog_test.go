package testkit_test

import (
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func TestATestBinaryThatDiesLeavesNothingBehind(t *testing.T) {
	testkit.Slow(t)
	testkit.Program(t, "redis-server")
	if os.Getenv("AS_CHILD") != "" {
		fmt.Println("started", testkit.Database(t), testkit.Redis(t).URL)
		os.Exit(2) // as at a timeout, no cleanup runs
	}
	child := testkit.Start(t, []string{"AS_CHILD=1", "TMPDIR=" + t.TempDir()}, os.Args[0], "-test.run", t.Name())
	child.Wait()
	urls := regexp.MustCompile(`started (\S+) (\S+)`).FindStringSubmatch(child.Output())
	if urls == nil {
		t.Fatal("the child started no servers")
	}
	database, err := url.Parse(urls[1])
	testkit.Must(t, err)
	testkit.Eventually(t, func() error {
		if conn, err := net.Dial("tcp", strings.TrimPrefix(urls[2], "redis://")); err == nil {
			_ = conn.Close()
			return fmt.Errorf("%s still listens", urls[2])
		}
		if dir := filepath.Dir(database.Query().Get("host")); exists(dir) {
			return fmt.Errorf("%s is still there", dir)
		}
		return nil
	})
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
