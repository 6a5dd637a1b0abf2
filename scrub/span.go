package scrub

import (
	"slices"
	"strings"
)

// span is a part of the view that is to be replaced.
type span struct {
	start, end int
	rule       *Rule
	kind       Kind
}

// remove marks a span for replacement, joins it with those that it overlaps, and returns its end.
func (s *scanner) remove(start, end int, rule *Rule) int {
	return s.removeAs(start, end, rule, rule.Kind)
}

// removeAs is remove with another placeholder than the rule's own.
func (s *scanner) removeAs(start, end int, rule *Rule, kind Kind) int {
	if start >= end || PlaceholderLen(s.text[start:end]) == end-start {
		return end
	}
	found, after := span{start, end, rule, kind}, len(s.spans)
	if after == 0 || s.spans[after-1].end <= start {
		s.spans = append(s.spans, found)
		return end
	}
	for after > 0 && s.spans[after-1].start >= end {
		after--
	}
	first := after
	for ; first > 0 && s.spans[first-1].end > start; first-- {
		other := s.spans[first-1]
		if other.outranks(found) {
			found.start, found.rule, found.kind = other.start, other.rule, other.kind
		}
		found.end = max(found.end, other.end)
	}
	s.spans = slices.Replace(s.spans, first, after, found)
	return end
}

// outranks reports whether p gives its placeholder to a span that was found later and overlaps it.
func (p span) outranks(later span) bool {
	if p.start != later.start || p.end != later.end {
		return p.start < later.start || p.start == later.start && p.end > later.end
	}
	return p.kind != Personal && later.rule != patternRule
}

// explainSpans passes each span to Options.Explain.
func (s *scanner) explainSpans() {
	done := 0
	for _, found := range s.spans {
		s.explain(Removal{*found.rule, found.kind, s.source[done:s.offset(found.start)]})
		done = s.offset(found.end)
	}
}

// replace applies the spans to the original text.
func (s *scanner) replace(original string) string {
	if len(s.spans) == 0 {
		return original
	}
	var out strings.Builder
	out.Grow(len(original) + len(placeholders[Secret]))
	done := 0
	for _, found := range s.spans {
		out.WriteString(original[done:s.offset(found.start)])
		out.WriteString(placeholders[found.kind])
		done = min(s.offset(found.end), len(original))
	}
	out.WriteString(original[done:])
	return out.String()
}
