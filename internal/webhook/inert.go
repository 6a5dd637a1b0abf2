package webhook

import (
	"strings"
	"unicode"
)

const maxTitleChars = 200

// lookAlikes stand in for what some chat tool reads as a mention, a link or
// markup. Escapes will not do: each tool has its own, and shows the others'.
var lookAlikes = map[rune]rune{
	'@': '＠', '#': '＃', '<': '‹', '>': '›', '&': '＆', '[': '［', ']': '］', '\\': '＼', '|': '∣',
	'*': '∗', '_': '＿', '~': '∼', '`': 'ˋ', '$': '＄', ':': '∶', '.': '․',
}

// inert returns reported text as one line that any chat tool shows as it is.
func inert(text string) string {
	visible := strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) || unicode.IsSpace(r) {
			return r
		}
		return -1
	}, text)
	runes := []rune(strings.Join(strings.Fields(visible), " "))
	if len(runes) > maxTitleChars {
		runes = append(runes[:maxTitleChars-1], '…')
	}
	var line strings.Builder
	before := ' '
	for i, r := range runes {
		after := ' '
		if i+1 < len(runes) {
			after = runes[i+1]
		}
		if standIn, special := lookAlikes[r]; special && !harmless(before, r, after) {
			line.WriteRune(standIn)
		} else {
			line.WriteRune(r)
		}
		before = r
	}
	return line.String()
}

// harmless spares punctuation that ends a phrase, and snake_case. Elsewhere a
// dot or a colon may be part of a host name, a URL or an emoji.
func harmless(before, r, after rune) bool {
	inWord := func(r rune) bool { return r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) }
	return (r == '.' || r == ':') && after == ' ' || r == '_' && inWord(before) && inWord(after)
}
