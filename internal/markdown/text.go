package markdown

import (
	"strings"
	"unicode"
)

// Reported text is written only as code, in a span or a fenced block. Nothing in code
// is markup, a link or a mention to any renderer, whereas each has its own rules for
// escapes. The delimiters are longer than any run of backticks in the text.

// code returns text as a code span on one line.
func code(text string) string {
	text = OneLine(text)
	if text == "" {
		return "(blank)"
	}
	ticks := strings.Repeat("`", longestTicks(text)+1)
	if len(ticks) > 1 {
		// A renderer drops these spaces. They keep a backtick at either end from joining the delimiter.
		text = " " + text + " "
	}
	return ticks + text + ticks
}

// link returns markdown as a link to url, which is already escaped, or unchanged if url is empty.
func link(markdown, url string) string {
	if url == "" {
		return markdown
	}
	return "[" + markdown + "](<" + url + ">)"
}

// block returns text as a fenced code block.
func block(text string) string {
	text = strings.TrimRight(Visible(text), "\n")
	fence := strings.Repeat("`", max(3, longestTicks(text)+1))
	return fence + "text\n" + text + "\n" + fence
}

// Visible removes the characters that a person would not see but a terminal or a coding
// agent would obey, such as escape sequences, direction marks and Unicode tags.
func Visible(text string) string {
	return strings.Map(func(r rune) rune {
		if IsVisible(r) {
			return r
		}
		return -1
	}, text)
}

// IsVisible reports whether Visible keeps r.
func IsVisible(r rune) bool { return r == '\n' || r == '\t' || unicode.IsGraphic(r) }

// OneLine returns the visible part of text, with one space for each run of white space.
func OneLine(text string) string { return strings.Join(strings.Fields(Visible(text)), " ") }

func longestTicks(text string) (longest int) {
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	return longest
}
