package format

import (
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

// FuzzWalk holds that how much of a value is read never changes whether it is valid.
func FuzzWalk(f *testing.F) {
	for _, seed := range []string{`{"a":[1,"\u00e9",{"b":null}],"a":true}`, `{"a"}`, `{1:2}`, `[1,]`, `[1}`, `{"a":1`, `{} {}`, ` 1 `, ``} {
		f.Add([]byte(seed), uint8(3))
	}
	var descend func(r *reader, depth uint8)
	descend = func(r *reader, depth uint8) {
		if depth == 0 {
			return
		}
		switch r.kind() {
		case '{':
			for range r.members() {
				descend(r, depth-1)
			}
		case '[':
			for range r.elements() {
				descend(r, depth-1)
			}
		default:
			r.text()
		}
	}
	f.Fuzz(func(t *testing.T, data []byte, depth uint8) {
		want := jsontext.Value(data).IsValid(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
		if got := walk(data, func(r *reader) { descend(r, depth%8) }); got != want {
			t.Errorf("walk(%q) = %v", data, got)
		}
	})
}
