package scrub

import (
	"slices"
	"strings"
)

// span is a part of the view that is to be replaced.
type span struct {
	start, end int
	kind       Kind
}

// remove marks a span for replacement, joins it with those that it overlaps, and returns its end.
func (s *scanner) remove(start, end int, kind Kind) int {
	if start >= end || PlaceholderLen(s.text[start:end]) == end-start {
		return end
	}
	found, after := span{start, end, kind}, len(s.spans)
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
		if other.start < found.start || other.start == found.start && other.end >= found.end && (other.end > found.end || other.kind != Personal) {
			found.start, found.kind = other.start, other.kind
		}
		found.end = max(found.end, other.end)
	}
	s.spans = slices.Replace(s.spans, first, after, found)
	return end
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
