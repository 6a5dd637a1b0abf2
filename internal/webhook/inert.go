package webhook

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

const maxTitleChars = 200

// lookAlikes stand in for what some chat tool reads as a mention, a link or
// markup. Escapes will not do: each tool has its own, and shows the others'.
var lookAlikes = map[rune]rune{
	'@': '＠', '#': '＃', '<': '‹', '>': '›', '&': '＆', '[': '［', ']': '］', '\\': '＼', '|': '∣',
	'*': '∗', '_': '＿', '~': '∼', '`': 'ˋ', '$': '＄', ':': '∶', '.': '․',
}

// These have dots and colons that no chat tool takes for a link or an emoji, so
// that a release and a place in the code can be copied from a message. No
// top-level domain starts with a digit or is one of these file extensions.
var (
	dotBeforeDigit = regexp.MustCompile(`(\.)\d`)
	fileEnding     = regexp.MustCompile(`(\.(?:[cm]?[jt]sx?|vue|svelte|astro|html|wasm|go)(?::\d+)?)(?:$|[ ),'"])`)
	// An IPv4 address is the exception, as some tools make a link of it.
	ipAddress = regexp.MustCompile(`\d(\.\d+){3}`)
)

// safeBytes marks the bytes of line that belong to a version or to the end of a file's name.
func safeBytes(line string) []bool {
	safe := make([]bool, len(line))
	mark := func(pattern *regexp.Regexp, group int, value bool) {
		for _, match := range pattern.FindAllStringSubmatchIndex(line, -1) {
			for i := match[2*group]; i < match[2*group+1]; i++ {
				safe[i] = value
			}
		}
	}
	mark(dotBeforeDigit, 1, true)
	mark(fileEnding, 1, true)
	mark(ipAddress, 0, false)
	return safe
}

// inert returns reported text as one line that any chat tool shows as it is.
func inert(text string) string { return inertWithin(text, maxTitleChars) }

func inertWithin(text string, maxChars int) string {
	visible := strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) || unicode.IsSpace(r) {
			return r
		}
		return -1
	}, text)
	runes := []rune(strings.Join(strings.Fields(visible), " "))
	if len(runes) > maxChars {
		runes = append(runes[:maxChars-1], '…')
	}
	var line strings.Builder
	safe, offset, before := safeBytes(string(runes)), 0, ' '
	for i, r := range runes {
		after := ' '
		if i+1 < len(runes) {
			after = runes[i+1]
		}
		if standIn, special := lookAlikes[r]; special && !safe[offset] && !harmless(before, r, after) {
			line.WriteRune(standIn)
		} else {
			line.WriteRune(r)
		}
		offset, before = offset+utf8.RuneLen(r), r
	}
	return line.String()
}

// harmless spares punctuation that ends a phrase, and snake_case. Elsewhere a
// dot or a colon may be part of a host name, a URL or an emoji.
func harmless(before, r, after rune) bool {
	inWord := func(r rune) bool { return r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) }
	return (r == '.' || r == ':') && after == ' ' || r == '_' && inWord(before) && inWord(after)
}
