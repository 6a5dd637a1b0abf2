package block

import (
	"encoding/binary"
	"fmt"

	"github.com/jackc/pgx/v5/pgtype"
)

// Format is the format that Pack writes. Numbers in it are varints, and a text is
// its length and its bytes.
//
//	Facts       the origins; then for each report the low byte of its id, the index of
//	            its origin, its group, its user, and its time less that of the one before
//	Details     the texts; then for each report the indexes of its browser, OS and route
//	Signatures  8 bytes for each report
//	Texts       the folded error texts and routes; then for each report a byte for the index of each
//	IDs         for each report the keys of its user and its request, in 8 bytes each
//	Tags        the tags, in 16 bytes each; then for each report the number and the indexes of its own
const Format = 1

// Block is the stored form of the facts of one block.
type Block struct {
	Number int64
	Format int16
	// First and Last are the earliest and the latest time among its facts.
	First, Last int64
	// Groups has an element for each id, for SQL to read. It is 0 for a report that has
	// no group yet. Where there is no report it is null, which takes a single bit.
	Groups []pgtype.Int4
	// These are apart so that a scan reads no more than it needs.
	Facts, Details, Signatures, Texts, IDs, Tags []byte
	// BloomFilter is nil in a small block.
	BloomFilter *BloomFilter
}

// Pack stores one or more facts of one block, which are in the order of their ids. If it
// is given the Bloom filter of their reports' values, it stores their Content too.
func Pack(facts []Fact, filter *BloomFilter) Block {
	b := Block{Number: Of(facts[0].ID), Format: Format, First: facts[0].Time, Groups: make([]pgtype.Int4, Size)}
	if filter != nil {
		b.packContent(facts, filter)
	}
	if len(facts) >= minBloomFacts {
		b.BloomFilter = filter
	}
	b.Signatures = make([]byte, 0, 8*len(facts))
	origins, texts := newDictionary[*Origin](), newDictionary[string]()
	rows, details := make([]byte, 0, 12*len(facts)), make([]byte, 0, 4*len(facts))
	var previous int64
	for i := range facts {
		f := &facts[i]
		b.First, b.Last = min(b.First, f.Time), max(b.Last, f.Time)
		b.Groups[f.ID&(Size-1)] = pgtype.Int4{Int32: f.Group, Valid: true}
		b.Signatures = binary.BigEndian.AppendUint64(b.Signatures, uint64(f.Signature))
		rows = append(rows, byte(f.ID), byte(origins.index(f.Origin)))
		rows = binary.AppendVarint(appendNumbers(rows, int(f.Group), int(f.User)), f.Time-previous)
		details = appendNumbers(details, texts.index(f.Browser), texts.index(f.OS), texts.index(f.Route))
		previous = f.Time
	}

	b.Facts = appendNumbers(nil, len(origins.values))
	for _, o := range origins.values {
		b.Facts = appendTexts(b.Facts, o.App, o.Environment, o.Version)
		b.Facts = append(b.Facts, flag(o.UntrackedApp), flag(o.UntrackedEnvironment))
	}
	b.Facts = append(b.Facts, rows...)
	b.Details = append(appendTexts(appendNumbers(nil, len(texts.values)), texts.values...), details...)
	return b
}

// Unpack appends the block's facts to facts. If Details or Signatures was not
// read, that part of each fact is left empty. The facts keep none of b's memory.
func (b *Block) Unpack(facts []Fact) (_ []Fact, err error) {
	defer func() {
		if recover() != nil {
			err = fmt.Errorf("block %d is damaged", b.Number)
		}
	}()
	// A block of an older format has nothing counted. See upgrade.go in package grouping.
	if b.Format < Format {
		return facts, nil
	}
	if b.Format > Format {
		return nil, fmt.Errorf("block %d has format %d, which is newer than this program", b.Number, b.Format)
	}

	start, r := len(facts), reader{data: b.Facts}
	origins := make([]Origin, r.count())
	for i := range origins {
		origins[i] = Origin{string(r.text()), string(r.text()), string(r.text()), r.byte() != 0, r.byte() != 0}
	}
	for time := int64(0); r.more(); {
		facts = append(facts, Fact{})
		f := &facts[len(facts)-1]
		f.ID, f.Origin = b.Number<<Bits+int64(r.byte()), &origins[r.byte()]
		f.Group, f.User = int32(r.number()), int32(r.number())
		time += r.signedNumber()
		f.Time = time
	}
	if len(b.Signatures) > 0 {
		for i := range facts[start:] {
			facts[start+i].Signature = int64(binary.BigEndian.Uint64(b.Signatures[8*i:]))
		}
	}
	if len(b.Details) > 0 {
		unpackDetails(b.Details, facts[start:])
	}
	return facts, nil
}

func unpackDetails(data []byte, facts []Fact) {
	// The texts are parts of one string, which saves an allocation for each.
	r, whole := reader{data: data}, string(data)
	texts := make([]string, r.count())
	for i := range texts {
		size := len(r.text())
		texts[i] = whole[r.at-size : r.at]
	}
	for i := range facts {
		facts[i].Details = Details{texts[r.number()], texts[r.number()], texts[r.number()]}
	}
}

// A dictionary numbers values in the order in which it first meets them.
type dictionary[T comparable] struct {
	values  []T
	indexes map[T]int
}

func newDictionary[T comparable]() *dictionary[T] { return &dictionary[T]{indexes: map[T]int{}} }

func (d *dictionary[T]) index(value T) int {
	i, ok := d.indexes[value]
	if !ok {
		i = len(d.values)
		d.indexes[value], d.values = i, append(d.values, value)
	}
	return i
}

func flag(set bool) byte {
	if set {
		return 1
	}
	return 0
}
