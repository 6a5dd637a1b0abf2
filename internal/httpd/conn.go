package httpd

import (
	"container/list"
	"context"
	"errors"
	"io"
	"net"
	"os"
	"sync/atomic"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/clienterrors/clienterrors/internal/socket"
)

type listener struct {
	net.Listener
	server *Server
	idlers idlers
}

// Accept outlasts a lack of file descriptors, at which fasthttp would stop serving.
func (l *listener) Accept() (net.Conn, error) {
	for wait := 5 * time.Millisecond; ; wait = min(2*wait, time.Second) {
		accepted, err := l.Listener.Accept()
		if err == nil {
			return &conn{Conn: socket.Quick(accepted), remote: accepted.RemoteAddr().String(), from: l}, nil
		} else if errors.Is(err, net.ErrClosed) {
			return nil, err
		}
		l.server.Log.Warn("a connection cannot be accepted", "cause", err)
		time.Sleep(wait)
	}
}

// conn is a client's connection.
type conn struct {
	net.Conn
	remote string
	from   *listener
	// place is among from's idlers, or nil.
	place *list.Element
	// arrival is when the latest request began.
	arrival time.Time
	// reuse is how many more bytes of header go into the same memory. It starts
	// at 0, as that memory may have grown on another connection.
	reuse int
	// ahead is what untilHangUp has read of the next request.
	ahead []byte
	// timedOut tells of the last read, as some of fasthttp's errors do not.
	timedOut bool
	// stillSending says that the last request was answered before its end.
	stillSending atomic.Bool
}

// follow is fasthttp's ConnState. A connection counts as idle until its request reaches the handler.
func follow(accepted net.Conn, state fasthttp.ConnState) {
	c := accepted.(*conn)
	if state == fasthttp.StateActive {
		c.arrival = time.Now()
	}
	c.stillSending.Store(false)
	c.setIdle(state != fasthttp.StateClosed)
}

func (c *conn) setIdle(idle bool) {
	if surplus := c.from.idlers.move(c, idle); surplus != nil {
		_ = surplus.Conn.Close()
	}
}

// untilHangUp returns a context that ends when the client goes. The request
// must have no body, and stop be called before it is answered.
func (c *conn) untilHangUp() (ctx context.Context, stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	_ = c.SetReadDeadline(time.Time{})
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		var next [1]byte
		n, err := c.Conn.Read(next[:])
		if c.ahead = append(c.ahead, next[:n]...); err != nil {
			cancel()
		}
	}()
	return ctx, func() {
		cancel()
		_ = c.SetReadDeadline(time.Now())
		<-stopped
	}
}

func (c *conn) Read(p []byte) (n int, err error) {
	if len(c.ahead) > 0 {
		n = copy(p, c.ahead)
		c.ahead = c.ahead[n:]
		return n, nil
	}
	n, err = c.Conn.Read(p)
	c.timedOut = errors.Is(err, os.ErrDeadlineExceeded)
	return n, err
}

// Write sets its own deadline. fasthttp would leave that of the last answer on a refusal or a 100 Continue.
func (c *conn) Write(p []byte) (int, error) {
	_ = c.SetWriteDeadline(time.Now().Add(c.from.server.WriteTimeout))
	return c.Conn.Write(p)
}

// Close first reads on for a while after an early answer. Many clients look at
// no answer until they have sent everything, and would see only a reset.
func (c *conn) Close() error {
	const most = 32 << 20
	if tcp, ok := c.Conn.(interface{ CloseWrite() error }); ok && c.stillSending.Load() {
		_ = tcp.CloseWrite()
		_ = c.SetReadDeadline(time.Now().Add(c.from.server.ReadTimeout))
		_, _ = io.CopyN(io.Discard, c.Conn, most)
	}
	return c.Conn.Close()
}
