package block

import (
	"bytes"
	"encoding/binary"
	"unicode"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
)

// Content is what a block keeps of a report so that a search can find it, and so that
// its group can be broken down by tags. It is packed, but never unpacked into a Fact.
type Content struct {
	ErrorText
	// These are the keys of the user's id and of the request's id.
	User, Request Key
	Tags          []Tag
}

// ErrorText is the part of a report in which a search looks for words, beside the route.
type ErrorText struct{ Message, Name, Code string }

// A Key is a hash of a text that is looked for whole, in any letter case. The empty text has the key 0.
type Key uint64

// KeyOf returns the key of a text.
func KeyOf(text []byte) Key {
	if len(text) == 0 {
		return 0
	}
	var buffer [256]byte
	return Key(xxhash.Sum64(AppendFolded(buffer[:0], text)))
}

// AppendFolded appends text in a form that is the same for all its letter cases.
func AppendFolded(folded, text []byte) []byte {
	for len(text) > 0 {
		if c := text[0]; c < utf8.RuneSelf {
			if 'a' <= c && c <= 'z' {
				c -= 'a' - 'A'
			}
			folded, text = append(folded, c), text[1:]
			continue
		}
		r, size := utf8.DecodeRune(text)
		least := r
		for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
			least = min(least, other)
		}
		folded, text = utf8.AppendRune(folded, least), text[size:]
	}
	return folded
}

const keyBytes = 8

// packContent fills in the columns that Content is stored in, and adds it to the Bloom filter.
func (b *Block) packContent(facts []Fact, filter *BloomFilter) {
	errorTexts, routes, tags := newDictionary[ErrorText](), newDictionary[string](), newDictionary[Tag]()
	var textIndexes, tagIndexes []byte
	b.IDs = make([]byte, 0, 2*keyBytes*len(facts))
	for i := range facts {
		c := facts[i].Content
		textIndexes = append(textIndexes, byte(errorTexts.index(c.ErrorText)), byte(routes.index(facts[i].Route)))
		for _, key := range [...]Key{c.User, c.Request} {
			b.IDs = binary.BigEndian.AppendUint64(b.IDs, uint64(key))
			filter.addKey(key)
		}
		tagIndexes = appendNumbers(tagIndexes, len(c.Tags))
		for _, tag := range c.Tags {
			tagIndexes = appendNumbers(tagIndexes, tags.index(tag))
		}
	}

	var folded []byte
	appendFoldedText := func(text string) {
		folded = AppendFolded(folded[:0], []byte(text))
		filter.addText(folded)
		b.Texts = append(appendNumbers(b.Texts, len(folded)), folded...)
	}
	b.Texts = appendNumbers(nil, len(errorTexts.values))
	for _, e := range errorTexts.values {
		appendFoldedText(e.Message + "\n" + e.Name + "\n" + e.Code)
	}
	b.Texts = appendNumbers(b.Texts, len(routes.values))
	for _, route := range routes.values {
		appendFoldedText(route)
	}
	b.Texts = append(b.Texts, textIndexes...)

	if b.Tags = []byte{}; len(tags.values) > 0 {
		b.Tags = appendNumbers(b.Tags, len(tags.values))
		for _, tag := range tags.values {
			b.Tags = tag.append(b.Tags)
			filter.addKey(tag.Key)
		}
		b.Tags = append(b.Tags, tagIndexes...)
	}
}

// A Probe looks for the reports that meet any of its fields. A zero field finds none.
type Probe struct {
	// Text may be any part of a report's ErrorText or route, and Route is a whole route. Both are folded.
	Text, Route        []byte
	User, Request, Tag Key
}

// Parts returns the parts of a block that Find needs.
func (p *Probe) Parts() (parts Parts) {
	if len(p.Text)+len(p.Route) > 0 {
		parts |= WithTexts
	}
	if p.User != 0 || p.Request != 0 {
		parts |= WithIDs
	}
	if p.Tag != 0 {
		parts |= WithTags
	}
	return parts
}

// BloomFilters returns filters of which every block covers one, if the probe finds anything in it.
func (p *Probe) BloomFilters() (filters []*BloomFilter) {
	for _, text := range [][]byte{p.Text, p.Route} {
		if len(text) > 0 {
			filters = append(filters, new(BloomFilter))
			filters[len(filters)-1].addText(text)
		}
	}
	for key := range map[Key]bool{p.User: true, p.Request: true, p.Tag: true} {
		if key != 0 {
			filters = append(filters, new(BloomFilter))
			filters[len(filters)-1].addKey(key)
		}
	}
	return filters
}

// Found says of each of a block's facts, in their order, whether a probe has found it.
type Found [Size]bool

// Find returns the facts that the probe finds in those parts of the block that were read.
func (b *Block) Find(p *Probe) (found Found) {
	parts := p.Parts()
	if parts&WithTexts != 0 && len(b.Texts) > 0 {
		b.findTexts(p, &found)
	}
	for i := 0; parts&WithIDs != 0 && i < len(b.IDs)/(2*keyBytes); i++ {
		ids := b.IDs[2*keyBytes*i:]
		user, request := Key(binary.BigEndian.Uint64(ids)), Key(binary.BigEndian.Uint64(ids[keyBytes:]))
		if user != 0 && user == p.User || request != 0 && request == p.Request {
			found[i] = true
		}
	}
	if parts&WithTags != 0 {
		b.EachTag(func(fact int, tag Tag) { found[fact] = found[fact] || tag.Key == p.Tag })
	}
	return found
}

func (b *Block) findTexts(p *Probe, found *Found) {
	holdsText := func(text []byte) bool { return len(p.Text) > 0 && bytes.Contains(text, p.Text) }
	var errorTexts, routes Found
	r := reader{data: b.Texts}
	for i := range r.count() {
		errorTexts[i] = holdsText(r.text())
	}
	for i := range r.count() {
		route := r.text()
		routes[i] = holdsText(route) || len(p.Route) > 0 && bytes.Equal(route, p.Route)
	}
	for i := 0; r.more(); i++ {
		errorText, route := r.byte(), r.byte()
		found[i] = errorTexts[errorText] || routes[route]
	}
}
