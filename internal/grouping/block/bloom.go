package block

import (
	"github.com/cespare/xxhash/v2"
	"github.com/jackc/pgx/v5/pgtype"
)

const (
	// bloomBits is the size of a BloomFilter, here and in the schema.
	bloomBits = 8192
	// A block of fewer than minBloomFacts has no filter, which would be larger than all the rest of it.
	minBloomFacts = 32
)

// BloomFilter sums up the texts in a block. A search puts what it wants into one
// too, and skips the blocks that lack any of its bits. That does the work of an
// index on each column, at 4 bytes a report and no cost to an insert.
type BloomFilter [bloomBits / 8]byte

// Covers is the condition that a block may hold what is in a BloomFilter, given the number of that parameter.
const Covers = `(bloom_filter & $%[1]d = $%[1]d) IS NOT FALSE`

// BitsValue makes f a value for PostgreSQL.
func (f *BloomFilter) BitsValue() (pgtype.Bits, error) {
	return pgtype.Bits{Bytes: f[:], Len: bloomBits, Valid: true}, nil
}

// AddValues adds texts that are looked for whole, and as they are written.
func (f *BloomFilter) AddValues(values ...[]byte) {
	for _, value := range values {
		if len(value) > 0 {
			f.addKey(Key(xxhash.Sum64(value)))
		}
	}
}

func (f *BloomFilter) addKey(key Key) {
	if key != 0 {
		f.set(uint64(key))
		f.set(uint64(key) >> 16)
		f.set(uint64(key) >> 32)
	}
}

// addText adds a folded text of which any part is looked for. It adds each run of three bytes.
func (f *BloomFilter) addText(folded []byte) {
	var run uint64
	for i, c := range folded {
		if run = run&0xFFFF<<8 | uint64(c); i >= 2 {
			f.set(run * 0x9E3779B97F4A7C15 >> 48)
		}
	}
}

func (f *BloomFilter) set(bit uint64) { f[bit%bloomBits/8] |= 1 << (bit % 8) }
