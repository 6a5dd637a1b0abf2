package sourcemap

import (
	"bytes"
	"math"
	"slices"
	"sort"
	"unsafe"

	"github.com/klauspost/compress/s2"
)

const (
	// pageBytes of source are compressed together.
	pageBytes = 16 << 10
	// A paragraph holds the lines that start within paragraphBytes of its first.
	paragraphBytes = 2 << 10
	// maxLineBytes of a long line are shown, and searched for a function's name.
	maxLineBytes = 300
)

// sourceText is the content of one source file. It is compressed in pages and has an
// index of its lines, so that a frame reads a few kilobytes however large the file is.
type sourceText struct {
	pages      [][]byte
	length     int
	paragraphs []paragraph
}

// A paragraph is one entry of the index: a run of whole lines.
type paragraph struct {
	start, firstLine int32
	// leastIndent lets the search for an enclosing function step over the paragraph.
	leastIndent int32
}

// sourceLine is a line without its line break. Its number counts from 0.
type sourceLine struct {
	number, start, end int
	// head is its first maxLineBytes.
	head []byte
}

func newSourceText(content []byte) sourceText {
	t := sourceText{length: len(content)}
	var compressed []byte
	for page := range slices.Chunk(content, pageBytes) {
		compressed = s2.Encode(compressed[:cap(compressed)], page)
		t.pages = append(t.pages, bytes.Clone(compressed))
	}
	var start, number int32
	for line := range bytes.Lines(content) {
		if n := len(t.paragraphs); n == 0 || start-t.paragraphs[n-1].start >= paragraphBytes {
			t.paragraphs = append(t.paragraphs, paragraph{start, number, math.MaxInt32})
		}
		if indent, code := splitIndent(line[:min(len(line), maxLineBytes)]); len(code) > 0 {
			last := &t.paragraphs[len(t.paragraphs)-1]
			last.leastIndent = min(last.leastIndent, int32(indent))
		}
		start += int32(len(line))
		number++
	}
	return t
}

// splitIndent returns a line's indent and its code. A blank line or a comment has no code.
func splitIndent(line []byte) (indent int, code []byte) {
	for indent < len(line) && (line[indent] == ' ' || line[indent] == '\t') {
		indent++
	}
	code = bytes.TrimSpace(line[indent:])
	if len(code) > 0 && (code[0] == '/' || code[0] == '*') {
		return indent, nil
	}
	return indent, code
}

// slice returns the bytes from start up to end.
func (t *sourceText) slice(start, end int) []byte {
	var text []byte
	for page := start / pageBytes; page*pageBytes < end; page++ {
		plain, _ := s2.Decode(nil, t.pages[page]) // newSourceText encoded it
		if text == nil {
			text = plain[start%pageBytes:]
		} else {
			text = append(text, plain...)
		}
	}
	return text[:end-start]
}

// paragraphOf returns the index of the paragraph that holds a line, or -1 if there is none.
func (t *sourceText) paragraphOf(line int) int {
	return sort.Search(len(t.paragraphs), func(i int) bool { return int(t.paragraphs[i].firstLine) > line }) - 1
}

// linesOf returns the lines of one paragraph. Only the last can be long, and no more
// than its head is read.
func (t *sourceText) linesOf(index int) []sourceLine {
	start, end := int(t.paragraphs[index].start), t.length
	if index+1 < len(t.paragraphs) {
		end = int(t.paragraphs[index+1].start)
	}
	text := t.slice(start, min(end, start+paragraphBytes+maxLineBytes))
	lines := make([]sourceLine, 0, bytes.Count(text, []byte("\n"))+1)
	for whole := range bytes.Lines(text) {
		code := bytes.TrimRight(whole, "\r\n")
		lines = append(lines, sourceLine{
			number: int(t.paragraphs[index].firstLine) + len(lines),
			start:  start, end: start + len(code), head: code[:min(len(code), maxLineBytes)],
		})
		start += len(whole)
	}
	if start < end {
		lines[len(lines)-1].end = end
	}
	return lines
}

// lines returns those of the lines from first to last that the file has.
func (t *sourceText) lines(first, last int) []sourceLine {
	var lines []sourceLine
	for index := max(0, t.paragraphOf(first)); index <= t.paragraphOf(last); index++ {
		for _, line := range t.linesOf(index) {
			if first <= line.number && line.number <= last {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

func (t *sourceText) size() int {
	size := cap(t.paragraphs) * int(unsafe.Sizeof(paragraph{}))
	for _, page := range t.pages {
		size += int(unsafe.Sizeof(page)) + cap(page)
	}
	return size
}
