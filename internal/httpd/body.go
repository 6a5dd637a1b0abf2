package httpd

import (
	"errors"
	"io"
)

// chunked is the length of a body that declares none.
const chunked = -1

// body is a request's. It fails with errSlow or errCut, also where fasthttp's
// stream just ends short of its length.
type body struct {
	conn   *conn
	stream io.Reader
	left   int64
	whole  bool
}

func (b *body) Read(p []byte) (int, error) {
	if b.whole {
		return 0, io.EOF
	}
	n, err := b.stream.Read(p)
	b.left -= int64(n)
	b.whole = b.left <= 0 && errors.Is(err, io.EOF)
	switch {
	case err == nil || b.whole:
		return n, err
	case b.conn.timedOut:
		return n, errSlow
	default:
		return n, errCut
	}
}

func (*body) Close() error { return nil }
