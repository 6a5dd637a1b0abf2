package scrub

import (
	"slices"
	"unicode/utf8"
	"unsafe"
)

// view is a text with its escapes decoded and its look-alike characters folded to
// ASCII. Rules read the view; what they find is replaced in the original.
type view struct {
	text string
	// offsets maps each byte of text, and its end, to the original. It is empty
	// when the two are the same.
	offsets []int32
	// depths says how many times each byte was escaped. An escaped delimiter does not end
	// a value that began with fewer escapes: \" does not close ", nor does %20 end a URL.
	depths []depth
	// glued reports that a dropped character may have joined two words.
	glued bool
	bytes []byte
}

// depth counts layers of percent-encoding in its high half, and of other escapes in its low.
type depth uint8

const (
	escapedOnce  depth = 1
	percentOnce  depth = 16
	maxEscapings       = 4
)

func (v *view) depth(i int) depth {
	if uint(i) < uint(len(v.depths)) {
		return v.depths[i]
	}
	return 0
}

func (v *view) percentDepth(i int) depth { return v.depth(i) / percentOnce }

// offset is the place in the original of the view's byte i.
func (v *view) offset(i int) int {
	if len(v.offsets) == 0 {
		return i
	}
	return int(v.offsets[i])
}

// load makes v the view of original, whose bytes are of the given classes.
func (v *view) load(original string, present class) {
	v.text, v.offsets, v.depths = original, v.offsets[:0], v.depths[:0]
	if present&(escape|foreign) == 0 {
		return
	}
	v.bytes = append(v.bytes[:0], original...)
	v.depths = append(v.depths, make([]depth, len(original))...)
	v.offsets = slices.Grow(v.offsets, len(original)+1)[:len(original)]
	for i := range v.offsets {
		v.offsets[i] = int32(i)
	}
	v.shorten(len(original))
	for layer, again := 0, present&escape != 0; again && layer < maxEscapings; layer++ {
		again = v.unescape()
	}
	v.fold()
	v.offsets = append(v.offsets, int32(len(original)))
}

// shorten cuts the view to the n bytes that a rewrite has left.
func (v *view) shorten(n int) {
	v.bytes, v.offsets, v.depths = v.bytes[:n], v.offsets[:n], v.depths[:n]
	// The string shares the buffer, so that a view costs no allocation. No part of
	// it outlives the scan: results are built from the original.
	v.text = unsafe.String(unsafe.SliceData(v.bytes), n)
}

// put writes b at index to, and maps it to the same place in the original as index from.
// Rewrites only ever
// shorten the text, so they work in place.
func (v *view) put(to, from int, b byte, d depth) {
	v.bytes[to], v.offsets[to], v.depths[to] = b, v.offsets[from], d
}

// putRune is put for a character, and returns the next free index.
func (v *view) putRune(to, from int, r rune, d depth) int {
	var encoded [utf8.UTFMax]byte
	for _, b := range encoded[:utf8.EncodeRune(encoded[:], r)] {
		v.put(to, from, b, d)
		to++
	}
	return to
}

// folded returns text with its escapes decoded and its look-alike characters folded.
func folded(text string) string {
	var v view
	v.load(text, classesOf(text))
	return v.text
}
