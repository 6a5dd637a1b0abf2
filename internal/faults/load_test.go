//go:build linux

package faults

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

var client = &http.Client{Timeout: testkit.Patience, Transport: &http.Transport{MaxIdleConnsPerHost: 64}}

type answer struct {
	status     int
	body       string
	retryAfter string
	took       time.Duration
	err        error
}

func (a answer) accepted() bool { return a.body == `{"accepted":true}` }

// comeBack reports whether the answer asks the caller to try again.
func (a answer) comeBack() bool {
	return a.status == http.StatusServiceUnavailable && a.retryAfter != "" || a.status == http.StatusGatewayTimeout
}

func (a answer) String() string {
	return fmt.Sprintf("%d %s after %s (error: %v)", a.status, a.body, a.took, a.err)
}

func send(request *http.Request) answer {
	start := time.Now()
	response, err := client.Do(request)
	return read(start, response, err)
}

func read(start time.Time, response *http.Response, err error) answer {
	if err != nil {
		return answer{took: time.Since(start), err: err}
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return answer{response.StatusCode, string(body), response.Header.Get("Retry-After"), time.Since(start), err}
}

func (s *service) post(route, token, encoding string, body []byte) answer {
	request, err := http.NewRequest(http.MethodPost, "http://"+s.address+path+route, bytes.NewReader(body))
	if err != nil {
		return answer{err: err}
	}
	request.Header = http.Header{"Authorization": {"Bearer " + token}, "Content-Encoding": {encoding}}
	return send(request)
}

// load is a few users who keep sending ordinary reports. Most send each one
// until it is accepted, under one reportId; the others send it once, with none.
type load struct {
	*service
	// expectation is what the test allows at present.
	expectation      atomic.Int32
	accepted, failed atomic.Int64

	stopping atomic.Bool
	users    sync.WaitGroup
	// sent maps each report's requestId to whether it was accepted.
	sent sync.Map
}

// What may become of a request, each allowing more than the one before.
const (
	acceptance int32 = iota
	anAnswer
	anything
)

func (s *service) load(expectation int32, pause time.Duration) *load {
	l := &load{service: s}
	l.expectation.Store(expectation)
	for user := range 8 {
		token := token(s.t, "user-"+strconv.Itoa(user))
		l.users.Go(func() {
			for ; !l.stopping.Load(); time.Sleep(pause) {
				l.report(token, user%4 != 0)
			}
		})
	}
	s.t.Cleanup(l.stop)
	l.awaitProgress()
	return l
}

func (l *load) report(token string, retry bool) {
	id, reportID := uuid.NewString(), ""
	if retry {
		reportID = id
	}
	body := fmt.Appendf(nil, `{"scope":"load","message":"cart is undefined","requestId":%q,"reportId":%q}`, id, reportID)
	for {
		got := l.post("", token, "", body)
		l.sent.Store(id, got.accepted())
		if got.accepted() {
			l.accepted.Add(1)
		} else {
			l.failed.Add(1)
		}
		allowed := l.expectation.Load()
		if got.took > answerWithin || !got.accepted() && (allowed == acceptance || !got.comeBack() && (allowed == anAnswer || got.err == nil)) {
			l.t.Errorf("an ordinary report got %s", got)
			l.stopping.Store(true)
		}
		if got.accepted() {
			return
		}
		if time.Sleep(100 * time.Millisecond); !retry || l.stopping.Load() {
			return
		}
	}
}

func (l *load) await(what string, count *atomic.Int64, more int64) {
	l.t.Helper()
	target := count.Load() + more
	apptest.Eventually(l.t, what, func() bool { return count.Load() >= target || l.stopping.Load() })
	if l.stopping.Load() {
		l.t.FailNow()
	}
}

func (l *load) awaitProgress() {
	l.t.Helper()
	l.await("reports to be accepted", &l.accepted, 50)
}

func (l *load) awaitFailure() {
	l.t.Helper()
	l.await("a report to fail", &l.failed, 1)
}

func (l *load) stop() {
	l.stopping.Store(true)
	l.users.Wait()
}

// finish checks that the service is well by itself, and holds the table to what
// the users were told.
func (l *load) finish(databaseURL string) {
	l.t.Helper()
	l.awaitProgress()
	l.awaitHealth("UP")
	l.stop()
	l.checkMemory()
	l.checkStored(l.t, databaseURL)
}

func (l *load) checkStored(t testing.TB, databaseURL string) {
	stored := map[any]int{}
	for _, row := range testkit.SQL(t, databaseURL, `SELECT request_id FROM assistant_client_error WHERE scope = 'load'`) {
		stored[row[0]]++
	}
	lost, twice := 0, 0
	for id, accepted := range l.sent.Range {
		if accepted == true && stored[id] == 0 {
			lost++
		} else if stored[id] > 1 {
			twice++
		}
	}
	if t.Logf("%d reports accepted, %d attempts failed", l.accepted.Load(), l.failed.Load()); lost+twice > 0 {
		t.Errorf("%d accepted reports were lost, and %d stored more than once", lost, twice)
	}
	testkit.Eventually(t, func() error {
		rows, err := testkit.TrySQL(databaseURL, `SELECT (SELECT count(*) FROM assistant_client_error), sum(reports) FROM clienterrors_group`)
		if err == nil && rows[0][0] != rows[0][1] {
			return fmt.Errorf("of %s reports, the groups count %s", rows[0][0], rows[0][1])
		}
		return err
	})
}
