package sourcemap

import (
	"path"
	"regexp"
	"strings"
	"unicode"

	"github.com/clienterrors/clienterrors/internal/stack"
)

// contextLines of source are shown on each side of a frame's line.
const contextLines = 5

// apply gives a frame its original, and reports false if the map has none for it.
func (m *Map) apply(f *stack.Frame) bool {
	found, ok := m.Lookup(f.Line-1, f.Column-1)
	if !ok || found.Source.URL == "" {
		return false
	}
	f.Original = &stack.Original{File: sourcePath(found.Source.URL), Line: found.Line + 1, Column: found.Column + 1}
	f.InApp = !found.Source.Ignored && !stack.IsLibrarySource(found.Source.URL)

	text := &found.Source.text
	lines := text.lines(found.Line-contextLines, found.Line+contextLines)
	if len(lines) == 0 || lines[len(lines)-1].number < found.Line {
		return true // the map has no text for this line
	}
	f.Original.Function = text.enclosingFunction(found.Line)
	for _, line := range lines {
		f.Original.Context = append(f.Original.Context, stack.SourceLine{Line: line.number + 1, Text: text.excerpt(line, found.Column)})
	}
	return true
}

// projectRoot is what webpack, Turbopack and Parcel put before a source's path. Sentry's
// plugins take the scheme off webpack's, which leaves "shop/./". Next.js adds a layer, as in "(ssr)/./".
var projectRoot = regexp.MustCompile(`^[^?]*\([\w-]+\)/\./|^webpack://@[^/]*/[^/]*/|^(?:@[\w.-]+/)?\w[\w.-]*/\./|^.*(?:\[project\]|__parcel_source_root)/`)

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

// excerpt returns a line or, of a long one, the part around a column.
func (t *sourceText) excerpt(line sourceLine, column int) string {
	if line.end-line.start <= maxLineBytes {
		return strings.ToValidUTF8(string(line.head), "")
	}
	start := max(line.start, min(line.start+column-maxLineBytes/2, line.end-maxLineBytes))
	text := strings.TrimRight(strings.ToValidUTF8(string(t.slice(start, start+maxLineBytes)), ""), "\r\n")
	if start > line.start {
		text = "…" + text
	}
	if start+maxLineBytes < line.end {
		text += "…"
	}
	return text
}
