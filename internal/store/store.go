// Package store holds the connection pools, the locks, the migrations and the insert.
// Nothing in it relies on session state, so it works through PgBouncer in transaction mode.
package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/clienterrors/clienterrors/internal/problem"
)

const (
	defaultPoolSize = 8
	// A sweep holds its lock on one connection and works on another.
	minPoolSize = 4
	// One connection each for the writer, the health check and the link check.
	writePoolSize  = 3
	connectTimeout = 4 * time.Second
	// pingTimeout gives up an idle connection to a server that has vanished, as in a failover.
	pingTimeout = time.Second
	// closeTimeout is for a server that does not answer, which pgx gives 15 s a connection.
	closeTimeout = time.Second
)

// ErrNotFound means that no row matches, or none that the caller may see.
var ErrNotFound = problem.New(problem.NotFound, "Nothing was found under that id.",
	"It may have been swept or erased, or be someone else's.")

// ErrBadURL means that the connection string cannot be read. It does not quote
// the string, which may hold a password.
var ErrBadURL = errors.New("not a PostgreSQL connection URL such as postgres://user:password@host/database; percent-encode the password")

// Store is the service's view of PostgreSQL.
type Store struct {
	// Pool serves reads and background work.
	Pool *pgxpool.Pool
	// writes is apart so that slow reads cannot starve ingestion.
	writes *pgxpool.Pool
	links  links
	// wideIDs marks the columns of linkTargets that are bigint.
	wideIDs [len(linkTargets)]bool
}

// Open connects to the database at url.
func Open(ctx context.Context, url string) (*Store, error) {
	config, err := pgxpool.ParseConfig(url)
	// What follows an unescaped @ or / in a password passes for the host or the
	// database, which a connection's error quotes.
	if err != nil || strings.Contains(url, "://") && strings.Contains(hostOf(config)+config.ConnConfig.Database, "@") {
		return nil, ErrBadURL
	}
	// This mode prepares no named statements, which a pooler could not follow.
	config.ConnConfig.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	config.ConnConfig.RuntimeParams["client_encoding"] = "UTF8"
	config.ConnConfig.RuntimeParams["timezone"] = "UTC" // for an app's table whose times have no zone
	if config.ConnConfig.RuntimeParams["application_name"] == "" {
		config.ConnConfig.RuntimeParams["application_name"] = "clienterrors"
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = connectTimeout
	}
	// A read-only session may stay so for good, as on a primary that was demoted.
	keepsConnection := config.ConnConfig.OnPgError
	config.ConnConfig.OnPgError = func(conn *pgconn.PgConn, err *pgconn.PgError) bool {
		return err.Code != readOnly && keepsConnection(conn, err)
	}
	if !strings.Contains(url, "pool_max_conns") {
		config.MaxConns = defaultPoolSize
	}
	config.MaxConns = max(config.MaxConns, minPoolSize)
	config.PingTimeout = cmp.Or(config.PingTimeout, pingTimeout)
	writeConfig := config.Copy()
	writeConfig.MinConns, writeConfig.MaxConns = 0, writePoolSize

	s := &Store{}
	if s.Pool, err = pgxpool.NewWithConfig(context.WithoutCancel(ctx), config); err != nil {
		return nil, err
	}
	if s.writes, err = pgxpool.NewWithConfig(context.WithoutCancel(ctx), writeConfig); err != nil {
		s.Pool.Close()
		return nil, err
	}
	if err = s.checkServer(ctx); err == nil {
		err = s.checkTable(ctx)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// hostOf returns the name of the server, or "" for a socket's directory.
func hostOf(config *pgxpool.Config) string {
	if strings.HasPrefix(config.ConnConfig.Host, "/") {
		return ""
	}
	return config.ConnConfig.Host
}

func (s *Store) checkServer(ctx context.Context) error {
	var version int
	var encoding string
	err := s.writes.QueryRow(ctx, `SELECT current_setting('server_version_num')::int / 10000, current_setting('server_encoding')`).
		Scan(&version, &encoding)
	switch {
	case err != nil:
		return err
	case version < 14:
		return fmt.Errorf("the server is PostgreSQL %d; 14 or later is needed", version)
	case encoding != "UTF8" && encoding != "SQL_ASCII":
		return fmt.Errorf("the database's encoding is %s, which cannot hold every report; create it with ENCODING 'UTF8'", encoding)
	}
	return nil
}

// Close closes every connection, but does not wait long for any.
func (s *Store) Close() {
	closed := make(chan struct{})
	go func() {
		defer close(closed)
		s.Pool.Close()
		s.writes.Close()
	}()
	select {
	case <-closed:
	case <-time.After(closeTimeout):
	}
}

// SQLState returns the SQLSTATE of err, or "" if it did not come from the server.
func SQLState(err error) string {
	if pgErr, ok := errors.AsType[*pgconn.PgError](err); ok {
		return pgErr.Code
	}
	return ""
}
