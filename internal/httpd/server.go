// Package httpd serves an http.Handler on fasthttp, which reads and answers a
// request for a fraction of what net/http spends, and holds the limits of a connection.
//
// A handler keeps neither the Request nor its Header once it has returned; their
// strings it may. Its answer is sent when it returns.
package httpd

import (
	"context"
	"errors"
	"io"
	"log"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/clienterrors/clienterrors/internal/problem"
)

const (
	maxHeader = 64 << 10
	// idleTimeout is longer than the 60 s for which proxies usually keep a connection.
	idleTimeout = 75 * time.Second
)

var (
	errSlow = problem.New(problem.Timeout, "The request took too long to arrive.", "Send it again.")
	errCut  = problem.New(problem.Validation, "The request ended early.", "Send it again.")

	errHeaderTooLarge = problem.New(problem.HeaderTooLarge, "The request's URL and header are over 64 KiB.", "Send fewer or smaller cookies.")
	errMalformed      = problem.New(problem.Validation, "The request's URL or header is not valid.",
		"Send HTTP/1.1, with no TLS, and percent-encode the URL.")
	errCrashed = problem.New(problem.Internal, "The service failed.", "Its log has the cause.")
)

// Server is what Serve needs.
type Server struct {
	Handler http.Handler
	// Refuse answers a request that Handler cannot be given, or has crashed on.
	Refuse func(http.ResponseWriter, *problem.Error)
	// A POST that declares more than MaxPost bytes goes to Handler at once, without its body, to be refused.
	MaxPost int
	// ReadTimeout is the time for a request to arrive, WriteTimeout for its answer to
	// leave, and DrainTimeout for those under way to end when the server stops.
	ReadTimeout, WriteTimeout, DrainTimeout time.Duration
	Log                                     *slog.Logger
}

// Serve serves until ctx ends, then finishes the requests under way.
func (s *Server) Serve(ctx context.Context, l net.Listener) {
	fast := &fasthttp.Server{
		Handler: s.handle, HeaderReceived: s.inspect, ErrorHandler: s.refuseUnread, ConnState: follow,
		ReadTimeout: s.ReadTimeout, IdleTimeout: idleTimeout, ReadBufferSize: maxHeader,
		// Handler reads the body. fasthttp takes this much of it first, and that cannot be nothing.
		StreamRequestBody: true, MaxRequestBodySize: 1, DisablePreParseMultipartForm: true,
		// With this, a connection that stays silent gets no buffer, and is closed without an answer.
		ReduceMemoryUsage: true,
		CloseOnShutdown:   true, NoDefaultServerHeader: true, LazyRequestTime: true,
		Logger: log.New(io.Discard, "", 0), // it would quote requests
	}
	defer context.AfterFunc(ctx, func() { _ = l.Close() })()
	_ = fast.Serve(&listener{Listener: l, server: s}) // it ends only when l is closed

	drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), s.DrainTimeout)
	defer cancel()
	_ = fast.ShutdownWithContext(drain) // it fails on the closed listener, or leaves the rest to the process's exit
}

func (s *Server) inspect(header *fasthttp.RequestHeader) fasthttp.RequestConfig {
	if header.IsPost() && header.ContentLength() > s.MaxPost {
		header.SetContentLength(0) // Handler still sees what was declared
		header.Del(fasthttp.HeaderExpect)
		header.SetConnectionClose()
	}
	return fasthttp.RequestConfig{}
}

func (s *Server) handle(fast *fasthttp.RequestCtx) {
	x := newExchange(fast)
	defer x.finish()
	x.conn.setIdle(false)
	r, err := x.readRequest()
	if err != nil {
		s.Refuse(x, errMalformed)
		return
	}
	// A request with a body is finished even if its client goes, as a closing tab does.
	if r.ContentLength == 0 {
		ctx, stop := x.conn.untilHangUp()
		defer stop()
		r = r.WithContext(ctx)
	}
	if err := s.callHandler(x, r); err != nil {
		s.Log.Error("request failed", "cause", err)
		x.discardAnswer()
		s.Refuse(x, errCrashed)
	}
}

func (s *Server) callHandler(w http.ResponseWriter, r *http.Request) (err error) {
	defer problem.Recover(&err)
	s.Handler.ServeHTTP(w, r)
	return nil
}

// refuseUnread answers a request that failed before the first byte of its body.
func (s *Server) refuseUnread(fast *fasthttp.RequestCtx, err error) {
	x := newExchange(fast)
	defer x.finish()
	_, tooLarge := errors.AsType[*fasthttp.ErrSmallBuffer](err)
	switch {
	case tooLarge:
		s.Refuse(x, errHeaderTooLarge)
	case x.conn.timedOut:
		s.Refuse(x, errSlow)
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		s.Refuse(x, errCut)
	default:
		s.Refuse(x, errMalformed)
	}
}
