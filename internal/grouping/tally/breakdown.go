package tally

import (
	"cmp"
	"encoding/binary"
	"slices"
)

// Facet is a property by which a group's reports are broken down.
type Facet int

// The facets. An empty value means that the report has none.
const (
	Version Facet = iota
	Browser
	OS
	Route
	facets
)

// MaxShares bounds the values of one facet that are kept for a group.
const MaxShares = 50

// Share is the number of reports that have some value.
type Share struct {
	Value string `json:"value"`
	Count int64  `json:"count"`
}

// Breakdown lists, for each facet, the most frequent values first.
//
// Past MaxShares the rarest values are dropped, and start again from zero
// if they return. A count is therefore never above the truth, which ensures that
// a value leaves with the last report that has it.
type Breakdown [facets][]Share

// UnpackBreakdown is the inverse of Pack. No data is an empty breakdown.
func UnpackBreakdown(data []byte) (b Breakdown) {
	u := unpacker{data: data}
	for facet := range b {
		size := min(u.number(), MaxShares)
		for range size {
			b[facet] = append(b[facet], Share{u.text(), u.number()})
		}
	}
	return b
}

// Pack returns b in its stored form.
func (b *Breakdown) Pack() []byte {
	data := make([]byte, 0, 256)
	for _, shares := range b {
		data = binary.AppendUvarint(data, uint64(len(shares)))
		for _, share := range shares {
			data = binary.AppendUvarint(AppendText(data, share.Value), uint64(share.Count))
		}
	}
	return data
}

// add applies changes to one facet, and uses them up.
func (b *Breakdown) add(facet Facet, changes map[string]int64) {
	shares := b[facet]
	for i := range shares {
		if change, ok := changes[shares[i].Value]; ok {
			shares[i].Count += change
			delete(changes, shares[i].Value)
		}
	}
	shares = slices.DeleteFunc(shares, func(s Share) bool { return s.Count <= 0 })
	for value, change := range changes {
		// A flood of unique values is not worth sorting.
		if change > 1 || change == 1 && len(shares) < MaxShares {
			shares = append(shares, Share{value, change})
		}
	}
	slices.SortFunc(shares, func(x, y Share) int {
		if x.Count != y.Count {
			return cmp.Compare(y.Count, x.Count)
		}
		return cmp.Compare(x.Value, y.Value)
	})
	b[facet] = shares[:min(len(shares), MaxShares)]
}
