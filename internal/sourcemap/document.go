package sourcemap

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// maxEntries bounds the lists of a map together, since an entry of three bytes of
// JSON takes many times that in memory.
const maxEntries = 500_000

// document is the JSON of a plain map, or of an index map, which has Sections.
type document struct {
	Version        float64      `json:"version"`
	File           string       `json:"file"`
	DebugID        string       `json:"debugId"`
	OldDebugID     string       `json:"debug_id"`
	SourceRoot     string       `json:"sourceRoot"`
	Sources        []string     `json:"sources"`
	SourcesContent []sourceText `json:"sourcesContent"`
	Names          []unusedName `json:"names"`
	Mappings       *string      `json:"mappings"`
	IgnoreList     []int        `json:"ignoreList"`
	OldIgnoreList  []int        `json:"x_google_ignoreList"`
	Sections       []section    `json:"sections"`
}

type section struct {
	Offset struct {
		Line   *int32 `json:"line"`
		Column *int32 `json:"column"`
	} `json:"offset"`
	Map *document `json:"map"`
}

// An unusedName is counted, and takes no memory.
type unusedName struct{}

// UnmarshalText accepts any string.
func (*unusedName) UnmarshalText([]byte) error { return nil }

// UnmarshalText compresses each source as it is decoded, so that they are never all in memory twice.
func (t *sourceText) UnmarshalText(content []byte) error {
	*t = newSourceText(content)
	return nil
}

func decode(data []byte) (*document, error) {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if bytes.HasPrefix(data, []byte(")]}'")) { // a server's guard against script inclusion
		_, data, _ = bytes.Cut(data, []byte("\n"))
	}
	var doc document
	var entries int
	err := json.Unmarshal(data, &doc, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true),
		json.WithUnmarshalers(json.JoinUnmarshalers(
			counted[string](&entries), counted[sourceText](&entries), counted[int](&entries), counted[section](&entries))))
	if errors.Is(err, errTooDense) {
		return nil, errTooDense
	}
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

// counted counts each value of a type against maxEntries, and then has it decoded as usual.
func counted[T any](entries *int) *json.Unmarshalers {
	return json.UnmarshalFromFunc(func(*jsontext.Decoder, *T) error {
		if *entries++; *entries > maxEntries {
			return errTooDense
		}
		return errors.ErrUnsupported
	})
}

// countSegments returns an upper bound: each segment ends in a separator, or ends the mappings.
func (doc *document) countSegments() int {
	n := len(doc.Sections)
	if doc.Mappings != nil {
		n += min(strings.Count(*doc.Mappings, ",")+strings.Count(*doc.Mappings, ";"), len(*doc.Mappings)/3) + 1
	}
	for _, s := range doc.Sections {
		if s.Map != nil {
			n += s.Map.countSegments()
		}
	}
	return n
}
