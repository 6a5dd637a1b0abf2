package sourcemap

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"sort"
	"unsafe"
)

type position struct{ line, column int32 }

func (p position) compare(q position) int {
	return cmp.Or(cmp.Compare(p.line, q.line), cmp.Compare(p.column, q.column))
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

// noSource is the source of a segment whose generated code has no original.
const noSource = -1

// A segment maps the generated code from its position up to the next segment.
type segment struct {
	generated, original position
	source              int32
}

// segmentsPerBlock is the most segments that one look-up decodes.
const segmentsPerBlock = 64

// packedSegments holds segments, in the order of their generated position, in a
// quarter of the memory that a slice of them takes.
type packedSegments []segmentBlock

// A segmentBlock holds its first segment whole, and each later one as five varints:
// its differences from the segment before.
type segmentBlock struct {
	first       segment
	differences []byte
}

func (s *segment) fields() [5]*int32 {
	return [...]*int32{&s.generated.line, &s.generated.column, &s.source, &s.original.line, &s.original.column}
}

func pack(sorted []segment) packedSegments {
	packed := make(packedSegments, 0, len(sorted)/segmentsPerBlock+1)
	var differences []byte
	for block := range slices.Chunk(sorted, segmentsPerBlock) {
		differences = differences[:0]
		for i := 1; i < len(block); i++ {
			before := block[i-1].fields()
			for n, field := range block[i].fields() {
				differences = binary.AppendVarint(differences, int64(*field-*before[n]))
			}
		}
		packed = append(packed, segmentBlock{block[0], bytes.Clone(differences)})
	}
	return packed
}

// lastUpTo returns the last segment that starts at or before a generated position.
func (p packedSegments) lastUpTo(at position) (segment, bool) {
	after := sort.Search(len(p), func(i int) bool { return p[i].first.generated.compare(at) > 0 })
	if after == 0 {
		return segment{}, false
	}
	last, rest := p[after-1].first, p[after-1].differences
	for len(rest) > 0 {
		next := last
		for _, field := range next.fields() {
			difference, length := binary.Varint(rest)
			*field += int32(difference)
			rest = rest[length:]
		}
		if next.generated.compare(at) > 0 {
			break
		}
		last = next
	}
	return last, true
}

func (p packedSegments) size() int {
	size := cap(p) * int(unsafe.Sizeof(segmentBlock{}))
	for _, block := range p {
		size += cap(block.differences)
	}
	return size
}
