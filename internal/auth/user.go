package auth

import (
	"encoding/json"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	maxUserChars = 255
	userRule     = "a number or a string of 1 to 255 characters, none of them a control character"
)

// validUser also refuses U+FFFD: JSON decoding turns every broken byte into
// it, which would make different users one.
func validUser(id string) bool {
	return strings.TrimSpace(id) != "" && utf8.RuneCountInString(id) <= maxUserChars &&
		!strings.ContainsFunc(id, func(r rune) bool { return unicode.IsControl(r) || r == utf8.RuneError })
}

// identityIn reads a user from a token's claims or from the session URL's answer.
// path leads to the user's id.
func identityIn(doc any, path string) (_ Identity, ok bool) {
	owner, key := locate(doc, path)
	id := textOf(owner[key])
	if !validUser(id) {
		return Identity{}, false
	}
	// The object that holds the id is read first, as its name is surely the user's.
	var person profile
	person.read(owner, 0)
	if key != path {
		root, _ := doc.(map[string]any)
		person.read(root, 0)
	}
	return Identity{UserID: id, Name: person.displayName(id), Known: person.known()}, true
}

// locate follows a dotted path through decoded JSON, and returns the object and
// the key at its end. A key that itself holds dots, such as
// "https://example.com/uid", wins over the path that it spells.
func locate(doc any, path string) (object map[string]any, key string) {
	object, _ = doc.(map[string]any)
	if head, rest, nested := strings.Cut(path, "."); nested && object[path] == nil {
		return locate(object[head], rest)
	}
	return object, path
}

func valueAt(doc any, path string) any {
	object, key := locate(doc, path)
	return object[key]
}

// textOf returns a JSON string, or a number digit for digit. Anything else is "".
func textOf(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case json.Number:
		return value.String()
	}
	return ""
}
