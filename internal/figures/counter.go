package figures

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/clienterrors/clienterrors/internal/collect"
)

// maxCountedValues bounds the memory of a counter. With more distinct values than
// this the rarest are forgotten, and those that remain are then counted again.
const maxCountedValues = 50_000

// A counter finds the most frequent of some values.
type counter[T comparable] struct {
	counts                  map[T]*count
	hasForgotten, isRecount bool
	// Most reports repeat the value before them, which saves looking it up.
	last      T
	lastCount *count
}

// A count is the reports that have one value.
type count struct {
	reports int64
	// reportID is that of one of them.
	reportID int64
}

func (c *counter[T]) add(value T, reports, reportID int64) {
	if c.lastCount == nil || value != c.last {
		if c.last, c.lastCount = value, c.counts[value]; c.lastCount == nil {
			if c.isRecount {
				return
			}
			c.makeRoom()
			c.lastCount = &count{reportID: reportID}
			c.counts[detached(value)] = c.lastCount
		}
	}
	c.lastCount.reports += reports
}

// detached copies a text, which would otherwise keep all of its block's texts in memory.
func detached[T any](value T) T {
	if text, ok := any(&value).(*string); ok {
		*text = strings.Clone(*text)
	}
	return value
}

// makeRoom lowers every count by one and forgets those that reach zero, which is the
// Misra-Gries algorithm. It keeps each value that more than one in maxCountedValues reports have.
func (c *counter[T]) makeRoom() {
	if c.counts == nil {
		c.counts = map[T]*count{}
	}
	for len(c.counts) >= maxCountedValues {
		c.hasForgotten = true
		maps.DeleteFunc(c.counts, func(_ T, n *count) bool {
			n.reports--
			return n.reports <= 0
		})
	}
}

// startRecount sets all counts to zero. If the counter has forgotten any value, then
// from now on it counts only those that it has kept.
func (c *counter[T]) startRecount() {
	for _, n := range c.counts {
		n.reports = 0
	}
	*c = counter[T]{counts: c.counts, isRecount: c.hasForgotten}
}

// of returns the number of reports that have a value.
func (c *counter[T]) of(value T) int64 {
	if n := c.counts[value]; n != nil {
		return n.reports
	}
	return 0
}

// top returns up to limit values, the most frequent first. Equally frequent ones are in the order of compare.
func (c *counter[T]) top(limit int, compare func(a, b T) int) []T {
	values := slices.DeleteFunc(collect.Keys(c.counts), func(value T) bool { return c.of(value) == 0 })
	slices.SortFunc(values, func(a, b T) int { return cmp.Or(cmp.Compare(c.of(b), c.of(a)), compare(a, b)) })
	return values[:min(len(values), limit)]
}
