package sourcemap

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// maxSourceRoot keeps a long root before many sources from multiplying a map's size.
const maxSourceRoot = 1024

// document is the JSON of a plain map, or of an index map, which has Sections.
type document struct {
	Version        float64   `json:"version"`
	File           string    `json:"file"`
	SourceRoot     string    `json:"sourceRoot"`
	Sources        []string  `json:"sources"`
	SourcesContent []string  `json:"sourcesContent"`
	Names          []string  `json:"names"`
	Mappings       *string   `json:"mappings"`
	IgnoreList     []int     `json:"ignoreList"`
	OldIgnoreList  []int     `json:"x_google_ignoreList"`
	Sections       []section `json:"sections"`
}

type section struct {
	Offset struct {
		Line   *int32 `json:"line"`
		Column *int32 `json:"column"`
	} `json:"offset"`
	Map *document `json:"map"`
}

// parser builds a Map, and counts its segments.
type parser struct {
	*Map
	sound, flawed int
	firstFlaw     error
}

// Parse reads a source map. Its error says what is wrong, and quotes no source text.
// It bears with flawed segments while they are fewer than half.
func Parse(data []byte) (*Map, error) {
	doc, err := decode(data)
	if err != nil {
		return nil, err
	}
	m := parser{Map: &Map{segments: make([]segment, 0, doc.maxSegments())}}
	if err := m.add(doc, position{}); err != nil {
		return nil, err
	}
	if m.flawed > 0 && m.flawed >= m.sound {
		return nil, m.firstFlaw
	}
	return m.Map, nil
}

func decode(data []byte) (*document, error) {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if bytes.HasPrefix(data, []byte(")]}'")) { // a server's guard against script inclusion
		_, data, _ = bytes.Cut(data, []byte("\n"))
	}
	var doc document
	err := json.Unmarshal(data, &doc, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok && wrong.JSONPointer != "" {
		return nil, fmt.Errorf("%.200s has the wrong type", wrong.JSONPointer[1:])
	}
	if broken, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return nil, fmt.Errorf("its JSON is broken or cut short at byte %d", broken.ByteOffset)
	}
	if err != nil {
		return nil, errors.New("it is not a JSON object")
	}
	return &doc, nil
}

// maxSegments is an upper bound: a segment that is kept ends in a separator or ends the mappings.
func (doc *document) maxSegments() int {
	n := len(doc.Sections)
	if doc.Mappings != nil {
		n += min(strings.Count(*doc.Mappings, ",")+strings.Count(*doc.Mappings, ";"), len(*doc.Mappings)/3) + 1
	}
	for _, s := range doc.Sections {
		if s.Map != nil {
			n += s.Map.maxSegments()
		}
	}
	return n
}

// add appends a map whose generated code starts at origin.
func (m *parser) add(doc *document, origin position) error {
	switch {
	case doc.Version != 3:
		return errors.New("its version is not 3")
	case doc.Sections != nil && doc.Mappings != nil:
		return errors.New("it has both sections and mappings")
	case doc.Sections != nil:
		return m.addSections(doc.Sections, origin)
	case doc.Mappings == nil:
		return errors.New("it has no mappings")
	case doc.Sources == nil:
		return errors.New("it has no sources")
	case len(doc.SourceRoot) > maxSourceRoot || len(doc.SourceRoot)*len(doc.Sources) > MaxSize:
		return errors.New("its sourceRoot is too long")
	}
	if err := m.addMappings(doc, origin); err != nil {
		return err
	}
	return m.addSources(doc)
}

func (m *parser) addSources(doc *document) error {
	first := len(m.sources)
	m.sources = slices.Grow(m.sources, len(doc.Sources))
	for i, url := range doc.Sources {
		source := Source{URL: url}
		if doc.SourceRoot != "" && url != "" && !strings.Contains(url, "://") {
			source.URL = strings.TrimSuffix(doc.SourceRoot, "/") + "/" + url
		}
		if i < len(doc.SourcesContent) {
			source.Content = doc.SourcesContent[i]
		}
		m.sources = append(m.sources, source)
	}
	ignored := doc.IgnoreList
	if ignored == nil {
		ignored = doc.OldIgnoreList
	}
	for _, i := range ignored {
		if i < 0 || i >= len(doc.Sources) {
			return fmt.Errorf("its ignoreList names source %d, of %d", i, len(doc.Sources))
		}
		m.sources[first+i].Ignored = true
	}
	return nil
}

func (m *parser) addSections(sections []section, origin position) error {
	previous := position{line: -1}
	for i, s := range sections {
		line, column := s.Offset.Line, s.Offset.Column
		if s.Map == nil || line == nil || column == nil {
			return fmt.Errorf("section %d lacks its map, or its offset's line or column", i)
		}
		start, ok := origin.plus(int64(*line), int64(*column))
		if !ok {
			return fmt.Errorf("the offset of section %d is out of range", i)
		}
		if n := len(m.segments); start == previous || n > 0 && start.compare(m.segments[n-1].generated) < 0 {
			return fmt.Errorf("section %d overlaps the one before", i)
		}
		// This ends the last segment of the section before.
		m.segments = append(m.segments, segment{generated: start, source: none})
		if err := m.add(s.Map, start); err != nil {
			return fmt.Errorf("in section %d, %w", i, err)
		}
		previous = start
	}
	return nil
}

// plus returns the position that lies line and column past p, if there is one.
func (p position) plus(line, column int64) (position, bool) {
	ok := line >= 0 && column >= 0
	if line == 0 {
		column += int64(p.column)
	}
	line += int64(p.line)
	return position{int32(line), int32(column)}, ok && max(line, column) <= math.MaxInt32
}
