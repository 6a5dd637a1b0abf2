package tally

import (
	"cmp"
	"slices"
)

// Mark is a report's place in time. The zero Mark is no report.
type Mark struct{ Time, ID int64 }

// Mark returns the place of f.
func (f *Fact) Mark() Mark { return Mark{f.Time, f.ID} }

// Compare is negative if m is the earlier one.
func (m Mark) Compare(other Mark) int {
	return cmp.Or(cmp.Compare(m.Time, other.Time), cmp.Compare(m.ID, other.ID))
}

// Span is the first and last of some reports.
type Span struct{ First, Last Mark }

// Include widens s to hold f.
func (s *Span) Include(f *Fact) {
	m, empty := f.Mark(), *s == Span{}
	if empty || m.Compare(s.First) < 0 {
		s.First = m
	}
	if empty || m.Compare(s.Last) > 0 {
		s.Last = m
	}
}

// Summary is a group's figures.
type Summary struct {
	Reports, Users int64
	Span
	Breakdown Breakdown
}

// Apply changes s, once ApplyUser has seen every user. If it takes away the first
// or last report and others remain, the Span is lost and must be found again.
func (s *Summary) Apply(c *Change) (spanLost bool) {
	s.Reports -= int64(len(c.removed))
	if s.Reports == 0 {
		s.Span = Span{}
	} else {
		spanLost = slices.ContainsFunc(c.removed, func(f *Fact) bool { return f.ID == s.First.ID || f.ID == s.Last.ID })
	}
	s.Reports += int64(len(c.added))
	s.Users += c.users
	for _, f := range c.added {
		s.Include(f)
	}
	var changes map[string]int64
	for facet := range facets {
		changes = emptied(changes)
		c.each(func(f *Fact, sign int64) { changes[f.Values[facet]] += sign })
		s.Breakdown.add(facet, changes)
	}
	return spanLost
}
