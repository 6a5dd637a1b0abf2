package figures

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/grouping/block"
	"github.com/clienterrors/clienterrors/internal/store"
)

const (
	concurrentScans = 3
	// rebuildWait is how long after the start a read waits for the figures to be rebuilt.
	rebuildWait = 5 * time.Second
)

// Filter selects reports. A zero field selects all.
type Filter struct {
	App, Environment, AppVersion string
	// Since is inclusive, and Until exclusive.
	Since, Until time.Time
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

func (f Filter) bloomFilter() *block.BloomFilter {
	var wanted block.BloomFilter
	wanted.AddValues([]byte(f.App), []byte(f.Environment), []byte(f.AppVersion))
	return &wanted
}

// scan visits the counted reports that meet the filter, in no order: those of one
// group, or of all groups if that is 0. All filtered figures are made from it.
func (rd *Reader) scan(ctx context.Context, f Filter, group int32, visit func(*block.Fact)) error {
	if err := rd.scanning.Acquire(ctx, 1); err != nil {
		return err
	}
	defer rd.scanning.Release(1)
	return rd.scanNow(ctx, f, group, 0, visit)
}

// scanNow is scan for a caller that has acquired e.scanning. It can also read more parts of each block.
func (rd *Reader) scanNow(ctx context.Context, f Filter, group int32, parts block.Parts, visit func(*block.Fact)) error {
	since, until := f.times()
	wanted := f.bloomFilter()
	var where store.Conditions
	where.Add(!f.Since.IsZero() || !f.Until.IsZero(), block.Span+" && int8range($%d, $%d)", since, until)
	where.Add(*wanted != block.BloomFilter{}, "bloom_filter & $%d = $%[1]d", wanted)
	where.Add(group != 0, "$%d = ANY (group_ids)", group)
	where.Add(true, "format <> $%d", block.FormatLegacy)
	err := block.Read(ctx, rd.pool, parts, func(_ *block.Block, facts []block.Fact) {
		var origin *block.Origin
		var allowed bool
		for i := range facts {
			fact := &facts[i]
			if fact.Group == 0 || group != 0 && fact.Group != group || fact.Time < since || fact.Time >= until {
				continue
			}
			if fact.Origin != origin {
				origin, allowed = fact.Origin, f.allows(fact.Origin)
			}
			if allowed {
				visit(fact)
			}
		}
	}, "WHERE "+where.SQL(), where.Args...)
	if err != nil {
		return fmt.Errorf("adding up reports: %w", err)
	}
	return nil
}

// Rebuilding reports whether the figures are incomplete, because the reports are
// being counted again after an upgrade.
func (rd *Reader) Rebuilding(ctx context.Context) (rebuilding bool, err error) {
	if rd.rebuilt.Load() {
		return false, nil
	}
	rebuilding, err = grouping.Rebuilding(ctx, rd.pool)
	rd.rebuilt.Store(err == nil && !rebuilding)
	return rebuilding, err
}

// awaitRebuild spares the first readers after an upgrade incomplete figures, where
// the table is small enough to be counted within moments.
func (rd *Reader) awaitRebuild(ctx context.Context) {
	for time.Since(rd.started) < rebuildWait {
		// If this fails, the read that follows does too.
		if rebuilding, _ := rd.Rebuilding(ctx); !rebuilding {
			return
		}
		time.Sleep(50 * time.Millisecond)
	}
}

// Figures sum up some reports.
type Figures struct {
	Count int64 `json:"count"`
	// Users counts the distinct users, and Anonymous the reports that have none.
	Users     int64 `json:"users"`
	Anonymous int64 `json:"anonymous"`
	// These are nil if Count is 0.
	FirstSeen *time.Time `json:"firstSeen"`
	LastSeen  *time.Time `json:"lastSeen"`
}

// A sum adds up facts into Figures.
type sum struct {
	reports, anonymous int64
	first, last        int64
	users              numberSet
}

func (s *sum) add(f *block.Fact) {
	if s.reports++; s.reports == 1 {
		s.first = f.Time
	}
	s.first, s.last = min(s.first, f.Time), max(s.last, f.Time)
	if f.User == 0 {
		s.anonymous++
	} else {
		s.users.add(f.User)
	}
}

func (s *sum) figures() Figures {
	if s.reports == 0 {
		return Figures{}
	}
	return Figures{s.reports, s.users.size(), s.anonymous, new(time.UnixMicro(s.first).UTC()), new(time.UnixMicro(s.last).UTC())}
}

// Window is a run of equal buckets of time. The zero Window has none.
type Window struct {
	Start   time.Time
	Step    time.Duration
	Buckets int
}

// WindowUntil returns the window whose last bucket ends with the hour of end.
func WindowUntil(end time.Time, stepHours, buckets int) Window {
	step := time.Duration(stepHours) * time.Hour
	return Window{end.Truncate(time.Hour).Add(time.Hour - time.Duration(buckets)*step), step, buckets}
}

// bucketOf returns a function that gives a fact's bucket, or -1 if it is outside the window.
func (w Window) bucketOf() func(*block.Fact) int {
	start, step := w.Start.UnixMicro(), w.Step.Microseconds()
	end := start + step*int64(w.Buckets)
	return func(f *block.Fact) int {
		if f.Time < start || f.Time >= end {
			return -1
		}
		return int((f.Time - start) / step)
	}
}
