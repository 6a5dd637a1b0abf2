package httpd_test

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/clienterrors/clienterrors/internal/testkit"
)

func TestOnlyARequestWithNoBodyEndsAtAHangUp(t *testing.T) {
	address := serve(t, newServer(func(w http.ResponseWriter, r *http.Request) {
		wait := testkit.Patience
		if body, _ := io.ReadAll(r.Body); len(body) > 0 {
			wait = 100 * time.Millisecond
		}
		select {
		case <-r.Context().Done():
			fmt.Fprint(w, "ended")
		case <-time.After(wait):
			fmt.Fprint(w, "finished")
		}
	}))
	for request, want := range map[string]string{get + "\r\n": "ended", post + "Content-Length: 1\r\n\r\na": "finished"} {
		c := dial(t, address).send(request)
		must(t, c.CloseWrite())
		c.expect(want)
	}
}

func TestWatchingForAHangUpLosesNothingOfTheNextRequest(t *testing.T) {
	entered, release := make(chan bool, 2), make(chan bool)
	c := dial(t, serve(t, newServer(func(w http.ResponseWriter, r *http.Request) {
		entered <- true
		<-release
		fmt.Fprint(w, r.Method, r.Context().Err())
	})))
	c.send(get + "\r\n")
	<-entered
	c.send(post + "\r\n")
	time.Sleep(50 * time.Millisecond)
	close(release)
	c.expect("GET<nil>")
	c.expect("POST<nil>")
}

func TestAnEarlyAnswerReachesAClientThatSendsEverythingFirst(t *testing.T) {
	address := serve(t, newServer(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "no") }))
	for _, size := range []int{maxPost, 2 * maxPost} {
		body := strings.Repeat("a", size)
		dial(t, address).send(fmt.Sprintf("%sContent-Length: %d\r\n\r\n%s", post, size, body)).expect("no")
		dial(t, address).send(fmt.Sprintf("%s%x\r\n%s\r\n0\r\n\r\n", chunks, size, body)).expect("no")
	}
}

func TestAConnectionThatWasIdleStillGetsEveryKindOfAnswer(t *testing.T) {
	server := newServer(echoBody)
	server.WriteTimeout = 200 * time.Millisecond
	c := dial(t, serve(t, server))
	c.send(get + "\r\n").expect("")
	time.Sleep(2 * server.WriteTimeout)
	c.send(post + "Expect: 100-continue\r\nContent-Length: 1\r\n\r\n").expect("")
	c.send("a").expect("a")
	time.Sleep(2 * server.WriteTimeout)
	c.send("nonsense\r\n\r\n").expect(malformed)
}

func TestStoppingFinishesTheRequestUnderWay(t *testing.T) {
	entered := make(chan bool, 2)
	address, stop := serveOn(t, newServer(func(w http.ResponseWriter, r *http.Request) {
		entered <- true
		echoBody(w, r)
	}), listen(t))
	idle, busy := dial(t, address).send(get+"\r\n"), dial(t, address).send(post+"Content-Length: 2\r\n\r\na")
	idle.expect("")
	<-entered
	<-entered
	go stop()
	idle.expectEnd()
	if !busy.send("b").expect("ab") {
		t.Error("the last answer does not say that the connection ends")
	}
}

// starved has no file descriptor for its first connections.
type starved struct {
	net.Listener
	failures int
}

func (s *starved) Accept() (net.Conn, error) {
	if s.failures--; s.failures >= 0 {
		return nil, syscall.EMFILE
	}
	return s.Listener.Accept()
}

func TestServingOutlastsALackOfFileDescriptors(t *testing.T) {
	address, _ := serveOn(t, newServer(echoBody), &starved{listen(t), 3})
	dial(t, address).send(post + "Content-Length: 1\r\n\r\na").expect("a")
}
