package figures

import (
	"cmp"
	"context"
	"slices"

	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/grouping/block"
	"github.com/clienterrors/clienterrors/internal/store"
)

const maxShares = 50

// Breakdown lists the most frequent values among a group's reports, the highest
// first. What a list falls short of their number is spread over rarer values.
type Breakdown struct {
	// These cover stored and thinned reports.
	Versions     []Share `json:"versions"`
	Environments []Share `json:"environments"`

	// Stored is the number of reports that the lists below cover. IsLowerBound is set if others were thinned.
	Stored       int64          `json:"stored"`
	IsLowerBound bool           `json:"isLowerBound"`
	Browsers     []Share        `json:"browsers"`
	OS           []Share        `json:"os"`
	Routes       []Share        `json:"routes"`
	Tags         []TagBreakdown `json:"tags"`
	// Standouts has the most striking first.
	Standouts []Standout `json:"standouts"`
}

// Share is the number of reports that have some value, or none ("").
type Share struct {
	Value string `json:"value"`
	Count int64  `json:"count"`
}

// The properties of a report by which its group is broken down, beside its tags.
const (
	byVersion = iota
	byEnvironment
	byBrowser
	byOS
	byRoute
	properties
)

// breakdownCounters count the values of some reports.
type breakdownCounters struct {
	stored int64
	values [properties]counter[string]
	tags   counter[block.Tag]
}

// count adds the reports in some blocks that meet the filter, and that are wanted.
func (c *breakdownCounters) count(ctx context.Context, q store.Querier, f Filter, blocks store.Conditions, wanted func(*block.Fact) bool) error {
	return block.Read(ctx, q, block.WithDetails|block.WithTags, func(b *block.Block, facts []block.Fact) {
		var counted block.Found
		for i, fact := range f.meeting(facts) {
			if counted[i] = wanted(fact); counted[i] {
				c.stored++
				c.addOrigin(fact)
				c.values[byBrowser].add(fact.Browser, 1, fact.ID)
				c.values[byOS].add(fact.OS, 1, fact.ID)
				c.values[byRoute].add(fact.Route, 1, fact.ID)
			}
		}
		b.EachTag(func(i int, tag block.Tag) {
			if counted[i] {
				c.tags.add(tag, 1, facts[i].ID)
			}
		})
	}, "WHERE "+blocks.SQL(), blocks.Args...)
}

func (c *breakdownCounters) addOrigin(f *block.Fact) {
	c.values[byVersion].add(f.Origin.Version, f.Reports(), f.ID)
	c.values[byEnvironment].add(f.Origin.Environment, f.Reports(), f.ID)
}

// startRecount reports whether a count may be too low. If so, it makes ready to count again.
func (c *breakdownCounters) startRecount() bool {
	if !c.tags.hasForgotten && !slices.ContainsFunc(c.values[:], func(c counter[string]) bool { return c.hasForgotten }) {
		return false
	}
	c.stored = 0
	c.tags.startRecount()
	for i := range c.values {
		c.values[i].startRecount()
	}
	return true
}

func (c *breakdownCounters) breakdown(ctx context.Context, q store.Querier, standouts []Standout) (Breakdown, error) {
	shares := func(property int) []Share {
		values := &c.values[property]
		return collect.Pluck(values.top(maxShares, cmp.Compare), func(value string) Share { return Share{value, values.of(value)} })
	}
	tags, err := breakDownTags(ctx, q, &c.tags)
	return Breakdown{
		Versions: shares(byVersion), Environments: shares(byEnvironment), Stored: c.stored,
		Browsers: shares(byBrowser), OS: shares(byOS), Routes: shares(byRoute), Tags: tags, Standouts: standouts,
	}, err
}
