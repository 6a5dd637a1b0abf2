package intake

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"context"
	"io"
	"net/http"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/internal/problem"
)

var (
	errEncoding = problem.New(problem.UnsupportedEncoding, "The Content-Encoding is not supported.",
		"Send the body plain or with gzip.")
	errCorrupt = problem.New(problem.Validation, "The body cannot be unpacked as its Content-Encoding says.",
		"Pack it that way, or leave the header out.")
)

// encoding is a Content-Encoding that can be unpacked.
type encoding struct {
	open func(io.Reader) (io.Reader, error)
	// hungry is set if even a small body can make the decoder take megabytes.
	hungry bool
}

// encodings maps the names that a route takes to their decoders; nil is plain.
type encodings map[string]*encoding

var (
	gzipped = &encoding{open: func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) }}

	plainOrGzip = encodings{"": nil, "identity": nil, "gzip": gzipped, "x-gzip": gzipped}
	// anyEncoding adds those of Sentry's server SDKs.
	anyEncoding = encodings{
		"": nil, "identity": nil, "gzip": gzipped, "x-gzip": gzipped,
		"deflate": {open: func(r io.Reader) (io.Reader, error) { return zlib.NewReader(r) }},
		"br":      {open: func(r io.Reader) (io.Reader, error) { return brotli.NewReader(r), nil }, hungry: true},
	}
)

func (taken encodings) of(header http.Header) (*encoding, error) {
	e, ok := taken[strings.ToLower(header.Get(echo.HeaderContentEncoding))]
	if !ok {
		return nil, errEncoding
	}
	return e, nil
}

func (b *body) unpack(ctx context.Context, e *encoding, packed []byte) ([]byte, error) {
	if e.hungry {
		if err := b.takeSlot(ctx); err != nil {
			return nil, err
		}
	}
	source, err := e.open(bytes.NewReader(packed))
	if err != nil {
		return nil, errCorrupt
	}
	return b.read(ctx, 1, source, errCorrupt)
}
