package format

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"iter"
	"math"
	"strconv"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// reader walks JSON once and takes only what is asked for. A value of the wrong
// type counts as absent, and one that is left unread is skipped. After a syntax
// error every read comes back empty.
type reader struct {
	data   []byte
	input  bytes.Buffer
	tokens jsontext.Decoder
	// err is the first syntax error.
	err error
	// unquoted is reused by text.
	unquoted []byte
}

var byteOrderMark = []byte("\uFEFF")

var readers = sync.Pool{New: func() any { return new(reader) }}

var errSeveralValues = errors.New("more than one JSON value")

// parse lets read take from data, and fails unless data is one JSON value.
func parse(data []byte, read func(*reader)) error {
	r := readers.Get().(*reader)
	defer readers.Put(r)
	defer r.reset(nil)
	r.reset(data)
	read(r)
	if r.skipUnread(0); r.err != nil {
		return r.err
	}
	if _, err := r.tokens.ReadToken(); !errors.Is(err, io.EOF) {
		return errSeveralValues
	}
	return nil
}

// walk is parse for a caller who needs to know only whether data is valid.
func walk(data []byte, read func(*reader)) bool { return parse(data, read) == nil }

// walkObject is walk for data that must be an object.
func walkObject(data []byte, read func(*reader)) bool {
	var isObject bool
	return walk(data, func(r *reader) {
		isObject = r.kind() == '{'
		read(r)
	}) && isObject
}

func (r *reader) reset(data []byte) {
	const mostKept = 32 << 10
	if cap(r.unquoted) > mostKept {
		r.unquoted = nil
	}
	r.data, r.input, r.err = data, *bytes.NewBuffer(data), nil
	r.tokens.Reset(&r.input, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

// kind returns the kind of the next value, or 0 once the input has proved broken.
func (r *reader) kind() jsontext.Kind {
	if r.err != nil {
		return 0
	}
	return r.tokens.PeekKind()
}

// raw returns the next value, as a slice of the input.
func (r *reader) raw() []byte {
	value, err := r.tokens.ReadValue()
	if err != nil {
		r.err = cmp.Or(r.err, err)
		return nil
	}
	end := int(r.tokens.InputOffset())
	return r.data[end-len(value) : end]
}

// skipUnread skips the next value if nothing was read since offset.
func (r *reader) skipUnread(offset int64) {
	if r.err == nil && r.tokens.InputOffset() == offset {
		r.raw()
	}
}

// enter steps into an object or an array, if the next value opens with open.
func (r *reader) enter(open jsontext.Kind) bool {
	if r.kind() != open {
		return false
	}
	_, err := r.tokens.ReadToken()
	r.err = err
	return r.err == nil
}

// more reports whether something comes before end, and else steps over it.
func (r *reader) more(end jsontext.Kind) bool {
	return !r.enter(end) && r.err == nil
}

// members yields each name of an object, with the reader at its value. The loop
// must run to its end.
func (r *reader) members() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for ok := r.enter('{'); ok && r.more('}'); {
			name := unquote(r.raw())
			offset := r.tokens.InputOffset()
			ok = yield(name)
			r.skipUnread(offset)
		}
	}
}

// elements yields each index of an array, with the reader at its value. The loop
// must run to its end.
func (r *reader) elements() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, ok := 0, r.enter('['); ok && r.more(']'); i++ {
			offset := r.tokens.InputOffset()
			ok = yield(i)
			r.skipUnread(offset)
		}
	}
}

// bytes returns a string or a number as text, which may be a slice of the input.
func (r *reader) bytes() []byte {
	switch r.kind() {
	case '"':
		return unquote(r.raw())
	case '0':
		return r.raw()
	default:
		return nil
	}
}

// text returns a string or a number as text.
func (r *reader) text() string {
	if r.kind() != '"' {
		return string(r.bytes())
	}
	quoted := r.raw()
	if isVerbatim(quoted) && utf8.Valid(quoted) {
		return string(quoted[1 : len(quoted)-1])
	}
	// The only possible error is for broken Unicode, which becomes U+FFFD.
	r.unquoted, _ = jsontext.AppendUnquote(r.unquoted[:0], quoted)
	return string(r.unquoted)
}

// stringOnly returns a string, and "" for a number too.
func (r *reader) stringOnly() string {
	if r.kind() != '"' {
		return ""
	}
	return r.text()
}

// scalar returns a string, a number or a boolean as text.
func (r *reader) scalar() string {
	if kind := r.kind(); kind == 't' || kind == 'f' {
		return string(r.raw())
	}
	return r.text()
}

// number returns a number, quoted or not, and whether there was one.
func (r *reader) number() (float64, bool) {
	n, err := strconv.ParseFloat(string(r.bytes()), 64)
	return n, err == nil
}

// integer returns a whole number, quoted or not, or else 0.
func (r *reader) integer() int64 {
	n, _ := r.number()
	return wholeNumber(n)
}

// wholeNumber returns n, or 0 if it is not an exact integer.
func wholeNumber(n float64) int64 {
	if n != math.Trunc(n) || math.Abs(n) > 1<<53 {
		return 0
	}
	return int64(n)
}

func (r *reader) isTrue() bool { return r.kind() == 't' }

// isVerbatim reports whether a JSON string has no escapes.
func isVerbatim(quoted []byte) bool { return len(quoted) >= 2 && bytes.IndexByte(quoted, '\\') < 0 }

func unquote(quoted []byte) []byte {
	if isVerbatim(quoted) {
		return quoted[1 : len(quoted)-1]
	}
	// The only fault left is broken Unicode, which becomes U+FFFD.
	text, _ := jsontext.AppendUnquote(nil, quoted)
	return text
}
