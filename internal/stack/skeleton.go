package stack

import (
	"bytes"
	"strings"

	"github.com/clienterrors/clienterrors/scrub"
)

const (
	// value stands in a skeleton for whatever changes from one occurrence to the next.
	value = "*"
	// maxSkeleton is how many bytes of a message count.
	maxSkeleton = 256
	cspScope    = "csp-violation"
	crashScope  = "crash"
)

// fromBrowser reports whether the browser wrote a report about itself. The exact
// message is then the whole identity.
func (t Trace) fromBrowser() bool { return t.Scope == cspScope || t.Scope == crashScope }

// skeleton appends the words of a message, one space apart. Numbers, ids, URLs,
// placeholders and quoted text become one value each. The engines quote property
// names, which are code and so stay, as do the words of a thrown object's JSON.
func skeleton(out []byte, t Trace) []byte {
	text := t.Message
	if t.fromBrowser() {
		return append(out, text[:min(len(text), maxSkeleton)]...)
	}
	quotesCode := t.ErrorName == "TypeError" || t.ErrorName == "ReferenceError" || strings.HasPrefix(text, "{") ||
		strings.Contains(text[:min(len(text), len("Uncaught ReferenceError"))], "eError")
	for i := 0; i < len(text) && len(out) < maxSkeleton; {
		c := text[i]
		if i == 0 || text[i-1] <= ' ' {
			if end := addressEnd(text, i); end > i {
				out, i = appendValue(out), end
				continue
			}
		}
		if end := enclosedEnd(text, i, quotesCode); end > i {
			out, i = appendValue(out), end
			continue
		}
		if classes[c] == 0 {
			i++
			continue
		}
		start, seen := i, byte(0)
		for ; i < len(text) && classes[text[i]] != 0; i++ {
			seen |= classes[text[i]]
		}
		if seen&digit != 0 && !bytes.HasSuffix(out, []byte("React error ")) {
			out = appendValue(out)
		} else if seen != dash {
			out = append(append(out, text[start:min(i, start+maxSkeleton)]...), ' ')
		}
	}
	return bytes.TrimSuffix(out, []byte(" "))
}

func appendValue(out []byte) []byte {
	if bytes.HasSuffix(out, []byte(value+" ")) {
		return out
	}
	return append(out, value+" "...)
}

// addressEnd returns the end of the URL or path at text[i:], or i.
func addressEnd(text string, i int) int {
	end, slash := i, false
	for ; end < len(text) && text[end] > ' '; end++ {
		slash = slash || text[end] == '/'
	}
	if !slash || isQuote(text[i]) || text[i] == '{' {
		return i
	}
	return end
}

// enclosedEnd returns the end of the quoted text or placeholder that opens at text[i], or i.
// JSON within a sentence takes the rest of the text.
func enclosedEnd(text string, i int, quotesCode bool) int {
	open := text[i]
	switch {
	case open == '{' && text[0] != '{':
		return len(text)
	case open == '[':
		return i + scrub.PlaceholderLen(text[i:])
	case isQuote(open) && !quotesCode && (i == 0 || classes[text[i-1]] == 0):
		for j := i + 1; j < len(text); j++ {
			if text[j] == open && (j+1 == len(text) || classes[text[j+1]] == 0) {
				return j + 1
			}
		}
		return len(text)
	}
	return i
}

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

// The classes of the bytes that make up a word.
const (
	letter byte = 1 << iota
	digit
	dash
)

var classes = func() (table [256]byte) {
	for c := range table {
		switch {
		case c >= '0' && c <= '9':
			table[c] = digit
		case c == '-':
			table[c] = dash
		case c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_' || c == '$' || c >= 0x80:
			table[c] = letter
		}
	}
	return table
}()
