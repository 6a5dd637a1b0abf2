package stack

import (
	"bytes"
	"strings"

	"github.com/clienterrors/clienterrors/scrub"
)

const (
	// Value stands in a template for whatever changes from one occurrence to the next.
	Value = "*"
	// MaxTemplate is how many bytes of a message's template count.
	MaxTemplate = 256
)

// A Message is what an error's message tells, besides its words.
type Message struct {
	// Status is the HTTP status that the message gives, or 0.
	Status int
	// Code is a hash of the first other code that it gives, such as NG0203, or 0.
	Code uint64
	// Arguments is a hash of the arguments of a React error, or 0.
	Arguments uint64
	// Address is its first URL or path.
	Address string
	// Frames is a stack that has been pasted into it, as zone.js does.
	Frames string
	// MentionsRequest is set if it seems to be about a request, and Network if it
	// may be a browser's way of saying that a request got no answer.
	MentionsRequest, Network bool
	// Opaque is set if something other than an Error was thrown, and the message says no more than that.
	Opaque bool
	// React is set for the numbered errors of React's production build.
	React bool
}

// ReadMessage reads a report's message, and appends its template to buffer. The template
// is its words, one space apart, with a Value for each number, id, URL, placeholder and
// quoted text.
func ReadMessage(buffer []byte, t *Trace) (template []byte, m Message) {
	text := t.Message
	if t.FromBrowser() {
		return append(buffer, text[:min(len(text), MaxTemplate)]...), m
	}
	m = Message{Network: mayBeNetworkError(text), Opaque: isOpaque(text)}
	m.MentionsRequest = m.Network || namesRequestError(t.ErrorName)
	if i := strings.Index(text, "\n    at "); i >= 0 {
		text, m.Frames = text[:i], text[i:]
	}
	keepQuoted := quotesCode(t)
	previous := ""
	for i := 0; i < len(text) && len(buffer) < MaxTemplate; {
		if end := addressEnd(text, i); end > i {
			m.readAddress(text[i:end], i == 0)
			buffer, i, previous = appendValue(buffer), end, Value
			continue
		}
		if end := enclosedEnd(text, i, keepQuoted); end > i {
			m.readEnclosed(text[i:end], previous)
			buffer, i, previous = appendValue(buffer), end, Value
			continue
		}
		end, classes := wordEnd(text, i)
		if end == i {
			i++
			continue
		}
		w := word{before: text[:i], text: text[i:end], after: text[end:], previous: previous}
		i, previous = end+m.readWord(&w, classes), w.text
		if classes&digit != 0 {
			buffer = appendValue(buffer)
		} else if classes != dash {
			buffer = append(append(buffer, w.text[:min(len(w.text), MaxTemplate)]...), ' ')
		}
	}
	return bytes.TrimSuffix(buffer, []byte(" ")), m
}

// quotesCode reports whether quoted text in the message is code, and not a value.
// The engines quote the names of properties, and a thrown object comes as JSON.
func quotesCode(t *Trace) bool {
	heading := t.Message[:min(len(t.Message), len("Uncaught (in promise): ReferenceError"))]
	return t.ErrorName == "TypeError" || t.ErrorName == "ReferenceError" || strings.HasPrefix(heading, "{") ||
		strings.Contains(heading, "TypeError") || strings.Contains(heading, "ReferenceError")
}

// mayBeNetworkError knows how the English messages of a failed fetch, and axios's, begin.
func mayBeNetworkError(text string) bool {
	return hasAnyPrefix(text, "Failed to fetch", "NetworkError", "Network Error", "Network request failed", "Load failed",
		"The Internet connection", "The network connection", "fetch failed", "network error", "Request aborted")
}

// isOpaque knows how our SDK, Sentry's and String() describe a thrown object that has no message.
func isOpaque(text string) bool {
	return hasAnyPrefix(text, "[object ", "{}", "Object captured as ", "Non-Error ", "Handled unknown error", "Event `", "Uncaught [object ",
		"Uncaught (in promise): [object ") || strings.HasPrefix(text, "'") && strings.Contains(text, "' captured as ")
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

func appendValue(template []byte) []byte {
	if bytes.HasSuffix(template, []byte(Value+" ")) {
		return template
	}
	return append(template, Value+" "...)
}

// addressEnd returns the end of the URL or path that starts at text[i], or i if none does.
func addressEnd(text string, i int) int {
	if i > 0 && text[i-1] > ' ' || isQuote(text[i]) || text[i] == '{' {
		return i
	}
	end, hasSlash := i, false
	for ; end < len(text) && text[end] > ' '; end++ {
		hasSlash = hasSlash || text[end] == '/'
	}
	if !hasSlash {
		return i
	}
	return end
}

// enclosedEnd returns the end of the quoted text or placeholder that opens at text[i],
// or i if none does. JSON within a sentence takes the rest of the text.
func enclosedEnd(text string, i int, keepQuoted bool) int {
	switch open := text[i]; {
	case open == '{' && text[0] != '{':
		return len(text)
	case open == '[':
		return i + scrub.PlaceholderLen(text[i:])
	case isQuote(open) && !keepQuoted && (i == 0 || byteClasses[text[i-1]] == 0):
		for j := i + 1; j < len(text); j++ {
			// An apostrophe inside a word does not close the quote.
			if text[j] == open && (j+1 == len(text) || byteClasses[text[j+1]] == 0) {
				return j + 1
			}
		}
		return len(text)
	}
	return i
}

// wordEnd returns the end of the word that starts at text[i], and the classes of its bytes.
func wordEnd(text string, i int) (end int, classes byte) {
	for ; i < len(text) && byteClasses[text[i]] != 0; i++ {
		classes |= byteClasses[text[i]]
	}
	return i, classes
}

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }
func isDigit(c byte) bool { return byteClasses[c] == digit }

// The classes of the bytes that make up a word.
const (
	lower byte = 1 << iota
	upper
	digit
	dash
	underscore
	// other is "$" and every byte beyond ASCII.
	other
)

var byteClasses = func() (table [256]byte) {
	for c := range table {
		switch {
		case c >= 'a' && c <= 'z':
			table[c] = lower
		case c >= 'A' && c <= 'Z':
			table[c] = upper
		case c >= '0' && c <= '9':
			table[c] = digit
		case c == '-':
			table[c] = dash
		case c == '_':
			table[c] = underscore
		case c == '$' || c >= 0x80:
			table[c] = other
		}
	}
	return table
}()
