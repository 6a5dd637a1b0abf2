package sourcemap

import (
	"errors"
	"fmt"
	"math"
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
func (m *Map) addMappings(doc *document, origin position) error {
	var fields [fieldCount]int64
	limits := [fieldCount]int64{1 << 31, int64(len(doc.Sources)), 1 << 31, 1 << 31, int64(len(doc.Names))}
	first, line := len(m.segments), int64(-1)
	for group := range strings.SplitSeq(*doc.Mappings, ";") {
		if line++; group == "" {
			continue
		}
		fields[generatedColumn] = 0
		for text := range strings.SplitSeq(group, ",") {
			n, err := readSegment(text, &fields, &limits)
			generated, inRange := origin.plus(line, fields[generatedColumn])
			if err == nil && !inRange {
				err = fieldErrors[generatedColumn]
			}
			if err != nil {
				return fmt.Errorf("the mappings of generated line %d have %w", line+1, err)
			}
			s := segment{generated: generated, source: none}
			if n > sourceIndex {
				s.source = int32(len(m.sources)) + int32(fields[sourceIndex])
				s.original = position{int32(fields[originalLine]), int32(fields[originalColumn])}
			}
			m.segments = append(m.segments, s)
		}
	}
	inOrder := func(a, b segment) int { return a.generated.compare(b.generated) }
	if added := m.segments[first:]; !slices.IsSortedFunc(added, inOrder) {
		slices.SortStableFunc(added, inOrder)
	}
	return nil
}

var (
	errCharacter  = errors.New("a character that is not base64")
	errNumber     = errors.New("a number that is cut short or over 32 bits")
	errFieldCount = errors.New("a segment without 1, 4 or 5 fields")
	fieldErrors   = [fieldCount]error{
		errors.New("a generated column out of range"),
		errors.New("a source that is not in sources"),
		errors.New("an original line out of range"),
		errors.New("an original column out of range"),
		errors.New("a name that is not in names"),
	}
)

// readSegment adds a segment's base64 VLQ numbers to fields, and returns how many it has.
func readSegment(text string, fields, limits *[fieldCount]int64) (n int, err error) {
	const more, bits = 32, 31
	var number int64
	var shift uint
	for i := range len(text) {
		digit := int64(base64Digits[text[i]])
		if digit < 0 {
			return 0, errCharacter
		}
		if number |= (digit & bits) << min(shift, 32); number > math.MaxUint32 {
			return 0, errNumber
		}
		if shift += 5; digit&more != 0 {
			continue
		}
		if n == fieldCount {
			return 0, errFieldCount
		}
		sign := 1 - number&1*2
		if fields[n] += sign * (number >> 1); fields[n] < 0 || fields[n] >= limits[n] {
			return 0, fieldErrors[n]
		}
		n, number, shift = n+1, 0, 0
	}
	switch {
	case shift != 0:
		return 0, errNumber
	case n != 1 && n < 4:
		return 0, errFieldCount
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
