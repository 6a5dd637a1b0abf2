package scrub

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Known holds values that belong to one person, such as their name, user name and
// phone number, so that they can be removed wherever they stand. A nil Known holds
// none. It never changes, and is safe for concurrent use.
type Known struct {
	words []knownWord
	// starts has a bit for the first two letters of each word, to dismiss most of a text's words at once.
	starts [pairs / 64]uint64
	// phones holds the digits of each phone number.
	phones []string
}

// knownWord is one word of a name, in lower case and without accents.
type knownWord struct {
	text string
	rarity
}

// rarity says how sure it is that a word in a text means the person.
type rarity uint8

const (
	// technical words, such as "object", are removed only beside another part of the name.
	technical rarity = iota
	// everyday words, such as "will", and short ones are removed where they are written as a name is.
	everyday
	// rare words are removed in any letter case.
	rare
)

const (
	// maxKnownWords and maxKnownBytes bound the work that a token's claims can cause.
	maxKnownWords = 24
	maxKnownBytes = 256
	// minPhone is the fewest digits that are looked for as a phone number.
	minPhone = 5
	// phoneMarks may stand between the digits of a phone number.
	phoneMarks = " .-()/+_"
	// minInflected is the length of the shortest name that is also found with an ending or an initial.
	minInflected = 6
)

// NewKnown prepares a person's own values for CleanKnown. Each word of a name is
// found on its own, in any letter case and with or without accents, and a phone
// number is found however it is spaced or prefixed. It returns nil if there is nothing to look for.
func NewKnown(values ...string) *Known {
	var known Known
	for _, value := range values {
		value = folded(value[:min(len(value), maxKnownBytes)])
		if digits := phoneDigits(value); digits != "" {
			known.phones = append(known.phones, digits)
		} else {
			known.addName(value)
		}
	}
	if known.words == nil && known.phones == nil {
		return nil
	}
	return &known
}

// phoneDigits returns the digits of a phone number, without any extension, or "" for any other value.
func phoneDigits(value string) string {
	v := view{text: strings.TrimPrefix(value, "tel:")}
	end := v.span(0, digit, phoneMarks)
	if end < len(v.text) && !oneOf(v.text[end], ";,#x") && !v.follows(end, "ext") {
		return ""
	}
	digits := make([]byte, 0, 32)
	for i := range end {
		if v.is(i, digit) {
			digits = append(digits, v.text[i])
		}
	}
	if len(digits) < minPhone {
		return ""
	}
	return string(digits)
}

// addName adds each word of a name. Of an e-mail address it takes the part before the @.
func (k *Known) addName(name string) {
	name, _, _ = strings.Cut(strings.TrimPrefix(name, "@"), "@")
	v := view{text: name}
	for start := 0; start < len(name); start++ {
		end := v.skip(start, wordChar)
		word := name[start:end]
		if classesOf(word)&(letter|foreign) != 0 || len(word) > 1 && len(word) < len(name) {
			k.addWord(strings.Map(baseLetter, word))
		}
		if classesOf(word)&foreign != 0 {
			k.addWord(strings.Map(baseLetter, transliterations.Replace(word)))
		}
		start = end
	}
}

func (k *Known) addWord(text string) {
	word := knownWord{text, rarityOf(text)}
	if len(k.words) == maxKnownWords || slices.Contains(k.words, word) {
		return
	}
	if k.words == nil {
		k.words = make([]knownWord, 0, 4)
	}
	k.words = append(k.words, word)
	for second := range byte(32) {
		if len(text) == 1 || text[1]&31 == second {
			pair := pairIndex(text[0], second)
			k.starts[pair/64] |= 1 << (pair % 64)
		}
	}
}

// mayStart reports whether a known word may start at the first or the second of three bytes.
func (k *Known) mayStart(a, b, c byte) bool {
	first, second := uint(pairIndex(a, b)), uint(pairIndex(b, c))
	return (k.starts[first/64]>>(first%64)|k.starts[second/64]>>(second%64))&1 != 0 || a|b|c >= utf8.RuneSelf
}

func rarityOf(word string) rarity {
	first, size := utf8.DecodeRuneInString(word)
	switch {
	case size == len(word) || technicalWords[word] || only(word, digit):
		return technical
	case everydayWords[word] || len(word) <= 3 && !isUnspaced(first):
		return everyday
	}
	return rare
}

// Values returns values from which NewKnown makes a Known that finds the same.
func (k *Known) Values() []string {
	if k == nil {
		return nil
	}
	words := make([]string, len(k.words))
	for i, word := range k.words {
		words[i] = word.text
	}
	return append([]string{strings.Join(words, " ")}, k.phones...)
}
