package scrub

import (
	"cmp"
	"strings"
)

// A wording is one line of the tables in wordings.go, split into the steps that match it.
type wording struct {
	steps []step
	// mayQuoteCode reports that it is one of mixedWordings.
	mayQuoteCode bool
}

// A step is a slot and the literal text after it. That text may have several spellings.
type step struct {
	slot      slot
	spellings []string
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

// A wordingBucket holds the wordings that start with one word, by where their data stands.
type wordingBucket struct{ dataAfter, dataBefore []wording }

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
			index := first.wordBucket(0, first.skip(0, tokenChar))
			table[index] = cmp.Or(table[index], new(wordingBucket))
			list := &table[index].dataAfter
			if followsQuote {
				list = &table[index].dataBefore
			}
			*list = append(*list, wording{steps, isMixed})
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
		steps = append(steps, step{current, spellings(line[:end])})
		if next == noSlot {
			break
		}
		line, current = line[end+len(slotNames[next]):], next
	}
	for _, first := range steps[0].spellings {
		all = append(all, append([]step{{noSlot, []string{first}}}, steps[1:]...))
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
