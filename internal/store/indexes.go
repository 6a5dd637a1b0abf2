package store

import (
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
)

// Index is an index on the reports table that no migration builds. A migration
// would hold up the start, and all writes, for as long as a large table takes.
type Index struct {
	Name string
	// On lists its columns, and Where is the condition of a partial index.
	On, Where string
	Unique    bool
	// Replaces names an index that is dropped once this one is ready.
	Replaces string
}

// repeatIndex lets each user store a reportId once. PostgreSQL logs the key that
// a repeat collides on, so the key is a hash, which tells nothing of the user or
// the report. With five million reports stored, the chance that a new one is
// mistaken for a repeat is 3 in 10^13.
var repeatIndex = Index{
	Name: "assistant_client_error_by_report_hash", Unique: true,
	On:       `hashtextextended(coalesce(user_id, '') COLLATE "C", uuid_hash_extended(report_id, 0))`,
	Where:    "report_id IS NOT NULL",
	Replaces: firstRepeatIndex.Name,
}

// firstRepeatIndex is the one that the first migration makes.
var firstRepeatIndex = Index{Name: "assistant_client_error_once", On: "report_id, coalesce(user_id, '')", Where: "report_id IS NOT NULL"}

// smallTable is the size up to which an index takes some milliseconds to build.
const smallTable = 8 << 20

// key is the part of the index's definition by which ON CONFLICT names it.
func (i Index) key() string {
	if i.Where == "" {
		return "(" + i.On + ")"
	}
	return "(" + i.On + ") WHERE " + i.Where
}

// pendingStatements returns what is left to do for the index. how is "" or "CONCURRENTLY".
func (s *Store) pendingStatements(ctx context.Context, i Index, how string) (statements []string, err error) {
	var valid, replaced bool
	err = s.Pool.QueryRow(ctx, `
		SELECT EXISTS (SELECT FROM pg_index WHERE indexrelid = to_regclass($1) AND indisvalid), to_regclass(nullif($2, '')) IS NULL`,
		i.Name, i.Replaces).Scan(&valid, &replaced)
	if err != nil {
		return nil, fmt.Errorf("looking for the index %s: %w", i.Name, err)
	}
	if !valid {
		kind := "INDEX"
		if i.Unique {
			kind = "UNIQUE INDEX"
		}
		statements = append(statements,
			fmt.Sprintf("DROP INDEX %s IF EXISTS %s;", how, i.Name), // an interrupted build leaves an invalid one
			fmt.Sprintf("CREATE %s %s %s ON assistant_client_error %s;", kind, how, i.Name, i.key()))
	}
	if !replaced {
		statements = append(statements, fmt.Sprintf("DROP INDEX %s IF EXISTS %s;", how, i.Replaces))
	}
	return statements, nil
}

// indexSmallTable builds the store's own index at once if that is quick, as in a
// new database. Otherwise it leaves the work to BuildIndexes.
func (s *Store) indexSmallTable(ctx context.Context) error {
	statements, err := s.pendingStatements(ctx, repeatIndex, "")
	if len(statements) == 0 {
		return err
	}
	var size int64
	err = s.Pool.QueryRow(ctx, `SELECT pg_relation_size('assistant_client_error')`).Scan(&size)
	if err == nil && size <= smallTable {
		_, err = s.Pool.Exec(ctx, schemaLockWait+strings.Join(statements, ""))
	}
	if err != nil && SQLState(err) != lockNotAvailable {
		return fmt.Errorf("building the index %s: %w", repeatIndex.Name, err)
	}
	return nil
}

// BuildIndexes builds those that are missing of the store's own indexes and of
// more, while reports go on being written. It reports whether all are ready,
// which they may not be if another process is building them.
func (s *Store) BuildIndexes(ctx context.Context, more ...Index) (ready bool, err error) {
	return s.Exclusively(ctx, "index", func() error {
		for _, index := range append([]Index{repeatIndex}, more...) {
			statements, err := s.pendingStatements(ctx, index, "CONCURRENTLY")
			if err != nil {
				return err
			}
			for _, statement := range statements {
				if _, err := s.Pool.Exec(ctx, statement, pgx.QueryExecModeSimpleProtocol); err != nil {
					return fmt.Errorf("building the index %s: %w", index.Name, err)
				}
			}
		}
		return nil
	})
}
