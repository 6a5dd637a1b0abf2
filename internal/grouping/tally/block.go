// Package tally is the arithmetic of groups: it compares the reports in a block
// of ids with those last counted there, and turns the difference into each
// group's figures. It also owns the packed forms in which these are stored.
package tally

import (
	"encoding/binary"
	"iter"
)

// A block is BlockSize consecutive report ids. The schema's triggers and the
// store's queries shift by BlockBits too.
const (
	BlockBits = 8
	BlockSize = 1 << BlockBits
)

// keySize is that of a packed signature and time.
const keySize = 16

// Fact is all that is counted of one report.
type Fact struct {
	ID, Signature int64
	// Time is in microseconds since the Unix epoch.
	Time int64
	// Group is 0 until the report has one.
	Group  int32
	User   string
	Values [facets]string
}

// Block is the stored form of the facts of one block.
type Block struct {
	Number int64
	// First and Last are the earliest and the latest time among its facts.
	First, Last int64
	// Groups has an element for each id, 0 where no report is counted.
	Groups []int32
	// Keys has each fact's signature and time, Details its texts. They are apart
	// so that a scan of all blocks need not read the texts.
	Keys, Details []byte
}

// Pack stores one or more facts, which all have a group and are in the order of their ids.
func Pack(number int64, facts []Fact) Block {
	b := Block{
		Number: number, First: facts[0].Time, Groups: make([]int32, BlockSize),
		Keys: make([]byte, 0, keySize*len(facts)), Details: make([]byte, 0, 64*len(facts)),
	}
	for i := range facts {
		f := &facts[i]
		b.First, b.Last = min(b.First, f.Time), max(b.Last, f.Time)
		b.Groups[f.ID&(BlockSize-1)] = f.Group
		b.Keys = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(b.Keys, uint64(f.Signature)), uint64(f.Time))
		b.Details = AppendText(b.Details, f.User)
		for _, value := range f.Values {
			b.Details = AppendText(b.Details, value)
		}
	}
	return b
}

// AppendFacts appends the block's facts. Without Details their texts are empty.
func (b *Block) AppendFacts(facts []Fact) []Fact {
	keys, details := b.Keys, unpacker{data: b.Details}
	for i, group := range b.Groups {
		if group == 0 || len(keys) < keySize {
			continue
		}
		f := Fact{
			ID: b.Number<<BlockBits + int64(i), Group: group,
			Signature: int64(binary.BigEndian.Uint64(keys)), Time: int64(binary.BigEndian.Uint64(keys[8:])),
		}
		keys = keys[keySize:]
		if details.more() {
			f.User = details.text()
			for facet := range f.Values {
				f.Values[facet] = details.text()
			}
		}
		facts = append(facts, f)
	}
	return facts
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
