package figures

import (
	"context"
	"slices"

	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/grouping/block"
	"github.com/clienterrors/clienterrors/internal/store"
)

// BestReport returns the id of the latest of a group's reports that meet the filter
// and show the most: source text, or else frames. It returns 0 if none meets the filter.
func (rd *Reader) BestReport(ctx context.Context, id int64, f Filter) (reportID int64, err error) {
	group, err := grouping.FindGroup(ctx, rd.pool, id)
	if err != nil {
		return 0, err
	}
	type level struct {
		Signatures []int64
		LastBlock  *int64
	}
	levels, err := store.Structs[level](ctx, rd.pool, `
		SELECT array_agg(signature), max(last_block) FROM clienterrors_group g, clienterrors_group_signature
		WHERE g.id = $1 AND group_id = ANY (`+grouping.MergedTree+`) AND detail > $2 AND $3 IN ('', app_version) GROUP BY detail ORDER BY detail DESC`,
		group, grouping.NoFrames, f.AppVersion)
	if err != nil {
		return 0, err
	}
	for _, l := range append(levels, level{}) {
		w := newWalk(ReportQuery{Filter: f}, group)
		if l.Signatures != nil {
			slices.Sort(l.Signatures)
			w.parts, w.lastBlock = block.WithSignatures, l.LastBlock
			w.keep = func(fact *block.Fact) bool {
				_, found := slices.BinarySearch(l.Signatures, fact.Signature)
				return found
			}
		}
		found, err := w.run(ctx, rd.pool, 1)
		if err != nil {
			return 0, err
		}
		if len(found) > 0 {
			return found[0].ID, nil
		}
	}
	return 0, nil
}
