package intake

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"context"
	"io"
	"net/http"
	"strings"
	"sync"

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
	open func(packed []byte) (io.Reader, error)
	// largeDecoder is set if even a small body can make the decoder take megabytes.
	largeDecoder bool
}

// encodings maps the names that a route takes to their decoders; nil is plain.
type encodings map[string]*encoding

var (
	gzipped = &encoding{open: openGzip}

	plainOrGzip = encodings{"": nil, "identity": nil, "gzip": gzipped, "x-gzip": gzipped}
	// anyEncoding adds those of Sentry's server SDKs.
	anyEncoding = encodings{
		"": nil, "identity": nil, "gzip": gzipped, "x-gzip": gzipped,
		"deflate": {open: func(packed []byte) (io.Reader, error) { return zlib.NewReader(bytes.NewReader(packed)) }},
		"br":      {open: openBrotli, largeDecoder: true},
	}
)

func (allowed encodings) of(header http.Header) (*encoding, error) {
	e, ok := allowed[strings.ToLower(header.Get(echo.HeaderContentEncoding))]
	if !ok {
		return nil, errEncoding
	}
	return e, nil
}

// unpack decompresses packed. If either form is large, it first reserves memory to decode in.
func (e *encoding) unpack(ctx context.Context, reserved *reservation, packed []byte, into *buffer) error {
	if len(packed) < smallBody && !e.largeDecoder {
		if err := e.read(packed, into, smallBody); err != nil || len(into.data) < smallBody {
			return err
		}
	}
	if err := reserved.reserveToDecode(ctx, MaxBody); err != nil {
		return err
	}
	// It starts again, so that no decoder is held during the wait.
	err := e.read(packed, into, MaxBody+1)
	if reserved.shrinkTo(cap(into.data)); len(into.data) > MaxBody {
		return errTooLarge
	}
	return err
}

func (e *encoding) read(packed []byte, into *buffer, limit int) error {
	into.data = into.data[:0]
	source, err := e.open(packed)
	if reader, ok := source.(*gzip.Reader); ok {
		defer gzipReaders.Put(reader)
	}
	if err != nil || into.fill(source, limit) != nil {
		return errCorrupt
	}
	return nil
}

// gzipReaders spares each body the 40 KB of a new decoder.
var gzipReaders = sync.Pool{New: func() any { return new(gzip.Reader) }}

func openGzip(packed []byte) (io.Reader, error) {
	reader := gzipReaders.Get().(*gzip.Reader)
	return reader, reader.Reset(bytes.NewReader(packed))
}

// openBrotli lowers the window in the stream's first byte (RFC 7932, 9.1) from
// as much as 16 MiB to 2 MiB, which changes nothing up to MaxBody. The decoder
// fills a whole window before it gives any output.
func openBrotli(packed []byte) (io.Reader, error) {
	const windowBits, window2MiB = 0b1111, 0b1001
	if len(packed) > 0 && packed[0]&1 == 1 && packed[0]&windowBits > window2MiB {
		packed[0] = packed[0]&^windowBits | window2MiB
	}
	return brotli.NewReader(bytes.NewReader(packed)), nil
}
