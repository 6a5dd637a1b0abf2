package auth

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/clienterrors/clienterrors/scrub"
)

const (
	maxNameChars = 100
	// maxProfileDepth reaches such places as data.viewer.profile.name.first.
	maxProfileDepth = 5
	// maxValuesOfAKind bounds what a long list in an answer can add.
	maxValuesOfAKind = 4
)

// A profileField is a kind of fact about a person.
type profileField int

const (
	notPersonal profileField = iota
	fullName
	givenName
	familyName
	otherName
	userName
	phone
	// nested is an object that says more about the same person. Other objects,
	// such as their organisation or roles, have names that are not theirs.
	nested
)

// profileKeys has the keys that OpenID Connect, the common providers and web
// frameworks use, in the form that normalKey gives.
var profileKeys = keysByField(map[profileField]string{
	fullName:   "name fullname displayname realname legalname globalname cn commonname",
	givenName:  "givenname givennames firstname forename fname",
	familyName: "familyname lastname surname lname",
	otherName:  "middlename middlenames maidenname birthname preferredname shortname",
	userName:   "preferredusername username login loginname handle screenname nickname nick uniquename samaccountname",
	phone: "phone phones phonenumber phonenumbers phoneno primaryphone primaryphonenumber mobile mobilephone mobilenumber mobileno " +
		"cell cellphone homephone workphone businessphones telephone telephonenumber tel msisdn",
	nested: "user currentuser me viewer profile userprofile userinfo person personal contact identity traits " +
		"data result payload session attributes claims ext usermetadata metadata",
})

// valueKeys are the keys inside a name or a phone that is itself an object, as in
// {"name":{"first":"Ada"}} or {"phone":{"number":"555 0100"}}.
var valueKeys = keysByField(map[profileField]string{
	fullName: "full formatted display", givenName: "first given", familyName: "last family", otherName: "middle",
	phone: "value number e164 national international",
})

func keysByField(lists map[profileField]string) map[string]profileField {
	fields := map[string]profileField{}
	for field, keys := range lists {
		for key := range strings.FieldsSeq(keys) {
			fields[key] = field
		}
	}
	return fields
}

// normalKey drops a key's namespace, letter case and separators, so that
// "https://shop.example/first_name", "custom:first-name" and "FirstName" are one.
func normalKey(key string) string {
	key = key[strings.LastIndexAny(key, "/:")+1:]
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' {
			return -1
		}
		return unicode.ToLower(r)
	}, key)
}

// A profile is what a token's claims or the session URL's answer say about a person.
type profile [nested][]string

// read adds what object says, and then what the objects nested in it say.
func (p *profile) read(object map[string]any, depth int) {
	var inner []map[string]any
	for _, key := range slices.Sorted(maps.Keys(object)) {
		field := profileKeys[normalKey(key)]
		if field != nested {
			p.add(field, object[key], depth)
		} else if child, ok := object[key].(map[string]any); ok && depth < maxProfileDepth {
			inner = append(inner, child)
		}
	}
	for _, child := range inner {
		p.read(child, depth+1)
	}
}

// add takes the value of a personal key: a text, a list, or an object of parts.
func (p *profile) add(field profileField, value any, depth int) {
	if field == notPersonal || depth > maxProfileDepth {
		return
	}
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			p.add(field, item, depth+1)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if part := cmp.Or(valueKeys[normalKey(key)], profileKeys[normalKey(key)]); part != nested {
				p.add(part, value[key], depth+1)
			}
		}
	default:
		text := strings.TrimSpace(textOf(value))
		if text != "" && len(p[field]) < maxValuesOfAKind && !slices.Contains(p[field], text) {
			p[field] = append(p[field], text)
		}
	}
}

func (p *profile) known() *scrub.Known { return scrub.NewKnown(slices.Concat(p[:]...)...) }

// displayName returns the best name that the profile has, as one short line.
func (p *profile) displayName(fallback string) string {
	first := func(field profileField) string {
		if len(p[field]) == 0 {
			return ""
		}
		return oneLine(p[field][0])
	}
	joined := oneLine(first(givenName) + " " + first(familyName))
	return cmp.Or(first(fullName), joined, first(userName), fallback)
}

func oneLine(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	})
	line := []rune(strings.Join(words, " "))
	return string(line[:min(len(line), maxNameChars)])
}

// DisplayName returns what to call the person whom claims describe, or fallback
// if they give no name.
func DisplayName(claims map[string]any, fallback string) string {
	var person profile
	person.read(claims, 0)
	return person.displayName(fallback)
}
