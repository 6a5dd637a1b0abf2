package httpd_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"testing"
	"time"

	"github.com/clienterrors/clienterrors/internal/httpd"
	"github.com/clienterrors/clienterrors/internal/problem"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

const (
	maxPost = 8 << 20
	get     = "GET / HTTP/1.1\r\nHost: a\r\n"
	post    = "POST / HTTP/1.1\r\nHost: a\r\n"
	chunks  = post + "Transfer-Encoding: chunked\r\n\r\n"
)

var must = testkit.Must

// echoBody answers with the body, or with why it cannot be read.
func echoBody(w http.ResponseWriter, r *http.Request) {
	if r.ContentLength > maxPost {
		fmt.Fprint(w, "declared ", r.ContentLength)
	} else if body, err := io.ReadAll(r.Body); err != nil {
		fmt.Fprint(w, err)
	} else {
		_, _ = w.Write(body)
	}
}

func newServer(handler http.HandlerFunc) *httpd.Server {
	return &httpd.Server{
		Handler: handler, Refuse: func(w http.ResponseWriter, p *problem.Error) { fmt.Fprint(w, p) }, MaxPost: maxPost,
		ReadTimeout: testkit.Patience, WriteTimeout: testkit.Patience, DrainTimeout: testkit.Patience, Log: slog.New(slog.DiscardHandler),
	}
}

func listen(t *testing.T) net.Listener {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	return l
}

// serveOn serves until stop is called or the test ends.
func serveOn(t *testing.T, server *httpd.Server, l net.Listener) (address string, stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		server.Serve(ctx, l)
	}()
	stop = func() {
		cancel()
		<-stopped
	}
	t.Cleanup(stop)
	return l.Addr().String(), stop
}

func serve(t *testing.T, server *httpd.Server) (address string) {
	address, _ = serveOn(t, server, listen(t))
	return address
}

// client writes HTTP by hand.
type client struct {
	*net.TCPConn
	t       *testing.T
	answers *bufio.Reader
}

func dial(t *testing.T, address string) *client {
	conn, err := net.Dial("tcp", address)
	must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	must(t, conn.SetDeadline(time.Now().Add(testkit.Patience)))
	return &client{conn.(*net.TCPConn), t, bufio.NewReader(conn)}
}

func (c *client) send(text string) *client {
	c.t.Helper()
	_, err := io.WriteString(c, text)
	must(c.t, err)
	return c
}

// expect reads an answer with that body, and reports whether it ends the connection.
func (c *client) expect(want string) (closes bool) {
	c.t.Helper()
	answer, err := http.ReadResponse(c.answers, nil)
	must(c.t, err)
	defer answer.Body.Close()
	if body, err := io.ReadAll(answer.Body); err != nil || string(body) != want {
		c.t.Fatalf("got %q, %v; want %q", body, err, want)
	}
	return answer.Close
}

func (c *client) expectEnd() {
	c.t.Helper()
	if rest, err := io.ReadAll(c.answers); err != nil || len(rest) > 0 {
		c.t.Fatalf("got %q, %v; want the connection's end", rest, err)
	}
}
