package sourcemap

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

const (
	// maxSegments take 128 MiB while their map is being parsed.
	maxSegments = 128 << 20 / 20
	// maxSourceRoot keeps a long root before many sources from multiplying a map's size.
	maxSourceRoot = 1024
)

// errTooDense is for a map that is within MaxSize, and would still take too much memory.
var errTooDense = errors.New("it has over 6.7 million mappings, or over 500,000 entries in its lists of sources and sections")

// parser collects the parts of a Map.
type parser struct {
	sources []Source
	// segments are in the order of their generated position.
	segments []segment
	// sound and flawed count the segments that make sense, and those that do not.
	sound, flawed int
	firstFlaw     error
	// rootBytes is what putting sourceRoot before each source has added.
	rootBytes int
}

// Parse reads a source map. Its error says what is wrong, and quotes no source text.
// It tolerates flawed segments while they are fewer than half.
func Parse(data []byte) (*Map, error) {
	doc, err := decode(data)
	if err != nil {
		return nil, err
	}
	segments := doc.countSegments()
	if segments > maxSegments {
		return nil, errTooDense
	}
	p := parser{segments: make([]segment, 0, segments)}
	if err := p.add(doc, position{}); err != nil {
		return nil, err
	}
	if p.flawed > 0 && p.flawed >= p.sound {
		return nil, p.firstFlaw
	}
	debugID := cmp.Or(normalDebugID(doc.DebugID), normalDebugID(doc.OldDebugID))
	return &Map{script: doc.File, debugID: debugID, sources: p.sources, segments: pack(p.segments)}, nil
}

// add appends a map whose generated code starts at origin.
func (p *parser) add(doc *document, origin position) error {
	p.rootBytes += len(doc.SourceRoot) * len(doc.Sources)
	switch {
	case doc.Version != 3:
		return errors.New("its version is not 3")
	case doc.Sections != nil && doc.Mappings != nil:
		return errors.New("it has both sections and mappings")
	case doc.Sections != nil:
		return p.addSections(doc.Sections, origin)
	case doc.Mappings == nil:
		return errors.New("it has no mappings")
	case doc.Sources == nil:
		return errors.New("it has no sources")
	case len(doc.SourceRoot) > maxSourceRoot || p.rootBytes > MaxSize:
		return errors.New("its sourceRoot is too long")
	}
	if err := p.addMappings(doc, origin); err != nil {
		return err
	}
	return p.addSources(doc)
}

func (p *parser) addSources(doc *document) error {
	first := len(p.sources)
	p.sources = slices.Grow(p.sources, len(doc.Sources))
	for i, url := range doc.Sources {
		source := Source{URL: url}
		if doc.SourceRoot != "" && url != "" && !strings.Contains(url, "://") {
			source.URL = strings.TrimSuffix(doc.SourceRoot, "/") + "/" + url
		}
		if i < len(doc.SourcesContent) {
			source.text = doc.SourcesContent[i]
		}
		p.sources = append(p.sources, source)
	}
	ignored := doc.IgnoreList
	if ignored == nil {
		ignored = doc.OldIgnoreList
	}
	for _, i := range ignored {
		if i < 0 || i >= len(doc.Sources) {
			return fmt.Errorf("its ignoreList names source %d, of %d", i, len(doc.Sources))
		}
		p.sources[first+i].Ignored = true
	}
	return nil
}

// addSections appends the sections of an index map. Turbopack writes sections whose last
// segments reach into the next. As in a browser, a section ends where the next one starts.
func (p *parser) addSections(sections []section, origin position) error {
	previous := origin
	for i, s := range sections {
		line, column := s.Offset.Line, s.Offset.Column
		if s.Map == nil || line == nil || column == nil {
			return fmt.Errorf("section %d lacks its map, or its offset's line or column", i)
		}
		start, ok := origin.plus(int64(*line), int64(*column))
		switch {
		case !ok:
			return fmt.Errorf("the offset of section %d is out of range", i)
		case start.compare(previous) < 0:
			return fmt.Errorf("section %d starts before the one that it follows", i)
		case i > 0 && start == previous && len(s.Map.Sources) > 0 && len(sections[i-1].Map.Sources) > 0:
			return fmt.Errorf("sections %d and %d map the same code", i-1, i)
		}
		before, _ := slices.BinarySearchFunc(p.segments, start, func(s segment, at position) int { return s.generated.compare(at) })
		p.segments = append(p.segments[:before], segment{generated: start, source: noSource})
		if err := p.add(s.Map, start); err != nil {
			return fmt.Errorf("in section %d, %w", i, err)
		}
		previous = start
	}
	return nil
}
