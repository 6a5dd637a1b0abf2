package sourcemap

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// The fields of a segment, in the order in which they are written.
const (
	generatedColumn = iota
	sourceIndex
	originalLine
	originalColumn
	nameIndex
	fieldCount
)

// addMappings decodes doc's mappings. It runs before doc's sources are added.
//
// Bundlers do write segments that make no sense, mostly for a library that was
// minified already. Such a segment maps to nothing, and the rest of the map is kept.
func (p *parser) addMappings(doc *document, origin position) error {
	var fields [fieldCount]int64
	limits := [fieldCount]int64{1 << 31, int64(len(doc.Sources)), 1 << 31, 1 << 31, int64(len(doc.Names))}
	first, line := len(p.segments), int64(-1)
	for group := range strings.SplitSeq(*doc.Mappings, ";") {
		if line++; group == "" {
			continue
		}
		fields[generatedColumn] = 0
		for text := range strings.SplitSeq(group, ",") {
			n, err := readSegment(text, &fields)
			if err != nil {
				return inLine(line, err)
			}
			s := segment{source: noSource}
			var placed bool
			s.generated, placed = origin.plus(line, fields[generatedColumn])
			flaw := flawOf(n, &fields, &limits)
			if !placed {
				flaw = fieldErrors[generatedColumn]
			}
			if flaw == nil {
				p.sound++
			} else if p.flawed++; p.flawed == 1 {
				p.firstFlaw = inLine(line, flaw)
			}
			// Names are never read, so a wrong one costs no position.
			if n > sourceIndex && (flaw == nil || errors.Is(flaw, fieldErrors[nameIndex])) {
				s.source = int32(len(p.sources)) + int32(fields[sourceIndex])
				s.original = position{int32(fields[originalLine]), int32(fields[originalColumn])}
			}
			if placed && n > 0 {
				p.segments = append(p.segments, s)
			}
		}
	}
	inOrder := func(a, b segment) int { return a.generated.compare(b.generated) }
	if added := p.segments[first:]; !slices.IsSortedFunc(added, inOrder) {
		slices.SortStableFunc(added, inOrder)
	}
	return nil
}

var (
	errCharacter  = errors.New("a character that is not base64")
	errNumber     = errors.New("a number that is cut short or over 36 bits")
	errFieldCount = errors.New("a segment without 1, 4 or 5 fields")
	fieldErrors   = [fieldCount]error{
		errors.New("a generated column out of range"),
		errors.New("a source that is not in sources"),
		errors.New("an original line out of range"),
		errors.New("an original column out of range"),
		errors.New("a name that is not in names"),
	}
)

func inLine(line int64, err error) error {
	return fmt.Errorf("the mappings of generated line %d have %w", line+1, err)
}

// flawOf says what is wrong with a segment of n fields, if anything.
func flawOf(n int, fields, limits *[fieldCount]int64) error {
	if n != 1 && n != 4 && n != 5 {
		return errFieldCount
	}
	for i := range n {
		if fields[i] < 0 || fields[i] >= limits[i] {
			return fieldErrors[i]
		}
	}
	return nil
}

// readSegment adds a segment's base64 VLQ numbers to fields, and returns how many it
// has. After an error no later position can be known, as each builds on the last.
func readSegment(text string, fields *[fieldCount]int64) (n int, err error) {
	const more, bits = 32, 31
	// The numbers of a map of MaxSize add up within an int64.
	const numberBits = 36
	var number int64
	var shift uint
	for i := range len(text) {
		digit := int64(base64Digits[text[i]])
		if digit < 0 {
			return 0, errCharacter
		}
		if number |= (digit & bits) << min(shift, numberBits); number >= 1<<numberBits {
			return 0, errNumber
		}
		if shift += 5; digit&more != 0 {
			continue
		}
		if n < fieldCount {
			sign := 1 - number&1*2
			fields[n] += sign * (number >> 1)
		}
		n, number, shift = n+1, 0, 0
	}
	if shift != 0 {
		return 0, errNumber
	}
	return n, nil
}

var base64Digits = func() (digits [256]int8) {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	for c := range digits {
		digits[c] = int8(strings.IndexByte(alphabet, byte(c)))
	}
	return digits
}()
