package sourcemap

import (
	"path"
	"regexp"
	"strings"
	"unicode"

	"github.com/clienterrors/clienterrors/internal/stack"
)

const (
	// contextLines of source are shown on each side of a frame's line.
	contextLines = 5
	// maxLineBytes of a long line are shown, and searched for a function's name.
	maxLineBytes = 300
)

// apply gives a frame its original, and reports false if the map has none for it.
func (m *Map) apply(f *stack.Frame) bool {
	found, ok := m.Lookup(f.Line-1, f.Column-1)
	if !ok || found.Source.URL == "" {
		return false
	}
	f.Original = &stack.Original{File: sourcePath(found.Source.URL), Line: found.Line + 1, Column: found.Column + 1}
	f.InApp = !found.Source.Ignored && !stack.IsLibrarySource(found.Source.URL)

	content := found.Source.Content
	if start, ok := lineStart(content, found.Line); ok {
		f.Original.Function = enclosingFunction(content, start)
		f.Original.Context = around(content, start, f.Original.Line, found.Column)
	}
	return true
}

// projectRoot is what webpack, Turbopack and Parcel put before a source's path.
var projectRoot = regexp.MustCompile(`^webpack://@[^/]*/[^/]*/|^.*(?:\[project\]|__parcel_source_root)/`)

// sourcePath reduces a source's URL to the path that its author knows:
// "webpack://shop/./src/cart.js?1a2b" and "../../src/cart.js" both to "src/cart.js".
func sourcePath(url string) string {
	file := path.Clean("/" + stack.Path(projectRoot.ReplaceAllString(url, "")))[1:]
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) { // Rollup starts the names of its virtual modules with NUL.
			return -1
		}
		return r
	}, file)
}

// lineStart returns the offset of a line, counted from 0.
func lineStart(content string, line int) (start int, ok bool) {
	for range line {
		end := strings.IndexByte(content[start:], '\n')
		if end < 0 {
			return 0, false
		}
		start += end + 1
	}
	return start, start < len(content)
}

// previousLine returns the offset of the line before the one at start.
func previousLine(content string, start int) int {
	return strings.LastIndexByte(content[:start-1], '\n') + 1
}

// around returns the lines around the one at start, which has that number.
func around(content string, start, number, column int) []stack.SourceLine {
	first := number
	for ; start > 0 && first > number-contextLines; first-- {
		start = previousLine(content, start)
	}
	var lines []stack.SourceLine
	for text := range strings.Lines(content[start:]) {
		line := stack.SourceLine{Line: first + len(lines)}
		if line.Line > number+contextLines {
			break
		}
		line.Text = excerpt(strings.TrimRight(text, "\r\n"), column)
		lines = append(lines, line)
	}
	return lines
}

// excerpt returns a line or, of a long one, the part around a column.
func excerpt(line string, column int) string {
	if len(line) <= maxLineBytes {
		return line
	}
	start := max(0, min(column-maxLineBytes/2, len(line)-maxLineBytes))
	text := strings.ToValidUTF8(line[start:start+maxLineBytes], "")
	if start > 0 {
		text = "…" + text
	}
	if start+maxLineBytes < len(line) {
		text += "…"
	}
	return text
}
