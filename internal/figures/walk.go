package figures

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/grouping/block"
	"github.com/clienterrors/clienterrors/internal/store"
)

const (
	// A walk starts with few blocks, as most end there, and then takes more at a time.
	firstWalkStep   = 4
	largestWalkStep = 128
	// minWalked is how many reports a walk reads before it may stop for its budget.
	minWalked = 20_000
)

// A walk goes through the blocks that may hold the reports of a query, in the order
// of time, until no other block can hold a nearer one. It goes back in time, unless
// the query has a NewerThan.
type walk struct {
	query ReportQuery
	// group is 0 for any.
	group int32
	// matcher is nil unless the query has a Search or Tags.
	matcher *matcher
	// skipped blocks are not looked at, nor any above lastBlock if that is set.
	skipped   []int64
	lastBlock *int64
	// keep, if set, narrows the reports further. parts are those that it needs.
	keep  func(*block.Fact) bool
	parts block.Parts

	// direction is -1 back in time, and 1 forward.
	direction int
	// oldest and newest bound the wanted reports, and are inclusive.
	oldest, newest block.Position
	// reached is the position up to which all blocks have been read.
	reached block.Position
	// walked counts the reports in the blocks that have been read.
	walked int
	// stopped is set if the budget ran out.
	stopped bool
}

func newWalk(q ReportQuery, group int32) *walk {
	since, until := q.times()
	w := &walk{
		query: q, group: group, direction: -1, reached: block.Position{Time: math.MaxInt64, ID: math.MaxInt64},
		oldest: block.Position{Time: since, ID: math.MinInt64}, newest: block.Position{Time: until - 1, ID: math.MaxInt64},
	}
	if !q.Search.isZero() || len(q.Tags) > 0 {
		w.matcher = newMatcher(q.Search, q.Tags)
	}
	// Facts hold no time before the Unix epoch.
	at := func(p ReportPosition) block.Position {
		return block.Position{Time: max(0, p.CreateDate.UnixMicro()), ID: p.ID}
	}
	if !q.OlderThan.isZero() && at(q.OlderThan).Compare(w.newest) < 0 {
		w.newest = at(q.OlderThan)
	}
	if !q.NewerThan.isZero() {
		w.direction, w.reached = 1, block.Position{Time: math.MinInt64, ID: math.MinInt64}
		if at(q.NewerThan).Compare(w.oldest) > 0 {
			w.oldest = at(q.NewerThan)
		}
	}
	return w
}

// run returns the nearest reports that meet the query, up to limit.
func (w *walk) run(ctx context.Context, q store.Querier, limit int) (nearest []block.Position, err error) {
	nearer := func(a, b block.Position) int { return w.direction * a.Compare(b) }
	began := time.Now()
	for step := firstWalkStep; limit > 0; step = min(step*4, largestWalkStep) {
		candidates, blocks, err := w.readNext(ctx, q, step)
		if err != nil {
			return nil, err
		}
		found, err := w.check(ctx, q, candidates)
		if err != nil {
			return nil, err
		}
		nearest = append(nearest, found...)
		slices.SortFunc(nearest, nearer)
		if nearest = nearest[:min(len(nearest), limit)]; len(nearest) == limit && w.direction < 0 {
			w.oldest = nearest[limit-1]
		} else if len(nearest) == limit {
			w.newest = nearest[limit-1]
		}
		if blocks < step {
			break
		}
		// The next page starts where this one stops, so it must have got somewhere.
		overBudget := w.query.Budget > 0 && w.walked >= minWalked && time.Since(began) > w.query.Budget
		if w.stopped = overBudget && w.direction < 0 && w.reached.Compare(w.newest) < 0; w.stopped {
			break
		}
	}
	return nearest, nil
}

// readNext returns the reports in some more blocks that may meet the query, and the number of those blocks.
func (w *walk) readNext(ctx context.Context, q store.Querier, step int) (candidates []block.Position, blocks int, err error) {
	key, beyond, order := "last_time", "<", "last_time DESC, block DESC"
	if w.direction > 0 {
		key, beyond, order = "first_time", ">", "first_time, block"
	}
	var where store.Conditions
	where.Add(true, "("+key+", block) "+beyond+" ($%d, $%d)", w.reached.Time, block.Of(w.reached.ID))
	where.Add(true, "(last_time, block) >= ($%d, $%d)", w.oldest.Time, block.Of(w.oldest.ID))
	where.Add(true, "(first_time, block) <= ($%d, $%d)", w.newest.Time, block.Of(w.newest.ID))
	inTime := where.SQL()
	// Kept out of the inner query, the tests of content cannot lead the planner off the index.
	where.Terms = nil
	where.Add(true, block.Covers, w.query.bloomFilter())
	parts := w.parts
	if w.matcher != nil {
		parts |= w.matcher.parts()
		w.matcher.narrowBlocks(&where)
	}
	where.Add(w.group != 0, "$%d = ANY (group_ids)", w.group)
	where.Add(w.lastBlock != nil, "block <= $%d", w.lastBlock)
	where.Add(len(w.skipped) > 0, "block <> ALL ($%d::bigint[])", w.skipped)

	err = block.ReadFrom(ctx, q, parts, func(b *block.Block, facts []block.Fact) {
		blocks, w.walked = blocks+1, w.walked+len(facts)
		if w.reached = (block.Position{Time: b.Last, ID: b.Number << block.Bits}); w.direction > 0 {
			w.reached.Time = b.First
		}
		var places []int
		for i := range facts {
			if w.mayMeet(&facts[i]) {
				places = append(places, i)
			}
		}
		if w.matcher != nil {
			places = w.matcher.match(b, facts, places)
		}
		for _, i := range places {
			candidates = append(candidates, facts[i].Position)
		}
	}, fmt.Sprintf(`(SELECT * FROM clienterrors_group_block WHERE %s ORDER BY %s OFFSET 0) b WHERE %s ORDER BY %[2]s LIMIT %[4]d`,
		inTime, order, where.SQL(), step), where.Args...)
	return candidates, blocks, err
}

func (w *walk) mayMeet(f *block.Fact) bool {
	return (w.group == 0 || f.Group == w.group) && f.Compare(w.oldest) >= 0 && f.Compare(w.newest) <= 0 &&
		w.query.allows(f.Origin) && (w.keep == nil || w.keep(f))
}

// check returns those of the candidates that exist and meet the query.
func (w *walk) check(ctx context.Context, q store.Querier, candidates []block.Position) ([]block.Position, error) {
	if len(candidates) == 0 {
		return nil, nil
	}
	// The inner query holds the plan to the primary key.
	where, _ := w.query.conditions()
	met, err := store.Column[int64](ctx, q, fmt.Sprintf(`
		SELECT r.id::bigint FROM (SELECT * FROM assistant_client_error WHERE id = ANY ((SELECT $%d::bigint[])::bigint[]) OFFSET 0) r
		WHERE %s ORDER BY 1`, len(where.Args)+1, where.SQL()),
		append(where.Args, collect.Pluck(candidates, func(p block.Position) int64 { return p.ID }))...)
	return slices.DeleteFunc(candidates, func(p block.Position) bool {
		_, found := slices.BinarySearch(met, p.ID)
		return !found
	}), err
}

// bloomFilter returns the bits that every block has which holds a wanted report.
func (q ReportQuery) bloomFilter() *block.BloomFilter {
	var wanted block.BloomFilter
	for _, value := range q.wholeValues() {
		wanted.AddValues([]byte(value[1]))
	}
	return &wanted
}
