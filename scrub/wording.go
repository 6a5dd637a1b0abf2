package scrub

import "strings"

// A wording is one line of the tables in wordings.go, split into the steps that match it.
type wording struct {
	steps []step
	// followsQuote reports that the data stands before the wording.
	followsQuote bool
	// mayQuoteCode reports that it is one of mixedWordings.
	mayQuoteCode bool
}

// A step is a slot and the literal text after it. That text may have several spellings.
type step struct {
	slot      slot
	spellings []string
	// starts has an initialBit for each byte that may start one of the spellings.
	starts uint32
}

func newStep(slot slot, spellings []string) step {
	st := step{slot: slot, spellings: spellings}
	for _, text := range spellings {
		switch {
		case text == "":
			st.starts = ^uint32(0)
		case text[0] == ' ':
			st.starts |= initialBit(' ') | initialBit('\t') | initialBit('\n')
		case text[0] == '\'':
			st.starts |= initialBit('\'') | initialBit('"') | initialBit('`')
		default:
			st.starts |= initialBit(text[0])
		}
	}
	return st
}

type slot uint8

const (
	noSlot slot = iota
	keptSlot
	quotedSlot
	textSlot
	restSlot
	tokenSlot
	diffSlot
)

var slotNames = [...]string{keptSlot: "*", quotedSlot: "{quoted}", textSlot: "{text}", restSlot: "{rest}", tokenSlot: "{token}", diffSlot: "{diff}"}

// maxKept bounds the text that a * in a wording stands for.
const maxKept = 160

// wordingBuckets is the size of the table of wordings. Most of its buckets are empty,
// so that most of a text's words are dismissed with one look-up.
const wordingBuckets = 1 << 12

// A wordingBucket holds the wordings that start with one word.
type wordingBucket struct {
	wordings []wording
	// initials has an initialBit for the first letter of each one's second word.
	initials uint32
}

func (b *wordingBucket) add(w wording, initial byte) {
	b.wordings = append(b.wordings, w)
	if classes[initial]&letter != 0 {
		b.initials |= initialBit(initial)
	} else if len(w.steps) > 1 && w.steps[1].slot != quotedSlot && initial == 0 {
		b.initials = ^uint32(0)
	}
}

// mayFollow reports whether the second word of one of the wordings may start with a byte.
func (b *wordingBucket) mayFollow(initial byte) bool {
	return classes[initial]&letter == 0 || b.initials&initialBit(initial) != 0
}

// wordings holds each wording under the bucket of its first word.
var wordings = func() (table [wordingBuckets]*wordingBucket) {
	for line := range strings.Lines(dataWordings + mixedWordings) {
		isMixed := strings.Contains(mixedWordings, line)
		line = strings.TrimSuffix(strings.TrimLeft(line, "\t"), "\n")
		line, followsQuote := strings.CutPrefix(line, "{quoted} ")
		if line == "" {
			continue
		}
		for _, steps := range parseWording(line) {
			first := view{text: steps[0].spellings[0]}
			end := first.skip(0, tokenChar)
			index := first.wordBucket(0, end)
			if table[index] == nil {
				table[index] = new(wordingBucket)
			}
			table[index].add(wording{steps, followsQuote, isMixed}, first.at(end+1))
		}
	}
	return table
}()

// wordBucket hashes the word from start to end, whatever its case.
func (v *view) wordBucket(start, end int) uint {
	first, second, last := uint(v.text[start]|0x20), uint(v.at(start+1)|0x20), uint(v.text[end-1]|0x20)
	return (((first*31+second)*31+last)*31 + uint(end-start)) % wordingBuckets
}

// parseWording returns the steps of a wording, once for each spelling of its first text.
func parseWording(line string) (all [][]step) {
	var steps []step
	for current := noSlot; ; {
		end, next := nextSlot(line)
		steps = append(steps, newStep(current, spellings(line[:end])))
		if next == noSlot {
			break
		}
		line, current = line[end+len(slotNames[next]):], next
	}
	for _, first := range steps[0].spellings {
		all = append(all, append([]step{newStep(noSlot, []string{first})}, steps[1:]...))
	}
	return all
}

// nextSlot finds the first slot in a line.
func nextSlot(line string) (at int, found slot) {
	at = len(line)
	for kind := keptSlot; int(kind) < len(slotNames); kind++ {
		if i := strings.Index(line[:at], slotNames[kind]); i >= 0 {
			at, found = i, kind
		}
	}
	return at, found
}

// spellings expands each <a|b> in a text.
func spellings(text string) (all []string) {
	before, rest, _ := strings.Cut(text, "<")
	choices, after, found := strings.Cut(rest, ">")
	if !found {
		return []string{text}
	}
	for choice := range strings.SplitSeq(choices, "|") {
		for _, ending := range spellings(after) {
			all = append(all, before+choice+ending)
		}
	}
	return all
}

// initialBit maps a byte to a bit that is the same for both cases of a letter.
func initialBit(b byte) uint32 { return 1 << (b & 31) }
