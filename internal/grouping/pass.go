package grouping

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	// passBlocks bounds the blocks that are counted at once, and so the memory.
	passBlocks = 128
	// recountBlocks bounds those that one transaction counts again, and so its time.
	recountBlocks = 8 * passBlocks
)

// GroupTx is a transaction that is alone in changing groups.
type GroupTx struct{ tx pgx.Tx }

func (s *Store) withGroupLock(ctx context.Context, work func(*GroupTx) error) error {
	// A holder that hangs is cut off, so that another replica can go on. The
	// tables grow faster than their statistics, so the plans are held to indexes.
	const begin = `BEGIN ISOLATION LEVEL READ COMMITTED;
		SET LOCAL idle_in_transaction_session_timeout = '60s';
		SET LOCAL enable_seqscan = off;
		SET LOCAL jit = off;
		SET LOCAL max_parallel_workers_per_gather = 0;
		SELECT pg_advisory_xact_lock(hashtext('clienterrors.' || current_schema()), hashtext('groups'))`
	return pgx.BeginTxFunc(ctx, s.db.Pool, pgx.TxOptions{BeginQuery: begin}, func(tx pgx.Tx) error { return work(&GroupTx{tx}) })
}

// GroupPass runs pass if there is grouping to do and the rest that the last pass
// asked for, on whichever replica, is over. It reports whether it ran.
func (s *Store) GroupPass(ctx context.Context, pass func(*GroupTx) (rest time.Duration, err error)) (ran bool, err error) {
	// The upper bound keeps a clock that is set back from stopping the work.
	const rested = `NOT EXISTS (
		SELECT FROM (SELECT value FROM clienterrors_state WHERE name = 'groups_rest_until' OFFSET 0) rest
		WHERE value::float8 - extract(epoch FROM clock_timestamp()) BETWEEN 0 AND 10)`
	err = s.db.Pool.QueryRow(ctx, `
		SELECT `+rested+` AND (EXISTS (SELECT FROM clienterrors_group_change) OR EXISTS (`+outdatedSignatures+`))`).Scan(&ran)
	if err != nil || !ran {
		return false, err
	}
	err = s.withGroupLock(ctx, func(t *GroupTx) error {
		if err := t.tx.QueryRow(ctx, `SELECT `+rested).Scan(&ran); err != nil || !ran {
			return err
		}
		rest, err := pass(t)
		if err != nil {
			return err
		}
		_, err = t.tx.Exec(ctx, `
			INSERT INTO clienterrors_state (name, value) VALUES ('groups_rest_until', (extract(epoch FROM clock_timestamp()) + $1::float8)::text)
			ON CONFLICT (name) DO UPDATE SET value = excluded.value`, rest.Seconds())
		return err
	})
	return ran && err == nil, err
}

// CountChanges brings the newest changed blocks into their groups' figures, and
// reports whether it had to leave some for another pass.
func (t *GroupTx) CountChanges(ctx context.Context, place Placer) (more bool, err error) {
	rows, _ := t.tx.Query(ctx, `SELECT DISTINCT block FROM clienterrors_group_change ORDER BY block DESC LIMIT $1`, passBlocks+1)
	blocks, err := pgx.CollectRows(rows, pgx.RowTo[int64])
	if err != nil || len(blocks) == 0 {
		return false, err
	}
	c := t.newCounting()
	unplaced, err := c.count(ctx, blocks[:min(len(blocks), passBlocks)], place)
	if err != nil {
		return false, err
	}
	if len(blocks) <= passBlocks {
		return unplaced, c.settle(ctx)
	}
	// So many come from a sweep or a regrouping, or are a backlog of new reports.
	if blocks, err = t.changedAndCounted(ctx); err != nil {
		return false, err
	}
	return true, c.recount(ctx, blocks[:min(len(blocks), recountBlocks)])
}

func (t *GroupTx) changedAndCounted(ctx context.Context) ([]int64, error) {
	rows, _ := t.tx.Query(ctx, `
		SELECT block FROM clienterrors_group_block WHERE block IN (SELECT block FROM clienterrors_group_change) ORDER BY block`)
	return pgx.CollectRows(rows, pgx.RowTo[int64])
}

// recount counts blocks without placing any report, and settles.
func (t *counting) recount(ctx context.Context, blocks []int64) error {
	for some := range slices.Chunk(blocks, passBlocks) {
		if _, err := t.count(ctx, some, nil); err != nil {
			return err
		}
	}
	return t.settle(ctx)
}

// ForgetDeleted removes from the groups all that came from deleted reports. The
// worker does so too, within seconds, where one is running.
func (s *Store) ForgetDeleted(ctx context.Context) error {
	// The lock waits out a pass that read some of them before they were deleted.
	var blocks []int64
	err := s.withGroupLock(ctx, func(t *GroupTx) (err error) {
		blocks, err = t.changedAndCounted(ctx)
		return err
	})
	if err != nil {
		return err
	}
	for some := range slices.Chunk(blocks, recountBlocks) {
		err := s.withGroupLock(ctx, func(t *GroupTx) error { return t.newCounting().recount(ctx, some) })
		if err != nil {
			return err
		}
	}
	return nil
}

// markChanged has blocks counted again.
func (t *GroupTx) markChanged(ctx context.Context, blocks []int64) error {
	if len(blocks) == 0 {
		return nil
	}
	_, err := t.tx.Exec(ctx, `INSERT INTO clienterrors_group_change SELECT DISTINCT unnest($1::bigint[])`, blocks)
	return err
}
