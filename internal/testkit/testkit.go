// Package testkit gives tests real parts to run against: PostgreSQL, Redis and
// other programs, each started on this machine and stopped with the test.
package testkit

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// Patience is how long a test waits for what should happen at once. It is
// generous, so that a loaded machine fails no test.
const Patience = time.Minute

// Slow skips the test under -short. A test that takes over about two seconds calls it first.
func Slow(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("slow, so it is left out under -short")
	}
}

// Program returns the path of an installed program. Without it the test is
// skipped, or fails when CLIENTERRORS_TEST_ALL=1.
func Program(t testing.TB, name string) string {
	t.Helper()
	for _, candidate := range []string{name, "/usr/sbin/" + name} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	if os.Getenv("CLIENTERRORS_TEST_ALL") == "1" {
		t.Fatalf("%s is not installed", name)
	}
	t.Skipf("%s is not installed", name)
	return ""
}

// Root is the directory of the checkout.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	Must(t, err)
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	t.Fatal("the working directory is not in the checkout")
	return ""
}

// ReadLines decodes a file of JSON lines.
func ReadLines[T any](t testing.TB, path string) (all []T) {
	t.Helper()
	data, err := os.ReadFile(path)
	Must(t, err)
	for line := range bytes.Lines(data) {
		var one T
		Must(t, json.Unmarshal(line, &one))
		all = append(all, one)
	}
	return all
}

// FreeAddr returns a loopback address on which nothing listens. Its port is
// below those that the system hands out, so no other socket is given it meanwhile.
func FreeAddr(t testing.TB) string {
	t.Helper()
	for range 100 {
		address := fmt.Sprint("127.0.0.1:", 12000+rand.IntN(20000))
		if listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", address); err == nil {
			Must(t, listener.Close())
			return address
		}
	}
	t.Fatal("no port is free")
	return ""
}

// Eventually waits until check returns nil, and fails the test with its last
// error once Patience is spent.
func Eventually(t testing.TB, check func() error) {
	t.Helper()
	deadline := time.Now().Add(Patience)
	for err := check(); err != nil; err = check() {
		if time.Now().After(deadline) {
			t.Fatalf("still after %s: %v", Patience, err)
		}
		time.Sleep(20 * time.Millisecond)
	}
}

// WantText fails the test for each of parts that is not in got.
func WantText(t testing.TB, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q is not in:\n%s", part, got)
		}
	}
}

// Must fails the test if err is not nil.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
