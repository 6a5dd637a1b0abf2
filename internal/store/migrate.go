package store

import (
	"context"
	"fmt"
	"io/fs"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	"github.com/clienterrors/clienterrors"
	"github.com/clienterrors/clienterrors/internal/wait"
)

// schemaLockWait bounds the wait for a lock on a whole table, behind which all
// writes queue. Autovacuum takes a second to give way, so it is longer than that.
const schemaLockWait = "SET LOCAL lock_timeout = '1500ms';"

// Migrate applies the migrations that the database lacks. When replicas start
// together, one applies them and the others wait.
func (s *Store) Migrate(ctx context.Context) error {
	for {
		ran, err := s.Exclusively(ctx, "migrate", func() error { return s.migrate(ctx) })
		if state := SQLState(err); state == insufficientPrivilege || state == invalidSchemaName {
			return fmt.Errorf("%w; the role needs USAGE and CREATE on its schema, and must own the service's tables: see Privileges in docs/database.md", err)
		}
		pause := 100 * time.Millisecond
		if SQLState(err) == lockNotAvailable {
			slog.Warn("the upgrade is waiting for a long transaction on the reports table, such as a backup")
			pause = lockRetryPause
		} else if ran || err != nil {
			return err
		}
		if err := wait.For(ctx, pause); err != nil {
			return err
		}
	}
}

// lockRetryPause lets the writes that queued behind a change of the schema go ahead.
const lockRetryPause = 2 * time.Second

func (s *Store) migrate(ctx context.Context) error {
	if err := s.applyMigrations(ctx); err != nil {
		return fmt.Errorf("applying migrations: %w", err)
	}
	if err := checkSchemaVersion(ctx, s.Pool); err != nil {
		return err
	}
	if err := s.keepPrivate(ctx); err != nil {
		return err
	}
	if err := s.restoreCompression(ctx); err != nil {
		return err
	}
	return s.indexSmallTable(ctx)
}

func (s *Store) applyMigrations(ctx context.Context) error {
	files, err := fs.Sub(clienterrors.Migrations, "sql")
	if err != nil {
		return err
	}
	db := stdlib.OpenDB(*s.Pool.Config().ConnConfig)
	// The app may use goose too, so the version table has a name of our own.
	provider, err := goose.NewProvider(goose.DialectPostgres, db, files,
		goose.WithTableName("clienterrors_migration"), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	defer provider.Close()
	_, err = provider.Up(ctx)
	return err
}

// knownMigration is the number of the last migration that this binary has.
var knownMigration = func() int64 {
	files, _ := fs.Glob(clienterrors.Migrations, "sql/*.sql") // It fails only on a malformed pattern.
	number, _ := goose.NumericComponent(files[len(files)-1])
	return number
}()

// checkSchemaVersion refuses a database that a later release has upgraded, since
// this one would overlook some of what is stored there.
func checkSchemaVersion(ctx context.Context, q Querier) error {
	later, err := Column[int64](ctx, q, `SELECT version_id FROM clienterrors_migration WHERE version_id > $1 ORDER BY 1 DESC`, knownMigration)
	if err != nil || len(later) == 0 {
		return err
	}
	return fmt.Errorf("the database is at migration %d, which is newer than this binary's %d; run the newer release, or restore the backup from before the upgrade",
		later[0], knownMigration)
}

// HasReportsTable reports whether the database has a reports table, as it does once it has been migrated.
func (s *Store) HasReportsTable(ctx context.Context) (found bool, err error) {
	if err = s.Pool.QueryRow(ctx, `SELECT to_regclass('assistant_client_error') IS NOT NULL`).Scan(&found); err != nil {
		return false, fmt.Errorf("looking for the reports table: %w", err)
	}
	return found, nil
}
