// Package sourcemap reads source maps (ECMA-426), stores and uploads them, and
// applies them to stack frames. It never fetches a map from a URL.
package sourcemap

import (
	"cmp"
	"sort"
	"unsafe"
)

// Map is a parsed source map. It is safe for concurrent use.
type Map struct {
	sources []Source
	// segments are in the order of their generated position.
	segments []segment
}

// Source is one original file.
type Source struct {
	// URL includes the map's sourceRoot. Content is empty if the map has none.
	URL, Content string
	// Ignored is set for the files of the map's ignoreList.
	Ignored bool
}

// Mapping is the original of a generated position. Lines and columns count from 0.
type Mapping struct {
	Source       Source
	Line, Column int
}

type position struct{ line, column int32 }

func (p position) compare(q position) int {
	return cmp.Or(cmp.Compare(p.line, q.line), cmp.Compare(p.column, q.column))
}

// none is the index of a segment's source when it has none.
const none = -1

type segment struct {
	generated, original position
	source              int32
}

// Lookup returns the original of a generated position, counted from 0.
func (m *Map) Lookup(line, column int) (Mapping, bool) {
	after := sort.Search(len(m.segments), func(i int) bool {
		at := m.segments[i].generated
		return int(at.line) > line || int(at.line) == line && int(at.column) > column
	})
	if after == 0 {
		return Mapping{}, false
	}
	s := m.segments[after-1]
	if int(s.generated.line) != line || s.source == none {
		return Mapping{}, false
	}
	return Mapping{Source: m.sources[s.source], Line: int(s.original.line), Column: int(s.original.column)}, true
}

// size is about how many bytes of memory the map holds.
func (m *Map) size() int {
	size := int(unsafe.Sizeof(*m)) + cap(m.segments)*int(unsafe.Sizeof(segment{}))
	for _, source := range m.sources {
		size += int(unsafe.Sizeof(source)) + len(source.URL) + len(source.Content)
	}
	return size
}
