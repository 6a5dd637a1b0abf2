package testkit

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/clienterrors/clienterrors/internal/localpg"
)

// shared is the one PostgreSQL of a test binary.
var shared struct {
	once      sync.Once
	dir       string
	server    *localpg.Server
	err       error
	databases atomic.Int64
}

// Main runs a package's tests, then removes the PostgreSQL that Database
// started for them. Call it from TestMain.
func Main(m *testing.M) {
	code := m.Run()
	var err error
	if shared.server != nil {
		err = shared.server.Close()
	}
	if err = errors.Join(err, os.RemoveAll(shared.dir)); err != nil {
		fmt.Fprintln(os.Stderr, "testkit:", err)
		code = 1
	}
	os.Exit(code)
}

// Database returns the URL of a new, empty database, as a superuser. The server
// is on a Unix socket, which the URL's query names, and commits durably.
func Database(t testing.TB) string {
	t.Helper()
	shared.once.Do(func() {
		if shared.dir, shared.err = os.MkdirTemp("", "clienterrors-test-"); shared.err == nil {
			shared.server, shared.err = localpg.Open(context.Background(), shared.dir, slog.New(slog.DiscardHandler))
		}
	})
	Must(t, shared.err)

	name := fmt.Sprintf("test_%d", shared.databases.Add(1))
	SQL(t, shared.server.URL(), "CREATE DATABASE "+name)
	address, err := url.Parse(shared.server.URL())
	Must(t, err)
	address.Path = "/" + name
	return address.String()
}

// SQL runs statements on a connection of their own, and returns the rows of
// the last as text. NULL reads as "".
func SQL(t testing.TB, databaseURL, statements string) [][]string {
	t.Helper()
	rows, err := TrySQL(databaseURL, statements)
	Must(t, err)
	return rows
}

// TrySQL is SQL for a database that may be away.
func TrySQL(databaseURL, statements string) ([][]string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	conn, err := pgconn.Connect(ctx, databaseURL)
	if err != nil {
		return nil, err
	}
	results, err := conn.Exec(ctx, statements).ReadAll()
	if err = errors.Join(err, conn.Close(ctx)); err != nil {
		return nil, err
	}
	var rows [][]string
	for _, values := range results[len(results)-1].Rows {
		row := make([]string, len(values))
		for i, value := range values {
			row[i] = string(value)
		}
		rows = append(rows, row)
	}
	return rows, nil
}
