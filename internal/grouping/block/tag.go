package block

import (
	"bytes"
	"encoding/binary"
	"encoding/json"

	"github.com/cespare/xxhash/v2"
)

// A Tag stands for one of a report's tags. It holds hashes alone, so that it is small
// whatever the tag's text. That text is read from one of the reports that have the tag.
type Tag struct {
	// Key is the key of its name and value together.
	Key Key
	// Name is a hash of its name, and Spelling one of its value as it was written.
	Name, Spelling uint32
}

const tagBytes = keyBytes + 4 + 4

// TagOf returns the tag with that name and value.
func TagOf(name, value []byte) Tag {
	var buffer [256]byte
	both := append(append(append(buffer[:0], name...), '\n'), value...)
	return Tag{KeyOf(both), uint32(xxhash.Sum64(name)), uint32(xxhash.Sum64(value))}
}

func (t Tag) append(data []byte) []byte {
	data = binary.BigEndian.AppendUint64(data, uint64(t.Key))
	return binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(data, t.Name), t.Spelling)
}

// AppendTags appends the tags of a JSON object of strings. Any other JSON has none.
func AppendTags(tags []Tag, object []byte) []Tag {
	if plain, ok := appendPlainTags(tags, object); ok || len(object) == 0 {
		return plain
	}
	var decoded map[string]string
	if json.Unmarshal(object, &decoded) != nil {
		return tags
	}
	for name, value := range decoded {
		tags = append(tags, TagOf([]byte(name), []byte(value)))
	}
	return tags
}

// appendPlainTags reads an object that has no escapes, as PostgreSQL writes jsonb:
// {"a": "b", "c": "d"}. Nearly all are such, and to cut them at their quotes allocates nothing.
func appendPlainTags(tags []Tag, object []byte) (_ []Tag, ok bool) {
	rest, ok := bytes.CutPrefix(object, []byte(`{"`))
	for ok = ok && !bytes.Contains(rest, []byte(`\`)); ok; rest, ok = bytes.CutPrefix(rest, []byte(`, "`)) {
		var name, value []byte
		name, rest, _ = bytes.Cut(rest, []byte(`"`))
		if rest, ok = bytes.CutPrefix(rest, []byte(`: "`)); !ok {
			break
		}
		value, rest, _ = bytes.Cut(rest, []byte(`"`))
		if tags = append(tags, TagOf(name, value)); string(rest) == "}" {
			return tags, true
		}
	}
	return tags, false
}

// EachTag visits each tag of each of the block's facts, which it names by their place.
func (b *Block) EachTag(visit func(fact int, tag Tag)) {
	if len(b.Tags) == 0 {
		return
	}
	r := reader{data: b.Tags}
	size := r.count() * tagBytes
	tags := r.data[r.at : r.at+size]
	r.at += size
	for fact := 0; r.more(); fact++ {
		for range r.count() {
			tag := tags[r.count()*tagBytes:]
			visit(fact, Tag{Key(binary.BigEndian.Uint64(tag)), binary.BigEndian.Uint32(tag[keyBytes:]), binary.BigEndian.Uint32(tag[keyBytes+4:])})
		}
	}
}
