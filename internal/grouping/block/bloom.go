package block

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
	"github.com/jackc/pgx/v5/pgtype"
)

// bloomBits is the size of a BloomFilter, here and in the schema.
const bloomBits = 8192

// BloomFilter sums up the texts in a block. A search puts what it wants into one
// too, and skips the blocks that lack any of its bits. That does the work of an
// index on each column, at 4 bytes a report and no cost to an insert.
type BloomFilter [bloomBits / 8]byte

// BitsValue makes f a value for PostgreSQL.
func (f *BloomFilter) BitsValue() (pgtype.Bits, error) {
	return pgtype.Bits{Bytes: f[:], Len: bloomBits, Valid: true}, nil
}

// AddValues adds texts that are looked for whole.
func (f *BloomFilter) AddValues(values ...[]byte) {
	for _, value := range values {
		if len(value) > 0 {
			hash := xxhash.Sum64(value)
			f.set(hash)
			f.set(hash >> 16)
			f.set(hash >> 32)
		}
	}
}

// AddTexts adds texts of which any part is looked for, in any case. It adds each run of three characters.
func (f *BloomFilter) AddTexts(texts ...[]byte) {
	const runeBits = 21
	for _, text := range texts {
		var run uint64
		for count := 1; len(text) > 0; count++ {
			r, size := rune(text[0]), 1
			if r >= utf8.RuneSelf {
				r, size = utf8.DecodeRune(text)
				r = foldCase(r)
			} else if 'a' <= r && r <= 'z' {
				r -= 'a' - 'A'
			}
			text, run = text[size:], (run<<runeBits|uint64(r))&(1<<(3*runeBits)-1)
			if count >= 3 {
				f.set(run * 0x9E3779B97F4A7C15 >> 48)
			}
		}
	}
}

// AddTags adds each tag of an object as PostgreSQL writes jsonb: {"a": "b", "c": "d"}.
// It cuts the text apart, which is many times quicker than to parse it.
func (f *BloomFilter) AddTags(object []byte) {
	object = bytes.TrimSuffix(bytes.TrimPrefix(object, []byte(`{"`)), []byte("}"))
	for tag := range bytes.SplitSeq(object, []byte(`, "`)) {
		f.AddValues(tag)
	}
}

// AddTag adds one tag that is looked for. It leaves out a tag that AddTags would
// have seen escaped or cut apart, so a search for that one skips no block.
func (f *BloomFilter) AddTag(key, value string) {
	escaped := strings.ContainsFunc(key+value, func(r rune) bool { return r < ' ' || r == '"' || r == '\\' })
	if !escaped && !strings.HasSuffix(key, ", ") && !strings.HasSuffix(value, ", ") {
		f.AddValues([]byte(key + `": "` + value + `"`))
	}
}

func (f *BloomFilter) set(bit uint64) { f[bit%bloomBits/8] |= 1 << (bit % 8) }

// foldCase returns the same rune for all cases of a letter.
func foldCase(r rune) rune {
	least := r
	for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
		least = min(least, other)
	}
	return least
}
