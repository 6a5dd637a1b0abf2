// Package scrub removes personal data and secrets from error messages, stack
// traces and routes, and leaves what is needed to debug them.
//
// E-mail addresses, long numbers, tokens, IP addresses, query strings and the
// values of secret-named keys become placeholders such as [email], also when they
// are percent-encoded, escaped or written in another script. So does personal data
// that is known by its key, by the wording in which a library quotes it, by being a full
// name, or by being one of a person's [Known] values. Function names, script names, positions, dates,
// versions and error codes stay.
//
// To change a rule, start at rules.go, which names them all, and at keykinds.go, which has one
// row for each kind of key. scanner.go offers each rule the places where its kind of thing can start.
//
// Time is linear in the text, and clean text is returned without an allocation unless it has HTML references.
package scrub

import (
	"regexp"
	"strings"
)

// Field says what a text is, and so which rules apply to it.
type Field int

// The fields are listed from the one with the most rules to the one with the fewest.
const (
	// Message is free text. It gets every rule, and keeps newlines and tabs.
	Message Field = iota
	// Stack is a stack trace or a component stack. It is treated as a Message is.
	Stack
	// Route is a URL or path. It is reduced to its path and any #/ path, which get every rule.
	// The result is empty unless that path starts with exactly one slash.
	Route
	// Label is a short name, such as an error's type. Numbers and IP addresses stay.
	Label
	// RequestID is a Label in which long tokens stay too, such as UUIDs and trace ids.
	RequestID
	// AppVersion is a Label in which long tokens stay too, such as git hashes.
	AppVersion

	// idTag is the value of one of Options.KeepTags: a Message in which numbers and UUIDs stay.
	idTag Field = -1
)

func (f Field) isMultiline() bool     { return f <= Stack }
func (f Field) isText() bool          { return f <= Route }
func (f Field) keepsLongTokens() bool { return f > Label }

// Options configure a Scrubber. The zero value applies every built-in rule.
type Options struct {
	// Keys are more key names whose values are secret. Case and separators do not
	// matter: "member_no" also covers "memberNo" and "X-Member-No".
	Keys []string
	// Patterns are regular expressions whose matches are secret, in every field.
	Patterns []*regexp.Regexp
	// KeepTags are the keys whose numbers and UUIDs CleanTag leaves, whatever their case and
	// separators. They still lose secrets and e-mail addresses.
	KeepTags []string
	// OnRemove, if set, is called for each removal, on the goroutine that called Clean.
	OnRemove func(Kind)
	// Explain, if set, is called in the same way with the rule behind each removal.
	Explain func(Removal)
}

// Scrubber cleans text. It is safe for concurrent use.
type Scrubber struct {
	ownKeys  *keyTable // or nil
	patterns []*regexp.Regexp
	keepTags []string
	onRemove func(Kind)
	explain  func(Removal)
}

// New returns a Scrubber. Make one and reuse it.
func New(options Options) *Scrubber {
	s := &Scrubber{ownKeys: newOwnKeyTable(options.Keys), onRemove: options.OnRemove, explain: options.Explain}
	s.patterns = append(s.patterns, options.Patterns...)
	for _, key := range options.KeepTags {
		if name := tagName(strings.TrimSpace(key)); name != "" {
			s.keepTags = append(s.keepTags, name)
		}
	}
	return s
}

// maxRounds bounds how often a changed text is scrubbed again. A text that still changes then is dropped.
const maxRounds = 8

// Clean drops control characters, repairs UTF-8, scrubs, and then cuts the text to
// maxChars characters; 0 means no cut. Cleaning the result again changes nothing.
//
// With a cut, only the start of a huge text is read: 64 KiB and 16 bytes for each
// character of maxChars, at most.
func (s *Scrubber) Clean(field Field, text string, maxChars int) string {
	return s.CleanKnown(field, text, maxChars, nil)
}

// CleanKnown is like Clean, and also removes the known values of one person, which may be nil.
func (s *Scrubber) CleanKnown(field Field, text string, maxChars int, known *Known) string {
	if field != Route && known == nil && s.patterns == nil && isPlainWord(text) {
		return cut(text, maxChars)
	}
	scan := newScanner(s, field, known)
	defer scan.release()

	cleaned := scan.scrubHead(text, maxChars)
	if s.onRemove != nil {
		for _, removed := range scan.spans {
			s.onRemove(removed.kind)
		}
	}
	// A cut or a removal can change the meaning of the text beside it; for example, half a
	// date is a number. So a changed text is scrubbed again until it stays the same.
	for range maxRounds {
		if s.explain != nil {
			scan.explainSpans()
		}
		cleaned = cut(cleaned, maxChars)
		if cleaned == text {
			return text
		}
		text = cleaned
		cleaned = scan.scrubWhole(text)
	}
	return ""
}

// isPlainWord reports a text in which no rule can find anything, as most labels and
// tags are: one word that starts no provider's key, or a short number.
func isPlainWord(text string) bool {
	if only(text, letter) {
		return len(text) < 3 || len(text) < minToken && !prefixStarts.has(pairIndex(text[0], text[1]), text[2])
	}
	return len(text) < minNumber && (&view{text: text}).span(0, digit, ".") == len(text)
}
