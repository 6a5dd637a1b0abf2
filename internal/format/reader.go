package format

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// reader walks JSON once and takes only what is asked for. A value of the wrong
// type counts as absent, and one that is left unread is skipped. After a syntax
// error every read comes back empty.
type reader struct {
	data   []byte
	input  bytes.Buffer
	tokens jsontext.Decoder
	broken bool
}

var byteOrderMark = []byte("\uFEFF")

var readers = sync.Pool{New: func() any { return new(reader) }}

// walk lets read take from data, and reports whether data is one JSON value.
func walk(data []byte, read func(*reader)) bool {
	r := readers.Get().(*reader)
	r.reset(data)
	read(r)
	r.skipUnread(0)
	_, err := r.tokens.ReadToken()
	valid := !r.broken && errors.Is(err, io.EOF)
	r.reset(nil)
	readers.Put(r)
	return valid
}

// walkObject is walk for data that must be an object.
func walkObject(data []byte, read func(*reader)) bool {
	var isObject bool
	return walk(data, func(r *reader) {
		isObject = r.kind() == '{'
		read(r)
	}) && isObject
}

func (r *reader) reset(data []byte) {
	r.data, r.input, r.broken = data, *bytes.NewBuffer(data), false
	r.tokens.Reset(&r.input, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

// kind returns the kind of the next value, or 0 once the input has proved broken.
func (r *reader) kind() jsontext.Kind {
	if r.broken {
		return 0
	}
	return r.tokens.PeekKind()
}

// raw returns the next value, as a slice of the input.
func (r *reader) raw() []byte {
	value, err := r.tokens.ReadValue()
	if err != nil {
		r.broken = true
		return nil
	}
	end := int(r.tokens.InputOffset())
	return r.data[end-len(value) : end]
}

// skipUnread skips the next value if nothing was read since offset.
func (r *reader) skipUnread(offset int64) {
	if !r.broken && r.tokens.InputOffset() == offset {
		r.raw()
	}
}

// enter steps into an object or an array, if the next value opens with open.
func (r *reader) enter(open jsontext.Kind) bool {
	if r.kind() != open {
		return false
	}
	_, err := r.tokens.ReadToken()
	r.broken = err != nil
	return !r.broken
}

// more reports whether something comes before end, and else steps over it.
func (r *reader) more(end jsontext.Kind) bool {
	return !r.enter(end) && !r.broken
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

func (r *reader) text() string { return string(r.bytes()) }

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

func (r *reader) isTrue() bool { return r.kind() == 't' }

func unquote(quoted []byte) []byte {
	if len(quoted) >= 2 && bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	// The only fault left is broken Unicode, which becomes U+FFFD.
	text, _ := jsontext.AppendUnquote(nil, quoted)
	return text
}
