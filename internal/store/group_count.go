package store

import (
	"context"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/internal/grouping/tally"
)

// Placer sets the Group of new reports whose signature has none. A report that
// it leaves at 0 comes again in the next pass.
type Placer func(reports []*tally.Fact) error

// count compares blocks with the reports table and applies the difference, so
// to count a block twice does no harm. It reports whether some report is left
// without a group, as all of an unknown signature are if place is nil.
func (t *GroupTx) count(ctx context.Context, blocks []int64, place Placer) (unplaced bool, err error) {
	// The notes go before the reports are read: a change that commits in between
	// is then counted now and looked at again, never missed.
	slices.Sort(blocks)
	if _, err := t.tx.Exec(ctx, `DELETE FROM clienterrors_group_change WHERE block = ANY ($1)`, blocks); err != nil {
		return false, err
	}
	counted, err := t.countedFacts(ctx, blocks)
	if err != nil {
		return false, err
	}
	current, err := t.currentFacts(ctx, blocks, counted)
	if err != nil {
		return false, err
	}
	unknown, err := t.assign(ctx, counted, current)
	if err != nil {
		return false, err
	}
	if place != nil && len(unknown) > 0 {
		if err := place(unknown); err != nil {
			return false, err
		}
	}
	var waiting []int64
	current = slices.DeleteFunc(current, func(f tally.Fact) bool {
		if f.Group == 0 {
			waiting = append(waiting, f.ID>>tally.BlockBits)
		}
		return f.Group == 0
	})
	if err := t.markChanged(ctx, slices.Compact(waiting)); err != nil {
		return false, err
	}

	diff := tally.Compare(counted, current)
	if len(diff.Blocks) > 0 {
		if err = t.saveBlocks(ctx, diff.Blocks, current); err == nil {
			err = t.apply(ctx, diff)
		}
	}
	return len(waiting) > 0, err
}

// assign gives each current fact the group of its signature, and returns the
// new ones that have none. An old one of a flood stays where it is.
func (t *GroupTx) assign(ctx context.Context, counted, current []tally.Fact) (unknown []*tally.Fact, err error) {
	groups := map[int64]int32{}
	for i := range current {
		groups[current[i].Signature] = 0
	}
	var signature int64
	var group int32
	rows, _ := t.tx.Query(ctx, `
		SELECT signature, group_id FROM clienterrors_group_signature JOIN unnest((SELECT $1::bigint[])) signature USING (signature)`,
		slices.Collect(maps.Keys(groups)))
	_, err = pgx.ForEachRow(rows, []any{&signature, &group}, func() error {
		groups[signature] = group
		return nil
	})
	for before, f := range tally.Pairs(counted, current) {
		if f == nil {
			continue
		}
		if f.Group = groups[f.Signature]; f.Group != 0 {
			continue
		}
		if before != nil && before.Signature == f.Signature {
			f.Group = before.Group
		} else {
			unknown = append(unknown, f)
		}
	}
	return unknown, err
}
