package scrub

import (
	"strings"
	"unicode/utf8"
)

const (
	// lookAround bounds, in decoded bytes, how far a rule reads to decide what a
	// text is. That keeps time linear, and says how near the end of a partly read
	// text a secret may go unrecognised.
	lookAround = 512

	minReadLimit = 64 << 10
	readPerChar  = 16
)

// scrubHead scrubs as much of text as it takes to fill maxChars characters.
func (s *scanner) scrubHead(text string, maxChars int) string {
	if maxChars <= 0 || maxChars >= len(text) {
		return s.scrubWhole(text)
	}
	limit := minReadLimit + readPerChar*maxChars
	for size := maxChars + maxChars/4 + 2*lookAround; ; size = min(4*size, limit) {
		if size >= len(text) {
			return s.scrubWhole(text)
		}
		head := s.scrub(text[:size], true)
		if size == limit || utf8.RuneCountInString(head) >= maxChars {
			return head
		}
	}
}

// cut shortens text to maxChars characters, and never leaves part of a placeholder.
func cut(text string, maxChars int) string {
	if maxChars <= 0 || len(text) <= maxChars {
		return text
	}
	for end := range text {
		if maxChars > 0 {
			maxChars--
			continue
		}
		if open := strings.LastIndexByte(text[:end], '['); open >= 0 && open+PlaceholderLen(text[open:]) > end {
			end = open
		}
		return text[:end]
	}
	return text
}
