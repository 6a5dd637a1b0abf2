package grouping

import (
	"context"
	"encoding/binary"
	"slices"

	"github.com/clienterrors/clienterrors/internal/grouping/block"
	"github.com/clienterrors/clienterrors/internal/store"
)

// A migration that changes what blocks hold marks them all, and the worker counts them again.
// Version 0.1.0 wrote blocks of format 0, whose reports have groups but are in no figure.
// Only this file reads those. To all other code they are blocks without facts.

// isRebuilding is true while some blocks have not been counted since an upgrade.
const isRebuilding = `EXISTS (SELECT FROM clienterrors_group_change WHERE cause = 'upgrade')`

// Rebuilding reports whether the figures are incomplete, because the reports are
// being counted again after an upgrade.
func Rebuilding(ctx context.Context, q store.Querier) (rebuilding bool, err error) {
	answer, err := store.Column[bool](ctx, q, `SELECT `+isRebuilding)
	return err == nil && answer[0], err
}

// readFormat0 adds the reports in blocks of format 0 to the counted ones, so that they keep their
// signatures and groups. Such a block has a signature and a time for each report that has a group.
func (b *batch) readFormat0(ctx context.Context) error {
	const reportBytes = 16
	type format0 struct {
		Number  int64
		Groups  []int32
		Reports []byte
	}
	blocks, err := store.Structs[format0](ctx, b, `
		SELECT block, group_ids, signatures FROM clienterrors_group_block WHERE block = ANY ($1) AND format = 0`, b.blocks)
	b.format0 = nil
	for _, old := range blocks {
		b.format0 = append(b.format0, old.Number)
		for slot, group := range old.Groups {
			if group == 0 {
				continue
			}
			signature, time := int64(binary.BigEndian.Uint64(old.Reports)), int64(binary.BigEndian.Uint64(old.Reports[8:]))
			old.Reports = old.Reports[reportBytes:]
			if i, exists := findFact(b.current, old.Number<<block.Bits+int64(slot)); exists {
				f := b.current[i]
				f.Signature, f.Time, f.Group = signature, time, group
				b.counted = append(b.counted, f)
			}
		}
	}
	if len(blocks) > 0 {
		slices.SortFunc(b.counted, byID)
	}
	return err
}

// countFormat0 puts the reports that readFormat0 added into the figures. Those that
// have kept their group are not new to it, and so cause no webhook event.
func (b *batch) countFormat0(context.Context) error {
	if len(b.format0) == 0 {
		return nil
	}
	var counted []block.Fact
	for before, after := range block.Pairs(b.counted, b.current) {
		switch {
		case before == nil:
		case !slices.Contains(b.format0, block.Of(before.ID)):
			counted = append(counted, *before)
		case before.Group == after.Group:
			b.addFact(after, 1)
			counted = append(counted, *after)
		}
	}
	b.counted = counted
	return nil
}
