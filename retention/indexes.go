package retention

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/internal/store"
)

const (
	repackEvery = time.Minute
	// An index with more than sparseBytesPerRow is mostly empty pages. A dense one takes 20 to 60.
	sparseBytesPerRow = 200
	// MinRepackBytes is the size from which the service rebuilds a sparse index.
	MinRepackBytes = 8 * megabyte
)

// Repacker rebuilds the indexes that thinning has left sparse. PostgreSQL reuses a page of an index
// only once it is empty, and in an index by id or by time one spared report keeps its page for good.
type Repacker struct {
	Store *store.Store
	// MinBytes is the size below which an index is left alone.
	MinBytes int64
	// rebuilt has the size of each index after its last rebuild, so that one of long keys is not rebuilt again and again.
	rebuilt map[string]int64
}

// Run repacks until ctx ends.
func (r *Repacker) Run(ctx context.Context, log *slog.Logger) {
	repeat(ctx, func() time.Duration {
		if err := r.Repack(ctx); err != nil && ctx.Err() == nil && !store.Away(err) {
			log.Warn("a sparse index could not be rebuilt, and will be tried again", "cause", err)
			return suspendedRest
		}
		return repackEvery
	})
}

// sparseIndexes selects the indexes to rebuild, and before them the invalid copies that an interrupted
// rebuild has left. It passes over the unique indexes by which inserts tell repeats, as those may fail meanwhile.
const sparseIndexes = `
	SELECT i.oid::regclass::text, pg_relation_size(i.oid), indisvalid
	FROM (` + store.OwnRelations + `) t JOIN pg_index ON indrelid = t.oid JOIN pg_class i ON i.oid = indexrelid
	WHERE pg_has_role(t.relowner, 'USAGE') AND CASE
		WHEN indisvalid THEN (indisprimary OR NOT indisunique) AND t.reltuples > 0 AND pg_relation_size(i.oid) > greatest($1::bigint, $2::int * t.reltuples)
		ELSE i.relname ~ '_cc(new|old)\d*$' END
	ORDER BY indisvalid`

// Repack rebuilds the sparse indexes while reports go on being written, unless another process is building indexes.
func (r *Repacker) Repack(ctx context.Context) error {
	if r.rebuilt == nil {
		r.rebuilt = map[string]int64{}
	}
	find := func() ([]index, error) {
		return store.Structs[index](ctx, r.Store.Pool, sparseIndexes, r.MinBytes, sparseBytesPerRow)
	}
	// Nearly always there are none, and then the lock is left to whoever has an index to build.
	if indexes, err := find(); err != nil || len(indexes) == 0 {
		return err
	}
	_, err := r.Store.Exclusively(ctx, "index", func() error {
		indexes, err := find()
		if err != nil {
			return fmt.Errorf("looking for sparse indexes: %w", err)
		}
		for _, i := range indexes {
			if err := r.repack(ctx, i); err != nil {
				return fmt.Errorf("repacking %s: %w", i.Name, err)
			}
		}
		return nil
	})
	return err
}

type index struct {
	// Name is quoted as SQL needs it.
	Name  string
	Bytes int64
	Valid bool
}

func (r *Repacker) repack(ctx context.Context, i index) error {
	if !i.Valid {
		_, err := r.Store.Pool.Exec(ctx, `DROP INDEX CONCURRENTLY `+i.Name, pgx.QueryExecModeSimpleProtocol)
		return err
	}
	if i.Bytes <= 2*r.rebuilt[i.Name] {
		return nil
	}
	if err := r.Store.CheckSpace(ctx); err != nil {
		return err
	}
	if _, err := r.Store.Pool.Exec(ctx, `REINDEX INDEX CONCURRENTLY `+i.Name, pgx.QueryExecModeSimpleProtocol); err != nil {
		return err
	}
	err := r.Store.Pool.QueryRow(ctx, `SELECT pg_relation_size($1::text::regclass)`, i.Name).Scan(&i.Bytes)
	r.rebuilt[i.Name] = i.Bytes
	return err
}
