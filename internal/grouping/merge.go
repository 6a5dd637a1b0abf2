package grouping

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/clienterrors/clienterrors/internal/grouping/block"
	"github.com/clienterrors/clienterrors/internal/problem"
	"github.com/clienterrors/clienterrors/internal/store"
)

// A merged group keeps its row, its signatures, its status and its history, and points
// to the group under which its reports are counted. So its id still leads somewhere,
// later reports follow, and the merge can be undone.

const (
	// actionWait is how long a merge or a deletion goes on with the reports before it leaves the rest to the worker.
	actionWait = 2 * time.Second

	// MergedTree lists the group g and all that were merged into it.
	MergedTree = `ARRAY(SELECT id FROM clienterrors_group WHERE merged_into = g.id) || g.id`
)

var (
	errMergeCount = problem.New(problem.Validation, "A merge needs two or more groups.",
		"Choose the groups that are one bug.")
	errMergeApps = problem.New(problem.Validation, "Groups of different apps cannot be merged.",
		"Choose groups of one app.")
	errMergeOverflow = problem.New(problem.Validation, "The overflow group cannot be merged.",
		"It holds many different errors. Choose other groups.")
)

// Merge merges other groups into one. The merge holds for later reports and uploads.
// To merge groups that are merged already does nothing.
func (tr *Triage) Merge(ctx context.Context, id int64, others []int64, by Actor) error {
	switch {
	case len(others) > MaxGroupsAtOnce:
		return ErrTooManyGroups
	case !slices.ContainsFunc(others, func(other int64) bool { return other != id }):
		return errMergeCount
	}
	return tr.moveReports(ctx, id, func(t *transaction, target *groupRow) ([]int32, error) {
		sources, err := findGroups(ctx, t, others)
		sources = slices.DeleteFunc(sources, func(g *groupRow) bool { return g.id == target.id })
		switch {
		case len(sources) == 0:
			return nil, err
		case target.overflow || slices.ContainsFunc(sources, func(g *groupRow) bool { return g.overflow }):
			return nil, errMergeOverflow
		case slices.ContainsFunc(sources, func(g *groupRow) bool { return g.app != target.app }):
			return nil, errMergeApps
		}
		target.combineWith(sources)
		for _, source := range sources {
			target.adopt(source)
		}
		err = t.exec(ctx, `
			UPDATE clienterrors_group SET revision = revision + 1, merged_into = $1, merge_parent = coalesce(merge_parent, $1),
				merged_at = CASE WHEN merge_parent IS NULL THEN clock_timestamp() ELSE merged_at END
			WHERE id = ANY ((SELECT $2::int[])::int[]) OR merged_into = ANY ((SELECT $2::int[])::int[])`, target.id, idsOf(sources))
		if err != nil {
			return nil, fmt.Errorf("merging groups: %w", err)
		}
		t.renamed[target.id] = true
		return idsOf(sources), t.save(ctx, target, by.entry(actionMerged, idsOf(sources)))
	})
}

// combineWith gives g the state that hides none of the parts, and keeps its own for an undo.
func (g *groupRow) combineWith(parts []*groupRow) {
	if len(parts) == 0 || g.Regressed && !g.wasResolved() {
		return
	}
	// A regression is not kept, as the review after an undo finds it again.
	if g.own = g.ownState(); g.own.Regressed {
		g.own = state{Status: Resolved, Date: g.Date, ResolvedIn: g.ResolvedIn}
	}
	for _, part := range parts {
		g.state = g.combinedWith(part.state)
	}
}

// combinedWith keeps a status only if both states have it. Otherwise the result is open,
// and regressed if either is.
func (s state) combinedWith(other state) state {
	switch {
	case s.Regressed || other.Regressed:
		return state{Status: Open, Regressed: true, RegressedIn: cmp.Or(s.RegressedIn, other.RegressedIn)}
	case s.Status != other.Status:
		return state{Status: Open}
	}
	if other.Date.After(s.Date) {
		s.Date = other.Date
	}
	if other.ResolvedIn != s.ResolvedIn {
		s.ResolvedIn = ""
	}
	if s.Until.IsZero() || !other.Until.IsZero() && other.Until.Before(s.Until) {
		s.Until = other.Until
	}
	return s
}

// adopt takes over a part's assignee if g has none, and its regression if that has yet to
// be announced. A bug of which one part has been announced is not announced as new again.
func (g *groupRow) adopt(part *groupRow) {
	g.assignee = cmp.Or(g.assignee, part.assignee)
	if part.unannounced == eventRegressed || g.unannounced == eventNew {
		g.unannounced = part.unannounced
	}
}

// moveReports runs change on a group, and counts the reports of the groups that it returns again.
func (tr *Triage) moveReports(ctx context.Context, id int64, change func(*transaction, *groupRow) ([]int32, error)) error {
	deadline := time.Now().Add(actionWait)
	var left []int64
	err := tr.engine.write(ctx, func(t *transaction) error {
		target, err := findGroups(ctx, t, []int64{id})
		if err != nil {
			return err
		}
		groups, err := change(t, target[0])
		if err != nil || len(groups) == 0 {
			return err
		}
		blocks, err := t.blocksOf(ctx, groups, math.MinInt64, math.MaxInt64, math.MaxInt32)
		if err != nil {
			return err
		}
		left, err = t.recount(ctx, blocks)
		return err
	})
	if err != nil {
		return err
	}
	return tr.engine.countAll(ctx, left, deadline)
}

// blocksOf returns the blocks from first to last, in that order, that hold reports of the groups.
func (t *transaction) blocksOf(ctx context.Context, groups []int32, first, last int64, limit int) ([]int64, error) {
	blocks, err := store.Column[int64](ctx, t, `
		SELECT block FROM clienterrors_group_block WHERE block BETWEEN $2 AND $3 AND `+block.HoldsAnyGroup("$1")+`
		AND (SELECT bool_or(id IN (SELECT unnest($1::int[]))) FROM unnest(group_ids) id) ORDER BY block LIMIT $4`, groups, first, last, limit)
	if err != nil {
		return nil, fmt.Errorf("finding the groups' reports: %w", err)
	}
	return blocks, nil
}
