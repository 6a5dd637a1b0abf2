// Package block holds what grouping has counted of each report, in blocks of 256
// consecutive report ids.
//
// The facts of a block are packed into one row. Distinct users under any filter
// cannot be added up from totals, so they need a record of each report. As plain
// indexed rows, those records were measured to take 8 µs and 150 bytes each to
// write, which nearly doubles the cost of grouping.
package block

import (
	"cmp"
	"iter"
)

// A block is Size consecutive report ids. The schema and the queries shift by Bits too.
const (
	Bits = 8
	Size = 1 << Bits
)

// Of returns the number of the block that holds a report.
func Of(reportID int64) int64 { return reportID >> Bits }

// Origin says where a report comes from. An empty value means that it names none.
type Origin struct {
	App, Environment, Version string
	// These are set if the value was beyond the bound on tracked values when it was counted.
	UntrackedApp, UntrackedEnvironment bool
}

// Details are the properties of a report that only a breakdown needs.
type Details struct{ Browser, OS, Route string }

// Fact is all that is counted of one report.
type Fact struct {
	Position
	Signature int64
	// Group is 0 until the report has one.
	Group int32
	// User is the user's number, or 0 for an anonymous report.
	User int32
	// Origin is shared between facts.
	Origin *Origin
	Details
	// Content is set only in a fact that was read from its report.
	Content *Content
	// Thinned is set only if the fact stands for reports that thinning has deleted.
	Thinned *Thinned
}

// Thinned sums up deleted reports of one group and origin. The Time of its Fact is that of the first.
type Thinned struct {
	Reports int64
	// Users is a lower bound on their distinct users.
	Users     int64
	Anonymous bool
	// Last is the time of the last.
	Last int64
	// Doubtful is set if it is not known whether the reports meet a filter. Reports is then 0.
	Doubtful bool
}

// Reports returns the number of reports that f stands for.
func (f *Fact) Reports() int64 {
	if f.Thinned != nil {
		return f.Thinned.Reports
	}
	return 1
}

// Equal reports whether two facts add the same to the figures.
func (f *Fact) Equal(other *Fact) bool {
	a, b := *f, *other
	a.Origin, a.Content = b.Origin, b.Content
	return a == b && *f.Origin == *other.Origin
}

// Position is a report's place in time. Time is in microseconds since the Unix
// epoch, and ID orders the reports of one microsecond.
type Position struct{ Time, ID int64 }

// Compare is negative if p is the earlier one.
func (p Position) Compare(other Position) int {
	if p.Time != other.Time {
		return cmp.Compare(p.Time, other.Time)
	}
	return cmp.Compare(p.ID, other.ID)
}

// Pairs matches two lists of facts, each in the order of its ids. Either side
// of a pair is nil where its list lacks that id.
func Pairs(left, right []Fact) iter.Seq2[*Fact, *Fact] {
	return func(yield func(*Fact, *Fact) bool) {
		for len(left) > 0 || len(right) > 0 {
			var l, r *Fact
			if len(left) > 0 && (len(right) == 0 || left[0].ID <= right[0].ID) {
				l, left = &left[0], left[1:]
			}
			if len(right) > 0 && (l == nil || l.ID == right[0].ID) {
				r, right = &right[0], right[1:]
			}
			if !yield(l, r) {
				return
			}
		}
	}
}
