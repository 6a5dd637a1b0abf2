package grouping

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/store"
)

// writeTimeout ends a transaction that hangs. A sound one takes a second or two.
const writeTimeout = 5 * time.Minute

// Queries in this package wrap an array in (SELECT …) so that the planner does not examine
// each element. They end a subquery with OFFSET 0 so that it is not merged into the outer query.

// A transaction changes groups. It holds an advisory lock, so only one runs at a time among all replicas.
type transaction struct {
	pgx.Tx
	engine *Engine
	began  time.Time
	// overflow is the id of the overflow group, or 0 while there is none.
	overflow int32
	// renamed holds the groups whose signatures or their texts have changed.
	renamed collect.Set[int32]
	// regrouped holds the groups that an upload has taken signatures from or given some to.
	regrouped collect.Set[int32]
	// releasesGone is set when some release may have lost its last signature.
	releasesGone bool
	tally
}

// write runs work in a transaction.
func (e *Engine) write(ctx context.Context, work func(*transaction) error) error {
	// A holder that hangs is cut off, so that another replica can go on. The
	// tables grow faster than their statistics, so the plans are held to indexes.
	const begin = `BEGIN ISOLATION LEVEL READ COMMITTED;
		SET LOCAL idle_in_transaction_session_timeout = '60s';
		SET LOCAL enable_seqscan = off;
		SET LOCAL jit = off;
		SET LOCAL max_parallel_workers_per_gather = 0;
		SELECT pg_advisory_xact_lock(` + store.LockSpace + `, hashtext('groups'))`
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	if err := e.writing.Acquire(ctx, 1); err != nil {
		return err
	}
	defer e.writing.Release(1)

	buckets := e.limiter.buckets
	t := &transaction{engine: e, renamed: collect.Set[int32]{}, regrouped: collect.Set[int32]{}, tally: newTally()}
	err := pgx.BeginTxFunc(ctx, e.pool, pgx.TxOptions{BeginQuery: begin}, func(tx pgx.Tx) error {
		t.Tx, t.began = tx, time.Now()
		defer func() { e.seconds.Add(time.Since(t.began).Seconds()) }()
		if err := tx.QueryRow(ctx, `SELECT coalesce(min(id), 0) FROM clienterrors_group WHERE overflow`).Scan(&t.overflow); err != nil {
			return fmt.Errorf("finding the overflow group: %w", err)
		}
		return work(t)
	})
	if err != nil {
		e.limiter.buckets = buckets // What a failed transaction took is not spent.
		return err
	}
	e.overflowed.Add(float64(t.overflowed))
	return nil
}

func (t *transaction) exec(ctx context.Context, sql string, args ...any) error {
	_, err := t.Exec(ctx, sql, args...)
	return err
}

// A step is one part of a transaction's work. Its name goes into its error.
type step struct {
	name string
	run  func(context.Context) error
}

func runSteps(ctx context.Context, steps []step) error {
	for _, s := range steps {
		if err := s.run(ctx); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
	}
	return nil
}
