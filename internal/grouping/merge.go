package grouping

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/internal/problem"
	"github.com/clienterrors/clienterrors/internal/store"
)

// A merged group keeps its row, its signatures and its status, and points to the
// group under which its reports are counted. So its id still leads somewhere, later
// reports follow, and the merge can be undone.

const (
	maxMerged = 100
	// mergeWait is how long a merge goes on moving reports before it leaves the rest to the worker.
	mergeWait = 2 * time.Second

	// MergedTree lists the group g and all that were merged into it.
	MergedTree = `ARRAY(SELECT id FROM clienterrors_group WHERE merged_into = g.id) || g.id`
	// mergedByHand is true if a person has merged the group g with another. Only such
	// a merge leaves signatures in the merged group.
	mergedByHand = `(g.merged_into IS NOT NULL OR EXISTS (
		SELECT FROM clienterrors_group m JOIN clienterrors_group_signature ON group_id = m.id WHERE m.merged_into = g.id))`
)

var (
	errMergeCount = problem.New(problem.Validation, "The groups to merge are missing, or too many.",
		fmt.Sprintf("Give the ids of 1 to %d other groups.", maxMerged))
	errMergeApps = problem.New(problem.Validation, "Groups of different apps cannot be merged.",
		"Choose groups of one app.")
	errMergeOverflow = problem.New(problem.Validation, "The overflow group cannot be merged.",
		"It holds many different errors. Choose other groups.")
)

// FindGroup returns the group with that id, or the one into which it was merged.
func FindGroup(ctx context.Context, q store.Querier, id int64) (int32, error) {
	rows, _ := q.Query(ctx, `SELECT coalesce(merged_into, id) FROM clienterrors_group WHERE id = $1::bigint`, id)
	group, err := pgx.CollectOneRow(rows, pgx.RowTo[int32])
	if errors.Is(err, pgx.ErrNoRows) {
		err = store.ErrNotFound
	}
	return group, err
}

// Merge merges other groups into one, which keeps its status unless one of them has
// regressed. The merge holds for later reports and uploads. To merge groups that are
// merged already does nothing.
func (e *Engine) Merge(ctx context.Context, id int64, others []int64, by Actor) error {
	if len(others) > maxMerged || !slices.ContainsFunc(others, func(other int64) bool { return other != id }) {
		return errMergeCount
	}
	return e.moveReports(ctx, func(t *transaction) (sources []int32, err error) {
		target, err := FindGroup(ctx, t, id)
		if err != nil {
			return nil, err
		}
		for _, other := range others {
			source, err := FindGroup(ctx, t, other)
			if err != nil {
				return nil, err
			}
			if source != target && !slices.Contains(sources, source) {
				sources = append(sources, source)
			}
		}
		if len(sources) == 0 {
			return nil, nil
		}

		var apps int
		var overflow bool
		err = t.QueryRow(ctx, `SELECT count(DISTINCT app), bool_or(overflow) FROM clienterrors_group WHERE id = ANY ($1::int[] || $2::int)`,
			sources, target).Scan(&apps, &overflow)
		switch {
		case err != nil:
			return nil, err
		case overflow:
			return nil, errMergeOverflow
		case apps > 1:
			return nil, errMergeApps
		}
		if err := t.keepRegression(ctx, target, sources); err != nil {
			return nil, fmt.Errorf("keeping a regression: %w", err)
		}
		// The status now covers the merged reports too, so they are no regression.
		if err := t.exec(ctx, `UPDATE clienterrors_group SET status_date = clock_timestamp() WHERE id = $1 AND status <> 'open'`, target); err != nil {
			return nil, err
		}
		return sources, t.attach(ctx, target, sources, by)
	})
}

// keepRegression marks the target of a merge as regressed if one of the sources is, as
// the person who merges may not have seen that yet. A resolved target keeps its
// status_date, by which it is resolved again if the merge is undone.
func (t *transaction) keepRegression(ctx context.Context, target int32, sources []int32) error {
	return t.exec(ctx, `
		WITH reopened AS (
			UPDATE clienterrors_group g SET status = 'open', regressed = true, regressed_in = source.regressed_in,
				status_date = CASE WHEN g.status = 'resolved' THEN g.status_date END,
				unannounced = CASE WHEN source.unannounced = $3 THEN $3 ELSE g.unannounced END
			FROM (SELECT regressed_in, unannounced FROM clienterrors_group WHERE id = ANY ($2) AND regressed ORDER BY id LIMIT 1) source
			WHERE g.id = $1 AND NOT g.regressed RETURNING g.id)
		INSERT INTO clienterrors_group_history (group_id, action) SELECT id, 'regressed' FROM reopened`, target, sources, eventRegressed)
}

// attach points groups to the one into which they are merged. A bug of which one
// part has been announced is not announced again.
func (t *transaction) attach(ctx context.Context, target int32, sources []int32, by Actor) error {
	err := t.exec(ctx, `
		WITH merged AS (
			UPDATE clienterrors_group SET merged_into = $1, merge_parent = coalesce(merge_parent, $1), revision = revision + 1
			WHERE id = ANY ($2) OR merged_into = ANY ($2))
		UPDATE clienterrors_group SET revision = revision + 1,
			unannounced = CASE WHEN unannounced <> $3 OR $3 = ALL (SELECT unannounced FROM clienterrors_group WHERE id = ANY ($2)) THEN unannounced END
		WHERE id = $1`, target, sources, eventNew)
	if err != nil {
		return err
	}
	t.renamed[target] = true
	return t.record(ctx, target, by.entry(actionMerged, sources))
}

// Unmerge brings back the groups that were merged into one, each with its id, its
// status, and the groups that had been merged into it before.
func (e *Engine) Unmerge(ctx context.Context, id int64, by Actor) error {
	return e.moveReports(ctx, func(t *transaction) ([]int32, error) {
		target, err := FindGroup(ctx, t, id)
		if err != nil {
			return nil, err
		}
		restored, err := store.Column[int32](ctx, t, `
			WITH RECURSIVE `+MergedBranches+`, detached AS (
				UPDATE clienterrors_group g SET revision = revision + 1,
					merged_into = nullif(top, g.id), merge_parent = CASE WHEN g.id <> top THEN merge_parent END
				FROM branches WHERE g.id = branches.id AND top IN (SELECT top FROM restorable))
			SELECT top FROM restorable ORDER BY top`, target)
		if err != nil || len(restored) == 0 {
			return nil, err
		}
		if err := t.exec(ctx, `UPDATE clienterrors_group SET revision = revision + 1 WHERE id = $1`, target); err != nil {
			return nil, err
		}
		// A group that was never resolved has its regression from a merged one, which takes it back.
		err = t.exec(ctx, `
			UPDATE clienterrors_group SET regressed = false, regressed_in = NULL, unannounced = nullif(unannounced, $3)
			WHERE id = $1 AND status_date IS NULL AND EXISTS (SELECT FROM clienterrors_group WHERE id = ANY ($2) AND regressed)`,
			target, restored, eventRegressed)
		if err != nil {
			return nil, err
		}
		t.renamed[target], t.regrouped[target] = true, true
		for _, group := range restored {
			t.renamed[group] = true
		}
		return []int32{target}, t.record(ctx, target, by.entry(actionUnmerged, restored))
	})
}

// MergedBranches defines two tables for a recursive query. branches gives each group
// that is merged into $1 the top of its branch, which was merged into $1 directly.
// restorable holds the tops of the branches that have signatures.
const MergedBranches = `
	branches (id, top) AS (
		SELECT id, id FROM clienterrors_group WHERE merged_into = $1 AND merge_parent = $1
		UNION ALL
		SELECT g.id, top FROM branches JOIN clienterrors_group g ON g.merge_parent = branches.id WHERE g.merged_into = $1
	), restorable AS (
		SELECT DISTINCT top FROM branches WHERE EXISTS (SELECT FROM clienterrors_group_signature WHERE group_id = branches.id))`

// moveReports runs change, and counts the reports of the groups that it returns again.
func (e *Engine) moveReports(ctx context.Context, change func(*transaction) ([]int32, error)) error {
	deadline := time.Now().Add(mergeWait)
	var left []int64
	err := e.write(ctx, func(t *transaction) error {
		groups, err := change(t)
		if err != nil || len(groups) == 0 {
			return err
		}
		blocks, err := store.Column[int64](ctx, t, `SELECT block FROM clienterrors_group_block WHERE group_ids && $1::int[]`, groups)
		if err != nil {
			return fmt.Errorf("finding the groups' reports: %w", err)
		}
		left, err = t.recount(ctx, blocks)
		return err
	})
	if err != nil {
		return err
	}
	return e.countAll(ctx, left, deadline)
}
