package scrub

import (
	"regexp"
	"strings"
	"unicode"
)

// terminalCodes matches the sequences that set a terminal's colours, move its cursor or make a link.
var terminalCodes = regexp.MustCompile(`(?:\x1b\[|\x{9b})[0-9;:?]*[A-HJKSTfhlm]|\x1b\]8;[^\x07\x1b]*(?:\x07|\x1b\\)|\x1b\(B`)

// dropControls repairs UTF-8, and drops control characters and terminal codes. It
// reports whether that may have joined two words.
func dropControls(text string, keepLines bool) (cleaned string, glued bool) {
	cleaned = strings.ToValidUTF8(text, "\uFFFD")
	if strings.Contains(cleaned, "\x1b") || strings.Contains(cleaned, "\u009b") {
		cleaned = terminalCodes.ReplaceAllLiteralString(cleaned, "")
	}
	cleaned = strings.Map(func(r rune) rune {
		if !unicode.IsControl(r) || keepLines && (r == '\n' || r == '\t') {
			return r
		}
		return -1
	}, cleaned)
	return cleaned, len(cleaned) != len(text)-strings.Count(text, "\r\n")
}
