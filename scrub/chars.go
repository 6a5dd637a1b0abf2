package scrub

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// class is a set of byte classes.
type class uint16

const (
	lower class = 1 << iota
	upper
	digit
	joiner  // - and _
	foreign // not ASCII; in a view, always part of a letter
	blank   // space and tab
	newline
	quote
	hexDigit
	control
	escape // may start an escape sequence
	mark   // starts a rule of its own
	pathMark
	separator // may stand between the words of a key
	valueMark // may stand between a key and its value

	letter    = lower | upper
	alnum     = letter | digit
	tokenChar = alnum | joiner
	wordChar  = alnum | foreign
	space     = blank | newline
)

var classes = func() (table [256]class) {
	for members, c := range map[string]class{
		"abcdefghijklmnopqrstuvwxyz": lower,
		"ABCDEFGHIJKLMNOPQRSTUVWXYZ": upper,
		"0123456789":                 digit,
		"0123456789abcdefABCDEF":     hexDigit,
		"-_":                         joiner,
		"\x20\t":                     blank,
		"\n":                         newline,
		"\"'`":                       quote,
		`%\&`:                        escape,
		`@?#:/\~=`:                   mark,
		"\x20_-.+":                   separator,
		"\x20\t\"'`=:,()[]<>*+":      valueMark,
		`/\.:@~+%$[]`:                pathMark,
	} {
		for i := range len(members) {
			table[members[i]] |= c
		}
	}
	for b := range table {
		if b >= utf8.RuneSelf {
			table[b] |= foreign
		} else if unicode.IsControl(rune(b)) && table[b]&space == 0 {
			table[b] |= control
		}
	}
	return table
}()

// classesOf is the union of the classes of text's bytes.
func classesOf(text string) (all class) {
	for ; len(text) >= 8; text = text[8:] {
		all |= classes[text[0]] | classes[text[1]] | classes[text[2]] | classes[text[3]] |
			classes[text[4]] | classes[text[5]] | classes[text[6]] | classes[text[7]]
	}
	for i := range len(text) {
		all |= classes[text[i]]
	}
	return all
}

// only reports whether text is not empty and all of its bytes are in c.
func only(text string, c class) bool {
	for i := range len(text) {
		if classes[text[i]]&c == 0 {
			return false
		}
	}
	return text != ""
}

func (c class) isMixedCase() bool { return c&letter == letter }

// oneOf is a loop so that it is inlined: sets are too short to repay a call.
func oneOf(b byte, set string) bool {
	for i := range len(set) {
		if set[i] == b {
			return true
		}
	}
	return false
}

func toLower(b byte) byte {
	if classes[b]&upper != 0 {
		return b | 0x20
	}
	return b
}

// isUnspaced reports a letter of a script whose words stand directly against their neighbours.
func isUnspaced(r rune) bool {
	return r >= 0xE00 && (r == 'ー' || unicode.In(r,
		unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

func isNonLatin(r rune) bool { return r >= 0x370 && !unicode.Is(unicode.Latin, r) }

// wordSet holds lower-case words.
type wordSet map[string]bool

func words(list string) wordSet {
	set := wordSet{}
	for word := range strings.FieldsSeq(list) {
		set[folded(word)] = true
	}
	return set
}

// has reports whether a word from a view is in the set, in any case.
func (set wordSet) has(word string) bool {
	var lowered [40]byte
	if len(word) > len(lowered) {
		return false
	}
	for i := range len(word) {
		lowered[i] = toLower(word[i])
	}
	return set[string(lowered[:len(word)])]
}

func countDigits(text string) (n int) {
	for i := range len(text) {
		if classes[text[i]]&digit != 0 {
			n++
		}
	}
	return n
}
