package scrub

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// ParsePatterns compiles a list of regular expressions, one to a line, for Options.Patterns.
// It ignores blank lines, and the space around a pattern.
func ParsePatterns(list string) (patterns []*regexp.Regexp, err error) {
	for n, line := range strings.Split(list, "\n") {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		pattern, err := regexp.Compile(line)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", n+1, err)
		}
		patterns = append(patterns, pattern)
	}
	return patterns, nil
}

// ownPatterns removes the matches of the operator's patterns, in the text as it was sent and as it decodes.
func (s *scanner) ownPatterns() {
	found := s.spans
	for _, pattern := range s.patterns {
		for _, match := range pattern.FindAllStringIndex(s.text, -1) {
			found = s.appendMatch(found, match[0], match[1])
		}
		if s.source == s.text {
			continue
		}
		for _, match := range pattern.FindAllStringIndex(s.source, -1) {
			if match[0] < match[1] {
				found = s.appendMatch(found, max(s.indexOf(match[0]+1)-1, 0), s.indexOf(match[1]))
			}
		}
	}
	// In order, each span is joined with the last one alone, which keeps time linear.
	slices.SortStableFunc(found, func(a, b span) int { return a.start - b.start })
	s.spans = nil
	for _, each := range found {
		s.removeAs(each.start, each.end, each.rule, each.kind)
	}
}

// appendMatch adds a match, without what it has of a placeholder at either end. A pattern may match the word in one.
func (s *scanner) appendMatch(spans []span, start, end int) []span {
	start, end = max(start, s.placeholderAround(start).end), min(end, s.placeholderAround(end).start)
	if start >= end {
		return spans
	}
	return append(spans, span{start, end, patternRule, Secret})
}

// placeholderAround is the placeholder that i lies within, or else the empty span at i.
func (v *view) placeholderAround(i int) span {
	if open := v.spanBack(i, lower, "") - 1; open >= 0 && open+PlaceholderLen(v.text[open:]) > i {
		return span{start: open, end: open + PlaceholderLen(v.text[open:])}
	}
	return span{start: i, end: i}
}

// indexOf is the first byte of the view that stands at or after an offset in the original.
func (v *view) indexOf(offset int) int {
	i, _ := slices.BinarySearch(v.offsets, int32(offset))
	return i
}
