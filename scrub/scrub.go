// Package scrub removes personal data and secrets from error messages, stack
// traces and routes, and leaves what is needed to debug them.
//
// E-mail addresses, long numbers, tokens, IP addresses, query strings and the
// values of secret-named keys become placeholders such as [email], also when they
// are percent-encoded, escaped or written in another script. Function names,
// script names, positions, dates, versions and error codes stay.
//
// Time is linear in the text, and clean text is returned without an allocation.
package scrub

// Field says what a text is, and so which rules apply to it.
type Field int

// Their order matters: a rule applies to every Field up to some one, so the place
// of a new Field decides which rules it gets.
const (
	// Message is free text. It gets every rule, and keeps newlines and tabs.
	Message Field = iota
	// Stack is a stack trace or a component stack. It is treated as a Message is.
	Stack
	// Route is a URL or path. It is reduced to its path, which gets every rule.
	// The result is empty unless that path starts with exactly one slash.
	Route
	// Label is a short name, such as an error's type. Numbers and IP addresses stay.
	Label
	// RequestID is a Label in which long tokens stay too, such as UUIDs and trace ids.
	RequestID
	// AppVersion is a Label in which long tokens stay too, such as git hashes.
	AppVersion
)

// Options configure a Scrubber. The zero value applies every built-in rule.
type Options struct {
	// Keys are more key names whose values are secret. Case and separators do not
	// matter: "member_no" also covers "memberNo" and "X-Member-No".
	Keys []string
	// OnRemove, if set, is called for each removal, on the goroutine that called Clean.
	OnRemove func(Kind)
}

// Scrubber cleans text. It is safe for concurrent use.
type Scrubber struct {
	keys     *keyTable
	onRemove func(Kind)
}

// New returns a Scrubber. Make one and reuse it.
func New(options Options) *Scrubber {
	return &Scrubber{keys: newKeyTable(secretKeyNames, options.Keys), onRemove: options.OnRemove}
}

// maxRounds stops a text that was built to show something new at every round.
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
	if field != Route && known == nil && len(text) < minToken && only(text, lower) { // One word, as many labels and tags are.
		return cut(text, maxChars)
	}
	scan := newScanner(field, s.keys, known)
	defer scan.release()

	cleaned := scan.scrubHead(text, maxChars)
	if s.onRemove != nil {
		for _, removed := range scan.spans {
			s.onRemove(removed.kind)
		}
	}
	// A cut or a removal changes what stands beside it: half a date is a number.
	// So a changed text is returned only once it is seen to be clean itself.
	for range maxRounds {
		cleaned = cut(cleaned, maxChars)
		if cleaned == text {
			return text
		}
		text = cleaned
		cleaned = scan.scrubWhole(text)
	}
	return ""
}
