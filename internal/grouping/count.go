package grouping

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

// counting is one or more calls of count, and then settle. What costs by the number
// of groups or users or the size of the table is left to settle, and so is paid once.
type counting struct {
	*GroupTx
	// groups are the figures that have changed, and spanLost those of them whose first or last report went.
	groups, spanLost summaries
	// users holds the packed reports of each user who has changed.
	users map[string][]byte
	// orphans are the signatures whose sample went.
	orphans map[int64]*tally.Span
	// resolved gives each changed group of that status the time of its latest new report without a version.
	resolved map[int32]int64
}

func (t *GroupTx) newCounting() *counting {
	return &counting{t, summaries{}, summaries{}, map[string][]byte{}, map[int64]*tally.Span{}, map[int32]int64{}}
}

// count compares blocks with the reports table and applies the difference, so
// to count a block twice does no harm. It reports whether some report is left
// without a group, as all of an unknown signature are if place is nil.
func (t *counting) count(ctx context.Context, blocks []int64, place Placer) (unplaced bool, err error) {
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
	current, sieves, err := t.currentFacts(ctx, blocks, counted)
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

	if err := t.saveBlocks(ctx, sieves, current); err != nil {
		return false, err
	}
	return len(waiting) > 0, t.apply(ctx, tally.Compare(counted, current))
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
