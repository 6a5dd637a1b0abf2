package web

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/internal/problem"
)

type connKey struct{}

// withConn is the server's ConnContext hook.
func withConn(ctx context.Context, conn net.Conn) context.Context {
	return context.WithValue(ctx, connKey{}, conn)
}

// meterBody is the middleware that makes a body fail with errOverloaded once it does not fit the budget.
func meterBody(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		request := c.Request()
		if conn, ok := request.Context().Value(connKey{}).(*meteredConn); ok {
			body := request.Body
			request.Body = &meteredBody{body, conn}
			// net/http needs its own body back, to deal with what is left unread.
			defer func() { request.Body = body }()
		}
		return next(c)
	}
}

type meteredBody struct {
	io.ReadCloser
	conn *meteredConn
}

func (b *meteredBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if n > 0 && b.conn.isRefused() {
		b.conn.limits.refusals.Inc()
		return 0, errOverloaded
	}
	return n, err
}

// meteredConn reserves memory for its current request as the bytes arrive.
type meteredConn struct {
	*net.TCPConn
	limits *limits

	mu                 sync.Mutex
	state              http.ConnState
	received, reserved int64
	refused            bool
}

// Read refuses a header that does not fit the budget. A body is refused by meteredBody:
// net/http would keep an error from here, and drop the connection at its next request.
func (c *meteredConn) Read(p []byte) (int, error) {
	n, err := c.TCPConn.Read(p)
	if n == 0 {
		return n, err
	}
	if ok, inHandler := c.reserve(int64(n)); ok || inHandler {
		return n, err
	}
	c.limits.refusals.Inc()
	c.refuseHeader()
	return 0, errOverloaded
}

func (c *meteredConn) reserve(n int64) (ok, inHandler bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.refused || c.received >= meteredBytes {
		return true, false
	}
	c.received += n
	budget, needed := int64(requestBudget), requestOverhead+2*min(c.received, meteredBytes)
	if c.received > ordinaryBytes {
		budget = largeRequestBudget
	}
	if c.refused = c.limits.reserved.Load()+needed-c.reserved > budget; !c.refused {
		c.limits.reserved.Add(needed - c.reserved)
		c.reserved = needed
	}
	return !c.refused, c.state == http.StateActive
}

func (c *meteredConn) isRefused() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.refused
}

func (c *meteredConn) release() {
	c.limits.reserved.Add(-c.reserved)
	c.received, c.reserved, c.refused = 0, 0, false
}

// refuseHeader answers a request that has not reached a handler. It then reads on
// for a moment, since many clients look at no answer until they have sent everything.
func (c *meteredConn) refuseHeader() {
	id := requestID("")
	body, _ := json.Marshal(newEnvelope(errOverloaded, id))
	answer := http.Response{
		StatusCode: http.StatusServiceUnavailable, ProtoMajor: 1, ProtoMinor: 1, Close: true,
		Header: http.Header{
			echo.HeaderContentType: {echo.MIMEApplicationJSON},
			echo.HeaderRetryAfter:  {retryAfterSeconds(problem.RetryAfter)},
			echo.HeaderXRequestID:  {id},
		},
		ContentLength: int64(len(body)), Body: io.NopCloser(bytes.NewReader(body)),
	}
	var message bytes.Buffer
	_ = answer.Write(&message)
	_ = c.SetDeadline(time.Now().Add(lingerTime))
	_, _ = c.Write(message.Bytes())
	_ = c.CloseWrite()
	_, _ = io.Copy(io.Discard, c.TCPConn)
}
