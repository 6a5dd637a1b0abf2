package figures

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/grouping/block"
)

const (
	maxShares = 50
	// maxCountedValues bounds the memory of a breakdown. With more distinct values than
	// this the rarest are forgotten, and those that remain are then counted again.
	maxCountedValues = 50_000
)

// Breakdown lists the most frequent values among a group's reports, the highest
// first. What a list falls short of their number is spread over rarer values.
type Breakdown struct {
	Versions     []Share `json:"versions"`
	Environments []Share `json:"environments"`
	Browsers     []Share `json:"browsers"`
	OS           []Share `json:"os"`
	Routes       []Share `json:"routes"`
}

// Share is the number of reports that have some value, or none ("").
type Share struct {
	Value string `json:"value"`
	Count int64  `json:"count"`
}

// breakdownCounters has a counter for each list of a Breakdown, in their order.
type breakdownCounters [5]valueCounter

func (b *breakdownCounters) add(f *block.Fact) {
	for i, value := range [len(b)]string{f.Origin.Version, f.Origin.Environment, f.Browser, f.OS, f.Route} {
		b[i].add(value)
	}
}

func (b *breakdownCounters) breakdown() Breakdown {
	return Breakdown{b[0].top(), b[1].top(), b[2].top(), b[3].top(), b[4].top()}
}

// startRecount reports whether a count may be too low. If so, it sets all counts to
// zero, and from then on only the values that have been kept are counted.
func (b *breakdownCounters) startRecount() bool {
	if !slices.ContainsFunc(b[:], func(c valueCounter) bool { return c.hasForgotten }) {
		return false
	}
	for i := range b {
		for _, count := range b[i].counts {
			*count = 0
		}
		b[i] = valueCounter{counts: b[i].counts, isRecount: true}
	}
	return true
}

// A valueCounter finds the most frequent of some values.
type valueCounter struct {
	counts                  map[string]*int64
	hasForgotten, isRecount bool
	// Most reports repeat the value before them, which saves looking it up.
	last      string
	lastCount *int64
}

func (c *valueCounter) add(value string) {
	if c.lastCount == nil || value != c.last {
		if c.last, c.lastCount = value, c.counts[value]; c.lastCount == nil {
			if c.isRecount {
				return
			}
			c.makeRoom()
			c.lastCount = new(int64)
			c.counts[strings.Clone(value)] = c.lastCount
		}
	}
	*c.lastCount++
}

// makeRoom lowers every count by one and forgets those that reach zero, which is the
// Misra-Gries algorithm. It keeps each value that more than one in maxCountedValues reports have.
func (c *valueCounter) makeRoom() {
	if c.counts == nil {
		c.counts = map[string]*int64{}
	}
	for len(c.counts) >= maxCountedValues {
		c.hasForgotten = true
		maps.DeleteFunc(c.counts, func(_ string, count *int64) bool {
			*count--
			return *count == 0
		})
	}
}

func (c *valueCounter) top() []Share {
	shares := collect.Pluck(collect.Keys(c.counts), func(value string) Share { return Share{value, *c.counts[value]} })
	shares = slices.DeleteFunc(shares, func(s Share) bool { return s.Count == 0 })
	slices.SortFunc(shares, func(a, b Share) int { return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Value, b.Value)) })
	return shares[:min(len(shares), maxShares)]
}
