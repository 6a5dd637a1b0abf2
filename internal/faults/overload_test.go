//go:build linux

package faults

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/andybalholm/brotli"

	"github.com/clienterrors/clienterrors/internal/intake"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

// The tests here take the whole machine, so none is parallel.

// reportOf returns a report of that many bytes, nearly all of them its stack.
func reportOf(size int) []byte {
	const head, frame, tail = `{"scope":"large","message":"too much recursion","stack":"`, `at walk (https://shop.example/app.js:1:2)\n`, `"}`
	report := head + strings.Repeat(frame, (size-len(head)-len(tail))/len(frame)) + tail
	return []byte(report + strings.Repeat(" ", size-len(report)))
}

func pack[W io.WriteCloser](open func(io.Writer) W, body []byte) []byte {
	var packed bytes.Buffer
	packer := open(&packed)
	_, _ = packer.Write(body)
	_ = packer.Close()
	return packed.Bytes()
}

// begin opens a connection and sends the start of a request on it.
func (s *service) begin(start string) net.Conn {
	conn, err := net.Dial("tcp", s.address)
	must(s.t, err)
	s.t.Cleanup(func() { _ = conn.Close() })
	must(s.t, conn.SetDeadline(time.Now().Add(testkit.Patience)))
	_, err = io.WriteString(conn, start)
	must(s.t, err)
	return conn
}

func (s *service) head(user string, length int) string {
	return fmt.Sprintf("POST %s HTTP/1.1\r\nHost: shop.example\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n", path, token(s.t, user), length)
}

func answerOn(conn net.Conn, start time.Time) answer {
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	return read(start, response, err)
}

func TestSlowClients(t *testing.T) {
	db := testkit.Database(t)
	s := serve(t, db)
	l := s.load(acceptance, 50*time.Millisecond)
	large := reportOf(intake.MaxBody)

	var slow sync.WaitGroup
	defer slow.Wait()
	stall := func(user string, length, sent int) {
		conn, start := s.begin(s.head(user, length)+string(large[:sent])), time.Now()
		slow.Go(func() {
			if got := answerOn(conn, start); !got.comeBack() || got.took > answerWithin {
				t.Errorf("a body that stopped at %d of %d bytes got %s", sent, length, got)
			}
		})
	}
	for i := range 200 {
		conn := s.begin("POST " + path + " HTTP/1.1\r\nHost: shop")
		slow.Go(func() {
			if _, err := io.ReadAll(conn); err != nil {
				t.Errorf("a header that never ends kept its connection: %v", err)
			}
		})
		stall("slow-"+strconv.Itoa(i), 1000, 10)
		stall("hog", len(large), 40_000)
	}
	for i := range 20 { // more than there is room for
		stall("slow-"+strconv.Itoa(i), len(large), 40_000)
	}

	for _, size := range []int{60_000, intake.MaxBody} {
		body := reportOf(size)
		for encoding, body := range map[string][]byte{"": body, "gzip": pack(gzip.NewWriter, body)} {
			if got := s.post("", token(t, "ada"), encoding, body); !got.accepted() {
				t.Errorf("another user's %d bytes, %q, got %s", size, encoding, got)
			}
		}
	}
	slow.Wait()

	// With room to spare, a slow line is no fault.
	conn := s.begin(s.head("hog", len(large)) + string(large[:40_000]))
	time.Sleep(2 * time.Second)
	_, err := conn.Write(large[40_000:])
	if got := answerOn(conn, time.Now()); err != nil || !got.accepted() {
		t.Errorf("a slow body got %s: %v", got, err)
	}
	l.finish(db)
}

func TestIdleConnections(t *testing.T) {
	const connections = 10_000
	needFiles(t, connections)
	db := testkit.Database(t)
	s := serve(t, db)
	l := s.load(acceptance, 50*time.Millisecond)
	// A connection that has been used is kept longer, and holds more, than a silent one.
	used := s.head("idle", 2) + "{}"
	for i := range connections {
		if i%5 == 0 {
			s.begin("")
		} else if got := answerOn(s.begin(used), time.Now()); got.status != http.StatusBadRequest {
			t.Fatalf("connection %d got %s", i, got)
		}
	}
	l.finish(db)
	s.terminate()
}

func TestManyLargeBodies(t *testing.T) {
	full, over, bomb := reportOf(intake.MaxBody), reportOf(intake.MaxBody+1), reportOf(32<<20)
	widest := func(w io.Writer) *brotli.Writer {
		return brotli.NewWriterOptions(w, brotli.WriterOptions{Quality: 2, LGWin: 24})
	}
	stored := func(w io.Writer) *gzip.Writer {
		packer, _ := gzip.NewWriterLevel(w, gzip.NoCompression)
		return packer
	}
	kinds := []struct {
		name, route, encoding string
		body                  []byte
		status                int
	}{
		{"plain", "", "", full, http.StatusAccepted},
		{"gzip", "", "gzip", pack(gzip.NewWriter, full), http.StatusAccepted},
		{"gzip that saves nothing", "", "gzip", pack(stored, reportOf(1_000_000)), http.StatusAccepted},
		{"plain, over", "", "", over, http.StatusRequestEntityTooLarge},
		{"gzip, over", "", "gzip", pack(gzip.NewWriter, over), http.StatusRequestEntityTooLarge},
		{"gzip, far over", "", "gzip", pack(gzip.NewWriter, bomb), http.StatusRequestEntityTooLarge},
		{"br, far over", "/sentry", "br", pack(widest, bomb), http.StatusRequestEntityTooLarge},
	}

	db := testkit.Database(t)
	s := serve(t, db)
	l := s.load(acceptance, 50*time.Millisecond)
	const each = 100
	var senders sync.WaitGroup
	answers := make([][each]answer, len(kinds))
	for i := range each {
		for k, kind := range kinds {
			token := token(t, fmt.Sprint("large-", k, "-", i))
			senders.Go(func() { answers[k][i] = s.post(kind.route, token, kind.encoding, kind.body) })
		}
	}
	senders.Wait()

	accepted := 0
	for k, kind := range kinds {
		settled := slices.DeleteFunc(answers[k][:], func(got answer) bool { return got.comeBack() && got.took <= answerWithin })
		t.Logf("%s: %d of %d were asked to come back", kind.name, each-len(settled), each)
		for _, got := range append(settled, s.post(kind.route, token(t, "ada"), kind.encoding, kind.body)) {
			if got.status != kind.status || got.took > answerWithin {
				t.Fatalf("%s got %s", kind.name, got)
			}
			if got.accepted() {
				accepted++
			}
		}
	}
	if n, _ := strconv.Atoi(testkit.SQL(t, db, `SELECT count(*) FROM assistant_client_error WHERE scope = 'large'`)[0][0]); n < accepted {
		t.Errorf("%d were accepted and %d stored", accepted, n)
	}
	l.finish(db)
}

func needFiles(t *testing.T, n uint64) {
	var files syscall.Rlimit
	if must(t, syscall.Getrlimit(syscall.RLIMIT_NOFILE, &files)); files.Cur < n+1000 {
		t.Skipf("a process may open only %d files", files.Cur)
	}
}

// Of the larger reports, more are under way than the budget allows.
func TestEveryRequestOfManyBusyConnectionsIsAnswered(t *testing.T) {
	t.Run("small", func(t *testing.T) { sendOnManyConnections(t, reportOf(1000), 4000) })
	t.Run("large", func(t *testing.T) { sendOnManyConnections(t, reportOf(9000), 1000) })
}

func sendOnManyConnections(t *testing.T, body []byte, leastStored int64) {
	const connections, each = 4000, 4
	needFiles(t, connections)
	db := testkit.Database(t)
	s := serve(t, db)
	request := s.head("busy", len(body)) + string(body)
	var accepted atomic.Int64
	var clients sync.WaitGroup
	for range connections {
		conn := s.begin("")
		clients.Go(func() {
			for range each {
				_, err := io.WriteString(conn, request)
				var response *http.Response
				if err == nil {
					response, err = http.ReadResponse(bufio.NewReader(conn), nil) //nolint:bodyclose // read closes it
				}
				got := read(time.Now(), response, err)
				if got.accepted() {
					accepted.Add(1)
				} else if !got.comeBack() {
					t.Errorf("a request got %s", got)
				}
				if got.err != nil || response.Close {
					return
				}
			}
		})
	}
	clients.Wait()
	if n, _ := strconv.ParseInt(testkit.SQL(t, db, `SELECT count(*) FROM assistant_client_error`)[0][0], 10, 64); n < max(accepted.Load(), leastStored) {
		t.Errorf("%d were accepted and %d stored", accepted.Load(), n)
	}
	s.checkMemory()
}

func TestRequestsUnderWayStayWithinTheirMemory(t *testing.T) {
	const connections = 8000
	needFiles(t, connections)
	padding, body := "X-Padding: "+strings.Repeat("x", 60_000)+"\r\n", reportOf(31_000)
	for name, start := range map[string]func(head string) string{
		"slow bodies":  func(head string) string { return head + padding + "\r\n" + string(body[:30_000]) },
		"slow headers": func(head string) string { return head + padding },
	} {
		t.Run(name, func(t *testing.T) {
			db := testkit.Database(t)
			s := serve(t, db)
			s.capMemory()
			l := s.load(acceptance, 50*time.Millisecond)
			request := start(strings.TrimSuffix(s.head("hog", len(body)), "\r\n"))
			var refused atomic.Int64
			var clients sync.WaitGroup
			for range connections {
				conn := s.begin(request)
				clients.Go(func() {
					defer conn.Close()
					if got := answerOn(conn, time.Now()); got.status == http.StatusServiceUnavailable && got.comeBack() {
						refused.Add(1)
					}
				})
			}
			clients.Wait()
			if refused.Load() < connections/2 {
				t.Errorf("only %d requests were refused", refused.Load())
			}
			if strings.Contains(s.get("/metrics").body, "\nclienterrors_overload_refusals_total 0\n") {
				t.Error("the refusals were not counted")
			}
			l.finish(db)
		})
	}
}
