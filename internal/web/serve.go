package web

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"
)

const (
	// DrainTimeout lets every request under way at shutdown reach its own deadline.
	DrainTimeout = drainGrace + Deadline + time.Second
	// readTimeout is the time for a request to arrive. It leaves a second to answer.
	readTimeout = Deadline - time.Second
	// idleTimeout outlasts the 600 s for which Google's load balancer keeps a
	// connection, so that the proxy is always the one to close it.
	idleTimeout    = 620 * time.Second
	maxHeaderBytes = 64 << 10
)

// Serve serves the public routes until ctx ends, and then finishes the requests under way.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	server := newHTTPServer(s.Echo, s.config.Log)
	server.ConnState, server.ConnContext = s.limits.track, withConn
	return run(ctx, server, s.limits.listen(listener), s.limits.drain)
}

// ServeOps serves the operator's routes. They are outside the limits on
// connections, so that health and metrics still answer under overload.
func ServeOps(ctx context.Context, listener net.Listener, handler http.Handler, log *slog.Logger) error {
	return run(ctx, newHTTPServer(withRequestID(handler), log), listener, func() {})
}

func newHTTPServer(handler http.Handler, log *slog.Logger) *http.Server {
	return &http.Server{
		Handler:        handler,
		ReadTimeout:    readTimeout,
		WriteTimeout:   2 * Deadline,
		IdleTimeout:    idleTimeout,
		MaxHeaderBytes: maxHeaderBytes,
		ErrorLog:       slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
}

// run serves until ctx ends. It calls drain once no new connections are taken.
func run(ctx context.Context, server *http.Server, listener net.Listener, drain func()) error {
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return fmt.Errorf("serving on %s: %w", listener.Addr(), err)
	case <-ctx.Done():
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), DrainTimeout)
	defer cancel()
	_ = listener.Close()
	if err := <-failed; !errors.Is(err, net.ErrClosed) {
		return fmt.Errorf("closing %s: %w", listener.Addr(), err)
	}
	drain()
	if err := server.Shutdown(ctx); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}
