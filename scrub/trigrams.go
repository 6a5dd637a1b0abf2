package scrub

const pairs = 1 << 10

// pairIndex hashes two bytes, whatever their case.
func pairIndex(a, b byte) int { return int(a&31)<<5 | int(b&31) }

// trigrams is a set of three-byte sequences: for each pairIndex, a bit for each third byte.
// It lets a table dismiss most of a text's words with one look-up.
type trigrams [pairs]uint32

// add allows the byte of word at i, or any byte if that is a space or out of range.
func (t *trigrams) add(pair int, word string, i int) {
	if uint(i) >= uint(len(word)) || word[i] == ' ' {
		t[pair] = ^uint32(0)
	} else {
		t[pair] |= 1 << (word[i] & 31)
	}
}

func (t *trigrams) has(pair int, next byte) bool { return t[pair]>>(next&31)&1 != 0 }
