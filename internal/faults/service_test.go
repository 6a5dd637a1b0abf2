//go:build linux

package faults

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

const (
	path = "/errors"
	// memoryCap bounds the most that the service ever has resident, in MiB. As in
	// deploy/, the collector is told of four fifths of it.
	memoryCap = 256
	softLimit = "GOMEMLIMIT=205MiB"
	// answerWithin is the longest that any request may take.
	answerWithin = 10 * time.Second
	// stopWithin is well inside the 30 s that Kubernetes gives.
	stopWithin = 20 * time.Second
)

var must = apptest.Must

func TestMain(m *testing.M) {
	if address := os.Getenv(floodVariable); address != "" {
		flood(address, os.Args[1])
		return
	}
	_ = flag.Set("test.parallel", "16") // the parallel tests mostly wait
	if flag.Parse(); testing.Short() {
		return // every test here is slow
	}
	testkit.Main(m)
}

// service is the program, which keeps its addresses across restarts.
type service struct {
	*testkit.Process
	t            testing.TB
	address, ops string
	flags        []string
}

// serve starts the program with health UP and no limit, unless flags set them.
func serve(t testing.TB, databaseURL string, flags ...string) *service {
	s := &service{t: t, address: ownAddress(t), ops: ownAddress(t)}
	s.flags = append([]string{
		"serve", "--listen", s.address, "--ops-listen", s.ops, "--path", path, "--database-url", databaseURL,
		"--jwt-secret", apptest.Secret, "--per-user-per-minute", "1000000", "--warn-per-hour", "1000000",
	}, flags...)
	s.start()
	return s
}

// ownAddress is on a loopback address of its own: at 127.0.0.1, one of the many
// outgoing connections would now and then take the port first.
func ownAddress(t testing.TB) string {
	listener, err := net.Listen("tcp", fmt.Sprintf("127.%d.%d.1:0", 1+rand.N(254), rand.N(256)))
	must(t, err)
	must(t, listener.Close())
	return listener.Addr().String()
}

func (s *service) start() {
	file, err := program()
	must(s.t, err)
	s.Process = testkit.Start(s.t, []string{softLimit}, fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), file.Fd()), s.flags...)
	s.AwaitListening(s.ops)
	s.awaitHealth("UP")
}

// terminate is SIGTERM, which must end the program well and in time.
func (s *service) terminate() {
	s.t.Helper()
	start := time.Now()
	s.Signal(syscall.SIGTERM)
	defer time.AfterFunc(testkit.Patience, s.Kill).Stop()
	if code, took := s.Wait(), time.Since(start); code != 0 || took > stopWithin {
		s.t.Errorf("SIGTERM ended the service with %d after %s", code, took)
	}
}

func (s *service) get(route string) answer {
	request, err := http.NewRequestWithContext(s.t.Context(), http.MethodGet, "http://"+s.ops+route, nil)
	must(s.t, err)
	got := send(request)
	must(s.t, got.err)
	return got
}

func (s *service) healthIs(status string) bool {
	return strings.HasPrefix(s.get("/health").body, `{"status":"`+status+`"`)
}

func (s *service) awaitHealth(status string) {
	s.t.Helper()
	apptest.Eventually(s.t, "health to be "+status, func() bool { return s.healthIs(status) })
}

func (s *service) awaitMetric(line string) {
	s.t.Helper()
	apptest.Eventually(s.t, line, func() bool { return strings.Contains(s.get("/metrics").body, "\n"+line+"\n") })
}

// capMemory has the kernel refuse the service any more than twice memoryCap. It is
// not less, since the limit also counts memory that Go has given back.
func (s *service) capMemory() {
	const limit = 2 * memoryCap << 20
	must(s.t, unix.Prlimit(s.PID(), unix.RLIMIT_DATA, &unix.Rlimit{Cur: limit, Max: limit}, nil))
}

// checkMemory holds the peak that the kernel has seen to memoryCap.
func (s *service) checkMemory() {
	s.t.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.PID()))
	must(s.t, err)
	var peak int
	_, after, _ := strings.Cut(string(status), "VmHWM:")
	_, err = fmt.Sscan(after, &peak)
	must(s.t, err)
	if s.t.Logf("peak memory: %d MiB", peak>>10); peak>>10 > memoryCap {
		s.t.Errorf("that is over %d MiB", memoryCap)
	}
}

func token(t testing.TB, user string) string {
	signed, err := auth.Sign(auth.Config{Secret: []byte(apptest.Secret)}, user, false, time.Hour)
	must(t, err)
	return signed
}

// program is built once, and as a release is: the race detector would multiply
// its memory. It lives on as an open file, so nothing is left behind.
var program = sync.OnceValues(func() (*os.File, error) {
	dir, err := os.MkdirTemp("", "clienterrors-test-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if out, err := exec.Command("go", "build", "-race=false", "-o", dir, "../../cmd/clienterrors").CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%w: %s", err, out)
	}
	return os.Open(filepath.Join(dir, "clienterrors"))
})
