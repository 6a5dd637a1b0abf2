package grouping

import (
	"context"
	"fmt"
	"math"
	"sort"

	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/grouping/block"
	"github.com/clienterrors/clienterrors/internal/store"
)

// surplusBlocks is how many blocks Surplus reads at a time.
const surplusBlocks = 512

// Counted returns the number of reports that are in groups.
func (e *Engine) Counted(ctx context.Context) (reports int64, err error) {
	err = e.pool.QueryRow(ctx, `SELECT coalesce(sum(reports), 0) FROM clienterrors_group`).Scan(&reports)
	return reports, err
}

type groupSize struct {
	ID                       int32
	Reports, FirstID, LastID int64
}

// Surplus returns the ids of up to n reports that can best be spared, in ascending
// order. They are the oldest of the largest groups, and never a group's first or
// latest. Call ForgetDeleted after deleting them, and before asking for more.
func (e *Engine) Surplus(ctx context.Context, n int) (ids []int64, err error) {
	// Until the figures are rebuilt, it is not known which groups are the largest.
	if rebuilding, err := Rebuilding(ctx, e.pool); rebuilding || err != nil {
		return nil, err
	}
	sizes, err := store.Structs[groupSize](ctx, e.pool, `
		SELECT id, reports, first_report_id, last_report_id FROM clienterrors_group WHERE reports > 2 ORDER BY reports DESC, id`)
	if err != nil {
		return nil, fmt.Errorf("reading the sizes of groups: %w", err)
	}
	quotas := levelOff(sizes, int64(n))
	for after, more := int64(math.MinInt64), true; more && len(quotas) > 0; {
		more = false
		err := block.Read(ctx, e.pool, 0, func(b *block.Block, facts []block.Fact) {
			after, more = b.Number, true
			for i := range facts {
				f := &facts[i]
				if q := quotas[f.Group]; q != nil && f.ID != q.FirstID && f.ID != q.LastID {
					ids = append(ids, f.ID)
					if q.Reports--; q.Reports == 0 {
						delete(quotas, f.Group)
					}
				}
			}
		}, `WHERE block > $1 AND `+block.HoldsAnyGroup("$2")+` ORDER BY block LIMIT $3`, after, collect.Keys(quotas), surplusBlocks)
		if err != nil {
			return nil, fmt.Errorf("finding the oldest reports of groups: %w", err)
		}
	}
	return ids, nil
}

// levelOff takes n reports off the top of groups, which come the largest first, so
// that those that lose any end up equally large. It returns them with the Reports
// that each loses. Every group keeps two.
func levelOff(groups []groupSize, n int64) map[int32]*groupSize {
	const kept = 2
	if len(groups) == 0 {
		return nil
	}
	above := func(level int64) (reports int64) {
		for _, g := range groups {
			reports += max(0, g.Reports-level)
		}
		return reports
	}
	level := kept + int64(sort.Search(int(groups[0].Reports), func(i int) bool { return above(kept+int64(i)) <= n }))
	remainder := n - above(level)
	quotas := map[int32]*groupSize{}
	for _, g := range groups {
		if g.Reports -= level; g.Reports >= 0 && remainder > 0 && level > kept {
			g.Reports++
			remainder--
		}
		if g.Reports > 0 {
			quotas[g.ID] = &g
		}
	}
	return quotas
}
