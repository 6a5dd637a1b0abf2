package figures

import (
	"context"
	"fmt"
	"iter"
	"math"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/internal/grouping/block"
	"github.com/clienterrors/clienterrors/internal/store"
)

const concurrentScans = 3

// Filter selects reports. A zero field selects all.
type Filter struct {
	App, Environment, AppVersion string
	// Since is inclusive, and Until exclusive.
	Since, Until time.Time
	// byMinute asks for thinned reports a minute at a time, where an hour at a time would meet the filter.
	byMinute bool
}

func (f Filter) isZero() bool {
	return f.App == "" && f.Environment == "" && f.AppVersion == "" && f.Since.IsZero() && f.Until.IsZero()
}

func (f Filter) allows(o *block.Origin) bool {
	return (f.App == "" || f.App == o.App) && (f.Environment == "" || f.Environment == o.Environment) &&
		(f.AppVersion == "" || f.AppVersion == o.Version)
}

// times returns Since and Until in microseconds.
func (f Filter) times() (since, until int64) {
	microseconds := func(t time.Time) int64 { return t.Add(time.Microsecond - 1).UnixMicro() }
	since, until = 0, math.MaxInt64
	if !f.Since.IsZero() {
		since = microseconds(f.Since)
	}
	if !f.Until.IsZero() {
		until = microseconds(f.Until)
	}
	return since, max(since, until)
}

// within narrows the filter's time to w.
func (f Filter) within(w Window) Filter {
	if f.Since.Before(w.Start) {
		f.Since = w.Start
	}
	if end := w.Start.Add(w.Step * time.Duration(w.Buckets)); f.Until.IsZero() || f.Until.After(end) {
		f.Until = end
	}
	return f
}

// blocks returns the conditions on the blocks that may hold reports which meet the
// filter: those of one group, or of any group if that is 0.
func (f Filter) blocks(group int32) (where store.Conditions) {
	f.narrowToTime(&where)
	f.narrowToOrigin(&where)
	where.Add(group != 0, "$%d = ANY (group_ids)", group)
	return where
}

func (f Filter) narrowToTime(where *store.Conditions) {
	since, until := f.times()
	where.Add(!f.Since.IsZero() || !f.Until.IsZero(), block.Span+" && int8range($%d, $%d)", since, until)
}

func (f Filter) narrowToOrigin(where *store.Conditions) {
	var wanted block.BloomFilter
	wanted.AddValues([]byte(f.App), []byte(f.Environment), []byte(f.AppVersion))
	where.Add(wanted != block.BloomFilter{}, block.Covers, &wanted)
}

// meeting yields, with their places, those of a block's facts that have a group and meet the filter.
func (f Filter) meeting(facts []block.Fact) iter.Seq2[int, *block.Fact] {
	since, until := f.times()
	allowsAll := f.App == "" && f.Environment == "" && f.AppVersion == ""
	return func(yield func(int, *block.Fact) bool) {
		allowed := originCache[bool]{find: f.allows}
		for i := range facts {
			fact := &facts[i]
			if fact.Group == 0 || fact.Time < since || fact.Time >= until {
				continue
			}
			if (allowsAll || allowed.get(fact.Origin)) && !yield(i, fact) {
				return
			}
		}
	}
}

// An originCache remembers what was found for the last few origins, which the facts of a block share.
type originCache[T any] struct {
	find    func(*block.Origin) T
	origins [8]*block.Origin
	values  [8]T
	newest  int
}

func (c *originCache[T]) get(o *block.Origin) T {
	if i := slices.Index(c.origins[:], o); i >= 0 {
		return c.values[i]
	}
	c.newest = (c.newest + 1) % len(c.origins)
	c.origins[c.newest], c.values[c.newest] = o, c.find(o)
	return c.values[c.newest]
}

// scan visits the counted reports that meet the filter, stored and thinned, in no order: those
// of one group, or of all groups if that is 0. All filtered figures are made from it.
func (rd *Reader) scan(ctx context.Context, f Filter, group int32, visit func(*block.Fact)) error {
	return rd.inScan(ctx, func(tx pgx.Tx) error {
		where := f.blocks(group)
		err := block.Read(ctx, tx, 0, func(_ *block.Block, facts []block.Fact) {
			for _, fact := range f.meeting(facts) {
				if group == 0 || fact.Group == group {
					visit(fact)
				}
			}
		}, "WHERE "+where.SQL(), where.Args...)
		if err != nil {
			return err
		}
		return scanThinned(ctx, tx, f, group, visit)
	})
}

// inScan is inSnapshot for work that reads many blocks, and so must wait for its turn.
func (rd *Reader) inScan(ctx context.Context, work func(pgx.Tx) error) error {
	if err := rd.scanning.Acquire(ctx, 1); err != nil {
		return err
	}
	defer rd.scanning.Release(1)
	if err := rd.inSnapshot(ctx, work); err != nil {
		return fmt.Errorf("adding up reports: %w", err)
	}
	return nil
}

// inSnapshot runs work on the tables as they are at one moment, so that a report
// which is grouped or thinned meanwhile is counted once.
func (rd *Reader) inSnapshot(ctx context.Context, work func(pgx.Tx) error) error {
	const begin = `BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL jit = off`
	return pgx.BeginTxFunc(ctx, rd.pool, pgx.TxOptions{BeginQuery: begin}, work)
}
