package store

import (
	"context"
	"fmt"
	"io/fs"
	"time"

	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	"github.com/clienterrors/clienterrors"
)

const insufficientPrivilege, noSchema = "42501", "3F000"

// Migrate applies the migrations that the database lacks. When replicas start
// together, one applies them and the others wait.
func (s *Store) Migrate(ctx context.Context) error {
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

	for {
		ran, err := s.Exclusively(ctx, "migrate", func() error {
			_, err := provider.Up(ctx)
			return err
		})
		if state := SQLState(err); state == insufficientPrivilege || state == noSchema {
			return fmt.Errorf("applying migrations: %w; the role needs USAGE and CREATE on its schema, and must own the service's tables: see Privileges in docs/database.md", err)
		} else if err != nil {
			return fmt.Errorf("applying migrations: %w", err)
		}
		if ran {
			return nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(100 * time.Millisecond):
		}
	}
}
