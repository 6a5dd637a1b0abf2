// Package sourcemap reads source maps (ECMA-426), stores and uploads them, and
// applies them to stack frames. It never fetches a map from a URL.
package sourcemap

import "unsafe"

// Map is a parsed source map. It is packed to about half the size of its JSON, so
// that the maps of many live releases fit in the cache. It is safe for concurrent use.
type Map struct {
	// script and debugID are what the map says of the script that it describes, if anything.
	script, debugID string
	sources         []Source
	segments        packedSegments
}

// Source is one original file.
type Source struct {
	// URL includes the map's sourceRoot.
	URL string
	// Ignored is set for the files of the map's ignoreList.
	Ignored bool
	// text is empty if the map has no sourcesContent for this file.
	text sourceText
}

// Mapping is the original of a generated position. Lines and columns count from 0.
type Mapping struct {
	Source       *Source
	Line, Column int
}

// Lookup returns the original of a generated position, counted from 0.
func (m *Map) Lookup(line, column int) (Mapping, bool) {
	at, ok := position{}.plus(int64(line), int64(column))
	if !ok {
		return Mapping{}, false
	}
	s, ok := m.segments.lastUpTo(at)
	if !ok || s.generated.line != at.line || s.source == noSource {
		return Mapping{}, false
	}
	return Mapping{Source: &m.sources[s.source], Line: int(s.original.line), Column: int(s.original.column)}, true
}

// size is about how many bytes of memory the map holds.
func (m *Map) size() int {
	size := int(unsafe.Sizeof(*m)) + len(m.script) + m.segments.size()
	for _, source := range m.sources {
		size += int(unsafe.Sizeof(source)) + len(source.URL) + source.text.size()
	}
	return size
}
