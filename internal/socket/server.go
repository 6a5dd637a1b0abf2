package socket

import (
	"context"
	"net"
	"net/http"
	"sync/atomic"
)

// Serve is server.Serve on quick connections. It sets server.ConnContext.
func Serve(server *http.Server, l net.Listener) error {
	server.ConnContext = func(ctx context.Context, conn net.Conn) context.Context {
		return context.WithValue(ctx, servedKey{}, conn)
	}
	return server.Serve(listener{l})
}

// IgnoreHangUp is for a handler that has yet to read its body, and will finish
// even if its client goes. At a body's end net/http starts to read one more byte,
// only to notice a hang-up. This makes that read return at once, with nothing.
func IgnoreHangUp(r *http.Request) {
	if conn, ok := r.Context().Value(servedKey{}).(*served); ok && r.ContentLength > 0 {
		conn.unwatched.Store(true)
	}
}

type servedKey struct{}

type listener struct{ net.Listener }

func (l listener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if s, ok := Quick(conn).(stream); ok {
		return &served{stream: s}, nil
	}
	return conn, err
}

type served struct {
	stream
	unwatched atomic.Bool
}

func (s *served) Read(p []byte) (int, error) {
	if len(p) == 1 && s.unwatched.Swap(false) {
		return 0, nil
	}
	return s.stream.Read(p)
}
