// Package noise recognises the reports that are no bug of the app, such as the errors of
// browser extensions and crawlers. All of its rules are in one table, in rules.go.
//
// A report is judged once, as it arrives, and its reason is stored with it. The package
// does no I/O.
package noise

import (
	"strings"

	"github.com/clienterrors/clienterrors/internal/stack"
)

// A Filter applies the rules and the operator's patterns. It is safe for concurrent use.
type Filter struct {
	messages, scripts patterns
	crawlers          crawlerCache
}

// NewFilter returns a Filter that also takes a report for noise if its error matches one
// of messages, or the URL of the script that threw it matches one of scripts.
func NewFilter(messages, scripts []string) *Filter {
	return &Filter{messages: parsePatterns(messages), scripts: parsePatterns(scripts), crawlers: newCrawlerCache()}
}

// An Arrival is what is known of a report when it arrives, and is not stored.
type Arrival struct {
	UserAgent string
	// Level is that of a Sentry event.
	Level string
}

// A report is all that the rules read.
type report struct {
	Arrival
	origin
	errorName, message, route string
	// fromBrowser is set for a CSP violation or a crash.
	fromBrowser bool
}

// says reports whether the message has one of the wordings, and cannot be that of the app's inline script.
func (r report) says(wordings ...string) bool {
	return !r.mayBeInline && containsAny(r.message, wordings...)
}

// Reason returns why a scrubbed report is noise, or "" if it is not.
func (f *Filter) Reason(t *stack.Trace, arrival Arrival) string {
	r := report{Arrival: arrival, origin: originOf(t), errorName: t.ErrorName, message: t.Message, route: t.Route, fromBrowser: t.FromBrowser()}
	for i := range rules {
		if rule := &rules[i]; (rule.coversAppCode || !r.hasAppScript) && rule.matches(f, r) {
			return rule.Reason
		}
	}
	return ""
}

// A Kind is one kind of noise. An app has one group for each.
type Kind struct {
	// Reason is the kind's name in the API and the database.
	Reason string
	// Title is that of its group, and Explanation says what its reports have in common.
	Title, Explanation string
}

// KindOf returns the kind that has a reason, if there is one.
func KindOf(reason string) (Kind, bool) {
	for i := range rules {
		if rules[i].Reason == reason {
			return rules[i].Kind, true
		}
	}
	return Kind{}, false
}

// patterns are the operator's. Each is held in lower case, as the texts between its asterisks.
type patterns [][]string

func parsePatterns(texts []string) (parsed patterns) {
	for _, text := range texts {
		for line := range strings.Lines(strings.ToLower(text)) {
			// A pattern without any text would make all reports noise.
			if parts := strings.FieldsFunc(strings.TrimSpace(line), func(r rune) bool { return r == '*' }); len(parts) > 0 {
				parsed = append(parsed, parts)
			}
		}
	}
	return parsed
}

// match reports whether any pattern occurs in the texts, joined, in any letter case.
func (p patterns) match(texts ...string) bool {
	if len(p) == 0 {
		return false
	}
	text := strings.ToLower(strings.Join(texts, ""))
	for _, parts := range p {
		if containsInOrder(text, parts) {
			return true
		}
	}
	return false
}

func containsInOrder(text string, parts []string) bool {
	for _, part := range parts {
		var found bool
		if _, text, found = strings.Cut(text, part); !found {
			return false
		}
	}
	return true
}

func containsAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}
