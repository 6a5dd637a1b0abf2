// Package apptest runs the whole service inside a test, on a real PostgreSQL.
// A package that uses it calls testkit.Main from its TestMain.
package apptest

import (
	"context"
	"io"
	"log/slog"
	"net"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/clienterrors/clienterrors/internal/app"
	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

// Secret signs the tokens of a Service.
const Secret = "not a secret: it signs tokens in tests alone"

const anyPort = "127.0.0.1:0"

// Service is a running service.
type Service struct {
	// Origin is the public listener, URL the endpoint P on it, and Ops the second listener.
	Origin, URL, Ops string
	DatabaseURL      string
	DB               *pgxpool.Pool
	// Log is all that the service has logged.
	Log *Buffer
	// Stop drains the service and waits for it. The test's end calls it too.
	Stop func()

	t    testing.TB
	skew atomic.Int64
}

// Start starts a service on a new database, with the flags of serve.
func Start(t testing.TB, flags ...string) *Service {
	t.Helper()
	return StartOn(t, testkit.Database(t), flags...)
}

// StartOn starts a service on the given database: a replica, or a restart.
func StartOn(t testing.TB, databaseURL string, flags ...string) *Service {
	t.Helper()
	var serve app.Serve
	_, err := app.Parse(&serve, append([]string{"--database-url", databaseURL, "--jwt-secret", Secret, "--sweep-every", "0", "--listen", anyPort}, flags...))
	Must(t, err)
	db, err := pgxpool.New(context.Background(), databaseURL)
	Must(t, err)
	t.Cleanup(db.Close)

	public, ops := listen(t, serve.Listen), listen(t, anyPort)
	s := &Service{
		Origin: "http://" + public.Addr().String(), Ops: "http://" + ops.Addr().String(),
		DatabaseURL: databaseURL, DB: db, Log: &Buffer{}, t: t,
	}
	s.URL = s.Origin + serve.Path

	ctx, cancel := context.WithCancel(context.Background())
	greeting, stdout := io.Pipe()
	ended := make(chan error, 1)
	go func() {
		ended <- serve.ServeOn(ctx, &app.Process{
			Stdout: stdout, Log: slog.New(slog.NewTextHandler(s.Log, nil)), Now: s.now, Version: "test",
		}, public, ops)
		_ = stdout.Close()
	}()
	s.Stop = sync.OnceFunc(func() {
		httpClient.CloseIdleConnections()
		cancel()
		if err := <-ended; err != nil {
			t.Errorf("serve: %v", err)
		}
	})
	t.Cleanup(func() {
		if s.Stop(); t.Failed() {
			t.Logf("the service's log:\n%s", s.Log)
		}
	})
	if _, err := greeting.Read(make([]byte, 1)); err != nil {
		t.FailNow() // Stop reports why
	}
	_ = greeting.Close()
	return s
}

// Advance moves the service's clock, by which buckets fill and tokens expire.
// The database's clock, which stamps the rows, stays.
func (s *Service) Advance(d time.Duration) { s.skew.Add(int64(d)) }

func (s *Service) now() time.Time { return time.Now().Add(time.Duration(s.skew.Load())) }

// Token returns a user's token.
func (s *Service) Token(user string) string { return s.sign(user, false) }

// AdminToken returns the token of the admin "admin".
func (s *Service) AdminToken() string { return s.sign("admin", true) }

func (s *Service) sign(user string, admin bool) string {
	token, err := auth.Sign(auth.Config{Secret: []byte(Secret)}, user, admin, time.Hour)
	Must(s.t, err)
	return token
}

func listen(t testing.TB, address string) net.Listener {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", address)
	Must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	return listener
}
