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
	DrainTimeout = Deadline + time.Second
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
	server.ConnState = s.limits.track
	return run(ctx, server, s.limits.listen(listener))
}

// ServeOps serves the operator's routes. They are outside the limits on
// connections, so that health and metrics still answer under overload.
func ServeOps(ctx context.Context, listener net.Listener, handler http.Handler, log *slog.Logger) error {
	return run(ctx, newHTTPServer(withRequestID(handler), log), listener)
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

func run(ctx context.Context, server *http.Server, listener net.Listener) error {
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return fmt.Errorf("serving on %s: %w", listener.Addr(), err)
	case <-ctx.Done():
	}
	drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), DrainTimeout)
	defer cancel()
	if err := server.Shutdown(drain); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}
