package block

import "encoding/binary"

func appendNumbers(data []byte, numbers ...int) []byte {
	for _, n := range numbers {
		data = binary.AppendUvarint(data, uint64(n))
	}
	return data
}

func appendTexts(data []byte, texts ...string) []byte {
	for _, text := range texts {
		data = append(appendNumbers(data, len(text)), text...)
	}
	return data
}

// A reader reads packed data from its start. It panics if the data ends too soon.
type reader struct {
	data []byte
	at   int
}

func (r *reader) more() bool { return r.at < len(r.data) }

func (r *reader) byte() byte {
	r.at++
	return r.data[r.at-1]
}

// number is binary.Uvarint in a form that the compiler inlines into a scan's loop.
func (r *reader) number() (n uint64) {
	for shift := uint(0); ; shift += 7 {
		b := r.byte()
		if n |= uint64(b&0x7f) << shift; b < 0x80 {
			return n
		}
	}
}

func (r *reader) signedNumber() int64 {
	n := r.number()
	return int64(n>>1) ^ -int64(n&1)
}

// count reads the length of a list, which cannot be more than that of the data.
func (r *reader) count() int { return int(min(r.number(), uint64(len(r.data)))) }

func (r *reader) text() []byte {
	size := r.count()
	r.at += size
	return r.data[r.at-size : r.at : len(r.data)]
}
