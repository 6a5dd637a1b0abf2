package scrub

import "strings"

// These methods find a value that stands apart from its key, in a pair, a field or an element.

// pairValue removes the second string of ["authorization", "…"] or set("token", "…").
func (s *scanner) pairValue(k key, open int) int {
	if end := s.span(open, digit, ""); end-open >= 3 && oneOf(s.at(end), "])") && k.isChosen && !k.isAmbiguous() {
		return s.remove(open, end, &k.Rule)
	}
	if !s.is(open, quote) || k.isAmbiguous() && k.extent != addressWords {
		return 0
	}
	end := s.quotedEnd(open)
	if isShort(open, end) && !s.isPair(k, open+1, end) {
		return 0
	}
	return s.quotedValue(k, open+1, end)
}

// isPair tells the entry ["city", "Leeds"] from the list of fields ["city", "postcode"].
func (s *scanner) isPair(k key, start, end int) bool {
	value, after := s.text[start:end], s.at(s.span(end+1, blank, ""))
	if after == ':' || s.isFieldName(start, end) || only(value, lower) && technicalWords.has(value) {
		return false
	}
	opener := s.at(s.spanBack(s.spanBack(k.start, tokenChar, "")-1, blank, "") - 1)
	return oneOf(opener, "[(") && oneOf(after, "])") || !k.isPersonal() && looksRandom(value)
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
	if content := s.ahead(i + 1); s.at(i) == '>' && s.precedes(label, "name=") {
		if n := strings.IndexByte(content, '<'); n > 0 && strings.HasPrefix(content[n:], "</") {
			return s.quotedValue(k, i+1, i+1+n)
		}
	}
	if body := s.skip(i, space); strings.Count(s.text[i:body], "\n") >= 2 {
		return s.quotedValue(k, body, s.lineEnd(body))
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
	isData := s.follows(start, "<![cdata[")
	if k.isAmbiguous() && k.extent != addressWords && s.at(s.span(start, space, "")) == '<' && !isData {
		return 0 // The rules read its children one by one.
	}
	if n := strings.Index(s.ahead(start), "</"+s.text[s.spanBack(i, tokenChar|foreign, ":."):i]); n >= 0 {
		return s.quotedValue(k, start, start+n)
	}
	// Unclosed, it is a value that was cut short, or the name of a component.
	if !k.isAmbiguous() && (s.is(start, wordChar) || isData) {
		return s.remove(start, s.lineEnd(start), &k.Rule)
	}
	return 0
}
