// Package scrub removes personal data and secrets from error reports.
package scrub

import (
	"regexp"
	"strings"
	"unicode"
)

// Field says what a text is, and so which rules apply to it.
type Field int

// The fields of a report.
const (
	Message Field = iota
	Stack
	Route
	Label
	RequestID
	AppVersion
)

// Options configure a Scrubber.
type Options struct {
	Keys     []string   // more key names whose values are secret
	OnRemove func(Kind) // called once for each removal
}

// Scrubber cleans text. It is safe for concurrent use.
type Scrubber struct{ onRemove func(Kind) }

// New returns a Scrubber.
func New(o Options) *Scrubber { return &Scrubber{o.OnRemove} }

var rules = []struct {
	kind    Kind
	pattern *regexp.Regexp
	with    string
}{
	{Secret, regexp.MustCompile(`(?i)((?:password|secret|token)=|Bearer )[^\s&]+`), "$1[secret]"},
	{Email, regexp.MustCompile(`[\w.+-]+@[\w.-]+\.[a-zA-Z]{2,}`), "[email]"},
	{Query, regexp.MustCompile(`\?\w+=[^\s:)]*`), "?[query]"},
	{Token, regexp.MustCompile(`[\w-]{32,}`), "[token]"},
	{Number, regexp.MustCompile(`\d(?:[ .-]?\d){6,}`), "[number]"},
}

var origin = regexp.MustCompile(`^\w+://[^/]*|[?#].*`)

// Clean drops control characters, repairs UTF-8, scrubs, and cuts to maxChars (0: no cut).
func (s *Scrubber) Clean(f Field, text string, maxChars int) string {
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && (f > Stack || r != '\n' && r != '\t') {
			return -1
		}
		return r
	}, text)
	if f == Route {
		text = origin.ReplaceAllString(text, "")
		if !strings.HasPrefix(text, "/") || strings.HasPrefix(text, "//") {
			return ""
		}
	}
	for _, rule := range rules {
		if (f <= Route || rule.kind == Secret || rule.kind == Email) && rule.pattern.MatchString(text) {
			text = rule.pattern.ReplaceAllString(text, rule.with)
			if s.onRemove != nil {
				s.onRemove(rule.kind)
			}
		}
	}
	if runes := []rune(text); maxChars > 0 && len(runes) > maxChars {
		return string(runes[:maxChars])
	}
	return text
}
