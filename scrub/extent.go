package scrub

import (
	"strings"
	"unicode/utf8"

	"github.com/clienterrors/clienterrors/scrub/frame"
)

// These methods find where a value ends, for each of the ways in which one can be written.

// quotedEnd is the place of the quote that closes the one at open. A value that was cut
// short reaches to the end of its line, or of its last line if it has several.
func (v *view) quotedEnd(open int) int {
	mark, level := v.text[open], v.depth(open)
	for i := open + 1; i < len(v.text); i++ {
		switch b := v.text[i]; {
		case b == '\n' && v.offset(i+1)-v.offset(i) == 1 && !v.closesLater(i, mark):
			return i
		case b != mark || v.depth(i) > level:
		case v.at(i+1) == mark && v.depth(i+1) == level && i > open+1 && v.is(i+2, wordChar|blank): // SQL doubles a quote.
			i++
		case mark != '\'' || !v.is(i-1, wordChar) || !v.is(i+1, letter): // Not an apostrophe.
			return i
		}
	}
	return len(v.text)
}

// closesLater reports whether the line after the break at i is no frame, and the next quote is a closing one.
func (v *view) closesLater(i int, mark byte) bool {
	rest := v.ahead(i + 1)
	closing := strings.IndexByte(rest, mark)
	line, _, _ := strings.Cut(rest, "\n")
	_, isFrame := frame.Parse(line)
	return closing >= 0 && !v.is(i+closing+2, wordChar) && !isFrame
}

// bracketEnd is the end of the list or object at open, or of the text if that was cut short.
func (v *view) bracketEnd(open int) int {
	nesting := 0
	for i := open; i < len(v.text); i++ {
		switch b := v.text[i]; {
		case oneOf(b, "[{("):
			nesting++
		case oneOf(b, "]})"):
			if nesting--; nesting == 0 {
				return i + 1
			}
		case b == '\n' && v.follows(v.skip(i+1, blank), "at "), b == '\n' && !v.is(i+1, blank|quote) && !oneOf(v.at(i+1), "]})"):
			return i
		case v.is(i, quote) && !v.is(i-1, wordChar):
			if i = v.quotedEnd(i); v.at(i) == '\n' {
				return i
			}
		}
	}
	return len(v.text)
}

// bareEnd is the end of an unquoted value, or of the rest of a URL. The level is the
// number of layers of percent-encoding around its start.
func (v *view) bareEnd(start int, level depth, inURL bool) int {
	end, nesting := start, 0
	for ; end < len(v.text); end++ {
		b := v.text[end]
		if classes[b]&tokenChar != 0 || v.percentDepth(end) > level {
			continue
		}
		if oneOf(b, "([{") {
			nesting++
			continue
		}
		if oneOf(b, ")]}") {
			if nesting--; nesting < 0 && !v.is(end+1, alnum) && !oneOf(v.at(end+1), "!#$%&*+=@^_-") {
				break
			}
			nesting = max(nesting, 0) // the bracket was part of the value, so a later pair is balanced
		} else if v.endsBare(end, inURL) && (nesting <= 0 || v.is(end, space)) {
			break
		}
	}
	for end > start && oneOf(v.text[end-1], ".,;:") && v.percentDepth(end-1) <= level {
		end--
	}
	return end
}

// spacedPairEnd moves the end of a value past a few spaces, if "&name=" or ";name=" shows that they are part of it.
func (v *view) spacedPairEnd(end int, level depth, inURL bool) int {
	for v.at(end) == ' ' {
		next := v.span(end, wordChar|joiner|blank, ".@'+%!#$*")
		if v.at(next) != '&' && (inURL || v.at(next) != ';') || v.at(next-1) == ' ' || !v.startsPair(next+1) ||
			strings.Count(v.text[end:next], " ") > 4 {
			break
		}
		end = v.bareEnd(next, level, inURL)
	}
	return end
}

// endsBare reports whether the byte at i ends an unquoted value. Passwords hold
// punctuation too, so a mark ends one only if what follows it fits.
func (v *view) endsBare(i int, inURL bool) bool {
	switch b := v.text[i]; {
	case classes[b]&space != 0 || b == fullStop:
		return true
	case classes[b]&quote != 0:
		return !v.is(i+1, alnum) && (!inURL || v.at(i-1) != '=' && v.at(i+1) != '&')
	case b == '<':
		return v.at(i+1) == '/' || v.follows(i, "<br")
	case b == '>':
		return inURL && !v.is(i+1, alnum) && v.at(i+1) != '='
	case b == '&' || b == ';' || b == ',' || b == '|':
		if b != '&' && v.is(i+1, quote) || b == ',' && v.isOtherScript(i+1) {
			return true
		}
		name := v.span(i+1, tokenChar, ".[]")
		return !inURL && name > i+1 && (v.at(name) == '=' || v.at(name) == ':' && b != '&')
	}
	return v.is(i-1, alnum) && v.isOtherScript(i)
}

// isOtherScript reports whether a sentence in a script without spaces goes on at i.
func (v *view) isOtherScript(i int) bool {
	if r, _ := utf8.DecodeRuneInString(v.ahead(i)); !isUnspaced(r) {
		return false
	}
	end := v.span(i, foreign, "")
	return !v.is(end, alnum) && v.at(end) != '&' && v.at(end) != '+' || end-i > len("密码密码")
}
