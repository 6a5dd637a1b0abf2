package scrub

import (
	"slices"
	"strings"
)

// CleanTag cleans the value of a key, such as a tag. If the key names a secret or
// personal data, the whole value becomes a placeholder. Any other value is cleaned as
// a Message is. Pass the key as it was sent, and clean it separately as a Label.
func (s *Scrubber) CleanTag(key, value string, maxChars int, known *Known) string {
	isListed := s.keepTags != nil && slices.Contains(s.keepTags, tagName(key))
	field := Message
	if isListed || slices.Contains(s.keepTags, AnyTag) && !strings.ContainsAny(value, " \t\n") {
		field = idTag
	}
	mayBeKey := !only(key, lower) || s.ownKeys != nil || secretKeys.mayEnd(key) || personalKeys.mayEnd(key)
	if !mayBeKey {
		return s.CleanKnown(field, value, maxChars, known)
	}
	scan := newScanner(s, Message, nil)
	defer scan.release()
	rule := scan.tagRule(key, value, isListed)
	if rule == nil {
		// What is left of a changed value is judged too, so that cleaning it again changes nothing.
		cleaned := s.CleanKnown(field, value, maxChars, known)
		if cleaned == value {
			return value
		}
		if rule = scan.tagRule(key, cleaned, isListed); rule == nil {
			return cleaned
		}
	}
	if s.onRemove != nil {
		s.onRemove(rule.Kind)
	}
	if s.explain != nil {
		s.explain(Removal{Rule: *rule, Kind: rule.Kind})
	}
	return cut(placeholders[rule.Kind], maxChars)
}

// AnyTag is the entry of Options.KeepTags that stands for every tag whose value is one word and whose key is not personal.
const AnyTag = "*"

// tagName is a tag's key without its case and separators.
func tagName(key string) string {
	if key == AnyTag {
		return key
	}
	return strings.ReplaceAll(spacedName(folded(key)), " ", "")
}

// tagRule returns the rule by which a key's whole value goes, or nil. The value counts as
// quoted, unless it is a null, a boolean or a number, which arrive as text too.
func (s *scanner) tagRule(name, value string, keepsIDs bool) *Rule {
	s.reset()
	if name = name[max(len(name)-lookAround, 0):]; classesOf(name)&(control|foreign) != 0 {
		name, s.glued = dropControls(name, false)
	}
	s.load(name, classesOf(name))
	s.text = s.text[:s.spanBack(len(s.text), space|quote, "[]():=")]
	k := s.keyIn(s.ownKeys, len(s.text))
	if k.keyKind == nil {
		k = s.secretKey(len(s.text))
	}
	if k.keyKind == nil && classesOf(s.text)&(joiner|upper) != 0 {
		k = s.keyWithin(len(s.text))
	}
	if k.keyKind == nil && s.text != "" && personalKeys.mayEnd(s.text) {
		k = s.personalKey(len(s.text))
	}
	if k.keyKind == nil || value == "" || PlaceholderLen(value) == len(value) {
		return nil
	}

	// The rules read the key and its value as one text.
	start := len(s.text) + len("=")
	pair := strings.Clone(s.text) + "=" + value[:min(len(value), 2*lookAround)]
	s.load(pair, classesOf(pair))
	start, end := min(start, len(s.text)), len(s.text)
	isLiteral := isNull(value) || isBoolean(value) || only(value, digit)
	switch {
	case k.isPersonal() && keepsIDs && (isID(value) || isUUID(value)):
		return nil
	case k.isPersonal() && k.isAmbiguous() && (isUUID(value) || isEmailAddress(value)):
		return nil // Their own rules have a placeholder that says more.
	case isLiteral && s.isNoData(k, start, end) || s.isCodeValue(k, start, end):
		return nil
	}
	return &k.Rule
}
