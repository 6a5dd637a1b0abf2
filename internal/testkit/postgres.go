package testkit

import (
	"context"
	"errors"
	"flag"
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
	server    *localpg.Server
	remover   *watchdog
	err       error
	databases atomic.Int64
}

// Main runs a package's tests, then removes the PostgreSQL that Database
// started for them. Call it from TestMain.
func Main(m *testing.M) {
	code := m.Run()
	if shared.server != nil {
		if err := errors.Join(shared.server.Close(), shared.remover.fire()); err != nil {
			fmt.Fprintln(os.Stderr, "testkit:", err)
			code = 1
		}
	}
	os.Exit(code)
}

// removeWhenStopped is the watchdog's script. The server stops by itself once
// the test binary has gone, and its files can be removed after that.
const removeWhenStopped = `tries=0
while [ -e "$1/postgres/postmaster.pid" ] && [ $((tries += 1)) -lt 600 ]; do sleep 0.1; done
rm -rf "$1"`

func startShared() error {
	dir, err := os.MkdirTemp("", "clienterrors-test-")
	if err != nil {
		return err
	}
	if shared.remover, err = startWatchdog(removeWhenStopped, dir); err != nil {
		return err
	}
	open := localpg.OpenScratch
	if flag.Lookup("test.bench").Value.String() != "" {
		open = localpg.Open // a benchmark must pay for durable commits
	}
	shared.server, err = open(context.Background(), dir, slog.New(slog.DiscardHandler))
	return err
}

// Database returns the URL of a new, empty database, as a superuser. The server
// is on a Unix socket, which the URL's query names. It waits for the disk in
// benchmarks alone.
func Database(t testing.TB) string {
	t.Helper()
	shared.once.Do(func() { shared.err = startShared() })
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
