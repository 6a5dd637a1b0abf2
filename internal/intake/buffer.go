package intake

import (
	"errors"
	"io"
	"sync"
)

// buffer holds a body. Small ones are pooled.
type buffer struct{ data []byte }

var buffers = sync.Pool{New: func() any { return &buffer{make([]byte, 0, 4<<10)} }}

func newBuffer() *buffer { return buffers.Get().(*buffer) }

func (b *buffer) free() {
	if cap(b.data) <= smallBody {
		b.data = b.data[:0]
		buffers.Put(b)
	}
}

// fill reads from source until it ends or b has limit bytes. Unlike a
// bytes.Buffer, b does not grow past that.
func (b *buffer) fill(source io.Reader, limit int) error {
	for len(b.data) < limit {
		if have := len(b.data); have == cap(b.data) {
			b.data = append(make([]byte, 0, min(8*have, limit)), b.data...)
		}
		n, err := source.Read(b.data[len(b.data):min(cap(b.data), limit)])
		if b.data = b.data[:len(b.data)+n]; errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return nil
}
