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

// userAt reads a user id from decoded JSON. A key that itself holds dots, such
// as "https://example.com/uid", wins over the path that it spells.
func userAt(doc any, path string) (id string, ok bool) {
	object, _ := doc.(map[string]any)
	switch value := object[path].(type) {
	case string:
		return value, validUser(value)
	case json.Number:
		return value.String(), validUser(value.String())
	}
	if head, rest, nested := strings.Cut(path, "."); nested {
		return userAt(object[head], rest)
	}
	return "", false
}
