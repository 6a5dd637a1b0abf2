package scrub

import "strings"

// pairValue removes the second string of ["authorization", "…"] or set("token", "…").
func (s *scanner) pairValue(k key, open int) int {
	if end := s.span(open, digit, ""); end-open >= 3 && oneOf(s.at(end), "])") && k.kind == passwordKey {
		return s.remove(open, end, Secret)
	}
	if !s.is(open, quote) || k.kind.isPersonal() && !s.isPersonalPair(k, open) {
		return 0
	}
	if k.kind.isPersonal() {
		return s.value(k, open, false)
	}
	value := s.text[open+1 : s.span(open+1, tokenChar, "")]
	after := s.skip(open+1+len(value)+1, blank)
	if s.is(open+1+len(value), quote) && (value == "" || s.at(after) == ':' || isWordy(value) && classesOf(value)&digit == 0 &&
		(!oneOf(s.at(after), "])") || fieldNames.has(value) || s.keyBefore(open+1+len(value)).kind != notKey ||
			!oneOf(s.at(s.spanBack(s.spanBack(k.start, tokenChar, "")-1, blank, "")-1), "[("))) {
		return 0
	}
	if s.at(s.skip(s.quotedEnd(open)+1, blank)) == ':' {
		return 0
	}
	return s.value(k, open, false)
}

// valueField removes a value that stands in a field of its own, after the field
// that names it: <input name="pin" value="…">, {"name":"token","value":"…"}, or a
// part of a multipart body.
func (s *scanner) valueField(k key, i int) int {
	if s.follows(i, "</key>") {
		return s.element(k, s.span(s.skip(i+len("</key>"), space)+1, letter, ""))
	}
	opener := s.spanBack(k.start, tokenChar, ".[")
	label := s.spanBack(opener, blank|quote, "")
	if !oneOf(s.at(label-1), "=:") || !namingFields.has(s.wordBefore(s.spanBack(label-1, blank|quote, ""))) {
		return 0
	}
	if end := s.span(i+1, wordChar|blank|joiner, ".,'/+#@!$%*"); s.at(i) == '>' && s.follows(end, "</") && s.precedes(label, "name=") {
		if !k.kind.isPersonal() || s.isPersonal(k, i+1, end) {
			return s.remove(i+1, end, k.kind.removedAs())
		}
	}
	if body := s.skip(i, space); strings.Count(s.text[i:body], "\n") >= 2 {
		if end := s.lineEnd(body); !k.kind.isPersonal() || !isShort(body, end) || s.isPersonal(k, body, end) {
			return s.remove(body, end, k.kind.removedAs())
		}
		return 0
	}
	if value := s.fieldValue(i, min(i+lookAround/4, len(s.text))); value > 0 {
		return s.value(k, value, false)
	}
	from := max(label-lookAround/4, 0)
	if open := strings.LastIndexAny(s.text[from:label], "<{"); open >= 0 {
		if value := s.fieldValue(from+open, label); value > 0 {
			s.value(k, value, false)
		}
	}
	return 0
}

// fieldValue is the start of what a field named "value" holds, between i and the end of its tag or object, or 0.
func (s *scanner) fieldValue(i, limit int) int {
	for i < limit && !oneOf(s.text[i], ">}") {
		word := s.wordAt(i)
		i += max(len(word), 1)
		if separator := s.span(i, blank|quote, ""); valueFields.has(word) && oneOf(s.at(separator), "=:") {
			return s.skip(separator+1, blank)
		}
	}
	return 0
}

var (
	namingFields = words("name key type id field header param path property fieldname propertyname attribute column label")
	valueFields  = words("value values content val input rejectedvalue attemptedvalue newvalue oldvalue")
)

// element removes the content of the XML element whose name ends at i.
func (s *scanner) element(k key, i int) int {
	tag := s.ahead(i)
	open := strings.IndexByte(tag, '>')
	if open < 0 || open > 0 && (tag[0] != ' ' || tag[open-1] == '/') {
		return 0
	}
	start := i + open + 1
	nameStart := s.spanBack(i, tokenChar|foreign, ":.")
	name := s.text[nameStart:i]
	for from := start; from-start < lookAround; {
		n := strings.Index(s.ahead(from), "</")
		if n < 0 {
			break
		}
		if from += n + len("</"); strings.HasPrefix(s.text[from:], name) {
			end := from - len("</")
			if nonValues.has(s.text[start:end]) || k.kind.isPersonal() && !s.isPersonalElement(k, start, end) {
				return 0
			}
			return s.remove(start, end, k.kind.removedAs())
		}
	}
	// Unclosed, it is a value that was cut short, or the name of a component.
	if k.kind >= numberKey && (s.is(start, wordChar) || s.follows(start, "<![cdata[")) {
		return s.remove(start, s.lineEnd(start), k.kind.removedAs())
	}
	return 0
}
