package grouping

import (
	"context"
	"fmt"
	"math"
	"time"
)

// deleteBlocks is how many blocks lose their reports in one transaction.
const deleteBlocks = 64

// Delete deletes groups with all the reports that they now have, and returns the number
// of groups. They can no longer be found when it returns. The worker deletes the reports
// for which there was no time. A later report brings its bug back.
func (tr *Triage) Delete(ctx context.Context, ids []int64) (groups int, err error) {
	if len(ids) > MaxGroupsAtOnce {
		return 0, ErrTooManyGroups
	}
	deadline := time.Now().Add(actionWait)
	err = tr.engine.write(ctx, func(t *transaction) error {
		found, err := findGroups(ctx, t, ids)
		if err != nil {
			return err
		}
		groups = len(found)
		// The counts of thinned reports go now, as a later report may keep the group's row alive.
		return t.exec(ctx, `
			WITH marked AS (
				UPDATE clienterrors_group SET delete_below = (SELECT coalesce(max(id), 0)::bigint + 1 FROM assistant_client_error)
				WHERE id = ANY ((SELECT $1::int[])::int[]) OR merged_into = ANY ((SELECT $1::int[])::int[]) RETURNING id
			), hours AS (DELETE FROM clienterrors_thinned_hour WHERE group_id IN (SELECT id FROM marked))
			DELETE FROM clienterrors_thinned_total WHERE group_id IN (SELECT id FROM marked)`, idsOf(found))
	})
	if err != nil {
		return 0, err
	}
	// The deletion is committed. If a batch fails, the worker tries it again and logs why.
	for more := true; more && time.Now().Before(deadline); {
		more, _ = tr.engine.continueDeleting(ctx)
	}
	return groups, nil
}

// continueDeleting deletes one batch of the reports of deleted groups, and reports whether
// there may be more. The oldest go first, so that a signature gets a new sample only once.
func (e *Engine) continueDeleting(ctx context.Context) (more bool, err error) {
	err = e.pool.QueryRow(ctx, `SELECT EXISTS (SELECT FROM clienterrors_group WHERE delete_below IS NOT NULL)`).Scan(&more)
	if err != nil || !more {
		return false, err
	}
	err = e.write(ctx, func(t *transaction) (err error) {
		more, err = t.deleteBatch(ctx)
		return err
	})
	if err != nil {
		return false, fmt.Errorf("deleting the reports of groups: %w", err)
	}
	return more, nil
}

func (t *transaction) deleteBatch(ctx context.Context) (more bool, err error) {
	var groups []int32
	var first, last int64
	err = t.QueryRow(ctx, `
		SELECT array_agg(id), coalesce(min(coalesce(delete_from_block, $1)), 0), coalesce(max(delete_below) >> 8, 0)
		FROM clienterrors_group WHERE delete_below IS NOT NULL`, int64(math.MinInt64)).Scan(&groups, &first, &last)
	if err != nil || len(groups) == 0 {
		return false, err
	}
	blocks, err := t.blocksOf(ctx, groups, first, last, deleteBlocks)
	if err != nil {
		return false, err
	}
	err = t.exec(ctx, `
		DELETE FROM assistant_client_error WHERE id = ANY (ARRAY(
			SELECT (block << 8) + slot - 1 FROM clienterrors_group_block, unnest(group_ids) WITH ORDINALITY AS r (group_id, slot), clienterrors_group g
			WHERE block = ANY ($1) AND g.id = r.group_id AND (block << 8) + slot - 1 < g.delete_below))`, blocks)
	if err != nil {
		return false, err
	}

	// A group that has gained reports meanwhile comes back with those when it is done.
	if more = len(blocks) == deleteBlocks; more {
		err = t.exec(ctx, `UPDATE clienterrors_group SET delete_from_block = $1 WHERE delete_below IS NOT NULL`, blocks[len(blocks)-1]+1)
	} else {
		err = t.exec(ctx, `UPDATE clienterrors_group SET delete_below = NULL, delete_from_block = NULL WHERE delete_below IS NOT NULL`)
	}
	if err != nil {
		return false, err
	}
	_, err = t.count(ctx, blocks)
	return more, err
}
