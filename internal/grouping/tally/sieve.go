package tally

import (
	"unicode"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
)

// SieveBits is the size of a Sieve, here and in the schema.
const SieveBits = 4096

// Sieve is a Bloom filter of the texts in a block. A search puts what it wants into
// one too, and skips the blocks that lack any of its bits. That does the work of an
// index on each column, at 2 bytes a report and no cost to an insert.
type Sieve [SieveBits / 8]byte

// AddValue adds a text that is looked for whole.
func (s *Sieve) AddValue(value []byte) {
	if len(value) == 0 {
		return
	}
	hash := xxhash.Sum64(value)
	s.set(hash)
	s.set(hash >> 16)
	s.set(hash >> 32)
}

// AddText adds a text of which any part is looked for, in any case: each run of three characters.
func (s *Sieve) AddText(text []byte) {
	const runeBits = 21
	var run uint64
	for count := 1; len(text) > 0; count++ {
		r, size := utf8.DecodeRune(text)
		text, run = text[size:], (run<<runeBits|uint64(leastCase(r)))&(1<<(3*runeBits)-1)
		if count >= 3 {
			s.set(run * 0x9E3779B97F4A7C15 >> 52)
		}
	}
}

func (s *Sieve) set(bit uint64) { s[bit%SieveBits/8] |= 1 << (bit % 8) }

// leastCase is the same for all cases of a letter.
func leastCase(r rune) rune {
	if r < utf8.RuneSelf {
		return unicode.ToUpper(r)
	}
	least := r
	for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
		least = min(least, other)
	}
	return least
}
