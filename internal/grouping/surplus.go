package grouping

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/grouping/block"
	"github.com/clienterrors/clienterrors/internal/store"
)

// surplusBlocks is how many blocks are read at a time in the search for surplus reports.
const surplusBlocks = 512

// Counted returns the number of stored reports that are in groups.
func (e *Engine) Counted(ctx context.Context) (reports int64, err error) {
	err = e.pool.QueryRow(ctx, `SELECT coalesce(sum(reports), 0) FROM clienterrors_group`).Scan(&reports)
	return reports, err
}

// A groupSize is a group's stored reports, and how many of them must be kept.
type groupSize struct {
	id            int32
	reports, kept int64
}

// findSurplus returns the ids of up to n reports that can best be spared, in ascending
// order. They are the oldest of the largest groups.
func (e *Engine) findSurplus(ctx context.Context, sources *sourceFinder, signatures []int64, n int64) (ids []int64, err error) {
	sizes, kept, err := e.findKept(ctx, sources, signatures)
	if err != nil {
		return nil, fmt.Errorf("finding the reports that must be kept: %w", err)
	}
	quotas := levelOff(sizes, n)
	for after, more := int64(math.MinInt64), true; more && len(quotas) > 0; {
		more = false
		err := block.Read(ctx, e.pool, 0, func(b *block.Block, facts []block.Fact) {
			after, more = b.Number, true
			for i := range facts {
				if f := &facts[i]; quotas[f.Group] > 0 && kept[f.ID] == 0 {
					ids = append(ids, f.ID)
					if quotas[f.Group]--; quotas[f.Group] == 0 {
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

// findKept returns the sizes of the groups, and the group of each report that must be kept.
// Those are the samples of the signatures, each group's first, and the latest of each source. The
// latter keep alive the releases, environments and merged groups under which the thinned reports are counted.
func (e *Engine) findKept(ctx context.Context, sources *sourceFinder, signatures []int64) (sizes []groupSize, kept map[int64]int32, err error) {
	type group struct {
		ID               int32
		Reports, FirstID int64
	}
	groups, err := store.Structs[group](ctx, e.pool, `SELECT id, reports, first_report_id FROM clienterrors_group WHERE reports > 0`)
	if err != nil {
		return nil, nil, err
	}
	kept, err = store.Pairs[int64, int32](ctx, e.pool, `
		SELECT sample_id, coalesce(merged_into, id) FROM clienterrors_group_signature JOIN clienterrors_group ON id = group_id
		WHERE signature IN (SELECT unnest($1::bigint[])) AND sample_id IS NOT NULL`, signatures)
	if err != nil {
		return nil, nil, err
	}
	type report struct {
		block.Position
		group int32
	}
	latest := map[source]*report{}
	err = block.Read(ctx, e.pool, sources.blockParts(), func(_ *block.Block, facts []block.Fact) {
		for i := range facts {
			f := &facts[i]
			if r := collect.Entry(latest, sources.of(f)); r.group == 0 || f.Compare(r.Position) > 0 {
				*r = report{f.Position, f.Group}
			}
		}
	}, ``)

	keptOf := map[int32]int64{}
	for _, g := range groups {
		kept[g.FirstID] = g.ID
	}
	for _, r := range latest {
		kept[r.ID] = r.group
	}
	for _, group := range kept {
		keptOf[group]++
	}
	return collect.Pluck(groups, func(g group) groupSize { return groupSize{g.ID, g.Reports, keptOf[g.ID]} }), kept, err
}

// levelOff takes n reports off the top of the groups, so that those that lose any end up equally
// large, unless they must keep more. It returns how many each of them loses.
func levelOff(groups []groupSize, n int64) map[int32]int64 {
	if len(groups) == 0 {
		return nil
	}
	slices.SortFunc(groups, func(a, b groupSize) int { return cmp.Or(cmp.Compare(b.reports, a.reports), cmp.Compare(a.id, b.id)) })
	loss := func(g groupSize, level int64) int64 { return max(0, g.reports-max(level, g.kept)) }
	above := func(level int64) (reports int64) {
		for _, g := range groups {
			reports += loss(g, level)
		}
		return reports
	}
	level := int64(sort.Search(int(groups[0].reports), func(level int) bool { return above(int64(level)) <= n }))
	remainder := n - above(level)
	quotas := map[int32]int64{}
	for _, g := range groups {
		quota := loss(g, level)
		if remainder > 0 && loss(g, level-1) > quota {
			quota++
			remainder--
		}
		if quota > 0 {
			quotas[g.id] = quota
		}
	}
	return quotas
}

// A source is a group and an origin, under which thinned reports are counted.
// The group is the one of the reports' signatures, so that their counts follow when a merge is undone.
type source struct {
	group int32
	// origin is a place in the origins of a sourceFinder.
	origin int32
}

// A sourceFinder gives facts their sources. It names only the apps, environments and
// releases that are tracked, so there are only so many.
type sourceFinder struct {
	// mergedGroups has the group of each signature whose group is merged into another.
	mergedGroups map[int64]int32
	releases     collect.Set[ReleaseKey]

	origins []block.Origin
	places  map[block.Origin]int32
	// lately has the places of the origins of the last few blocks, whose pointers are cheaper keys.
	lately map[*block.Origin]int32
}

func (e *Engine) newSourceFinder(ctx context.Context) (_ *sourceFinder, err error) {
	s := &sourceFinder{releases: collect.Set[ReleaseKey]{}, places: map[block.Origin]int32{}, lately: map[*block.Origin]int32{}}
	s.mergedGroups, err = store.Pairs[int64, int32](ctx, e.pool, `
		SELECT signature, group_id FROM clienterrors_group_signature JOIN clienterrors_group ON id = group_id WHERE merged_into IS NOT NULL`)
	if err != nil {
		return nil, err
	}
	releases, err := store.Structs[ReleaseKey](ctx, e.pool, `SELECT app, app_version FROM clienterrors_release`)
	for _, release := range releases {
		s.releases[release] = true
	}
	return s, err
}

// blockParts returns the parts of a block that the finder needs.
func (s *sourceFinder) blockParts() block.Parts {
	if len(s.mergedGroups) == 0 {
		return 0
	}
	return block.WithSignatures
}

func (s *sourceFinder) of(f *block.Fact) source {
	place, known := s.lately[f.Origin]
	if !known {
		if len(s.lately) >= block.Size {
			clear(s.lately)
		}
		place = s.placeOf(f.Origin)
		s.lately[f.Origin] = place
	}
	return source{cmp.Or(s.mergedGroups[f.Signature], f.Group), place}
}

func (s *sourceFinder) placeOf(origin *block.Origin) int32 {
	named := block.Origin{Version: origin.Version}
	named.App, named.Environment = trackedNames(origin)
	if origin.Version != "" && !s.releases[ReleaseKey{origin.App, origin.Version}] {
		named.Version = Untracked
	}
	place, known := s.places[named]
	if !known {
		place = int32(len(s.origins))
		s.places[named], s.origins = place, append(s.origins, named)
	}
	return place
}
