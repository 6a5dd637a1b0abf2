package scrub

import (
	"strings"
)

// personalData removes the value of the personal key that ends at end, and returns where the scan goes on, or 0.
func (s *scanner) personalData(end int) int {
	if s.at(end) == '=' && s.precedes(end, "[name") && s.is(end-len("[name")-1, tokenChar) {
		return 0 // A selector names a field: input[name=city].
	}
	k := s.keyIn(personalKeys, end)
	if k.kind == notKey {
		return 0
	}
	if value := s.anyLiteralEnd(end, quotedKeyVerbs); value > 0 && k.kind >= numberKey {
		return s.personalValue(k, value-1, false)
	}
	return s.afterKey(k)
}

// quotedKeyVerbs stand between a quoted key and its quoted value: "city" is "Leeds".
var quotedKeyVerbs = []string{"' is '", "' was '", "' to '", "' equals '"}

// personalValue removes the value of a personal key at start, and returns where the scan goes on, or 0.
func (s *scanner) personalValue(k key, start int, mayBeProse bool) int {
	open := s.afterTypeName(start)
	isAreaCode := s.at(open) == '(' && s.at(s.span(open+1, digit, "+")) == ')'
	switch {
	case s.is(open, quote):
		if s.is(open+1, space) && s.is(open-1, blank) && !s.is(open+2, wordChar) || oneOf(s.at(open+1), ",}") {
			return 0 // The quote closes the string that holds the key.
		}
		end := s.quotedEnd(open)
		if isShort(open, end) && !s.isPersonal(k, open+1, end) {
			return 0
		}
		return s.removePersonal(open+1, end)
	case oneOf(s.at(open), "[{(") && PlaceholderLen(s.text[open:]) == 0 && !isAreaCode:
		return s.personalCollection(k, start, open)
	}
	if k.kind == inputKey || mayBeProse && s.startsField(start) || !s.is(start, wordChar) && !oneOf(s.at(start), "+-@#([_") {
		return 0
	}
	end := s.wordsEnd(k, start)
	if mayBeProse && s.isRemarkAfterKey(k, start, end) || !s.isPersonal(k, start, end) {
		return 0
	}
	return s.removePersonal(start, end)
}

// personalCollection removes the list or object at open, with any type name that stands from start.
func (s *scanner) personalCollection(k key, start, open int) int {
	first := s.span(open+1, space|quote, "")
	switch {
	case k.kind == accountKey || k.kind == longNumberKey || s.isMachines(k):
		return 0
	case k.kind == inputKey && (s.at(open) == '(' || !s.hasWordNear(k, validatorWords)):
		return 0
	case k.kind == positionKey && !isCoordinates(s.text[open:s.span(open, digit|space|quote, "[(-+.,")]):
		return 0
	case k.kind == nameKey && s.at(open) == '[':
		if !s.is(first-1, quote) || !s.isPersonal(k, first, s.span(first, tokenChar|foreign|blank, ".")) {
			return 0
		}
	case k.kind == nameKey && (!s.follows(k.start, "name") || !nameParts.has(s.wordAt(first))):
		return 0
	}
	end := s.bracketEnd(open)
	if isShort(open, end) && !s.holdsData(open, end) {
		return 0
	}
	return s.remove(start, end, Personal)
}

// removePersonal removes personal data. What has a pattern keeps the placeholder that says more.
func (s *scanner) removePersonal(start, end int) int {
	value := s.text[start:end]
	local, domain, _ := strings.Cut(value, "@")
	switch {
	case local != "" && strings.Contains(domain, ".") && !strings.ContainsAny(value, " ,:"):
		return s.remove(start, end, Email)
	case len(value) == uuidLen && uuidIndex(value) == 0:
		return s.remove(start, end, Token)
	case strings.Trim(value, "0123456789 -()+ー") == "" && countDigits(value) >= minNumber && s.dateEnd(start) == 0:
		return s.remove(start, end, Number)
	}
	return s.remove(start, end, Personal)
}

// afterTypeName skips what a language prints before a value: Some("…"), Address{…}, u'…' or string(5) "…".
func (s *scanner) afterTypeName(start int) int {
	end := s.span(s.span(max(start, s.literalEnd(start, "new ")), 0, "&"), letter, ".")
	if size := s.span(end+1, digit, ""); s.follows(start, "string(") && s.follows(size, ") ") {
		return size + len(") ")
	}
	switch {
	case end == start:
	case s.at(end) == '(' && s.is(end+1, quote):
		return end + 1
	case oneOf(s.at(end), "{(["), end == start+1 && s.is(end, quote) && oneOf(s.text[start], "buN"):
		return end
	case s.follows(end, " {") && s.is(start, upper):
		return end + 1
	}
	return start
}

var nameParts = words("first last given family full middle title prefix")

// personalBlock removes the indented lines under a key, as in YAML, or the value that PHP prints on the next line.
func (s *scanner) personalBlock(k key, newline int) int {
	start := s.span(newline+1, blank, "")
	if s.is(start, quote) && s.at(s.quotedEnd(start)+1) != ':' || s.follows(start, "string(") {
		return s.personalValue(k, start, false)
	}
	keyStart := s.spanBack(k.start, tokenChar|quote, "")
	indent := keyStart - s.spanBack(keyStart, blank, "")
	if k.kind < numberKey || s.isMachines(k) || keyStart > indent && s.at(keyStart-indent-1) != '\n' && !s.follows(start, "- ") {
		return 0
	}
	end := newline
	for s.at(end) == '\n' {
		next := s.skip(end+1, blank)
		if next-end-1 <= indent || s.follows(next, "at ") {
			break
		}
		end = s.lineEnd(next)
	}
	if end <= start || isShort(start, end) && (s.isComplaintText(start, end) || !s.holdsData(start-1, end)) {
		return 0
	}
	return s.remove(start, end, Personal)
}

// isPersonalPair tells the entry ["city", "Leeds"] from the list of fields ["city", "postcode"].
func (s *scanner) isPersonalPair(k key, open int) bool {
	end := s.span(open+1, tokenChar|foreign|blank, ".,/+@#")
	opener := s.at(s.spanBack(s.spanBack(k.start, tokenChar, "")-1, blank, "") - 1)
	if k.kind < nameKey || !oneOf(opener, "[(") || !oneOf(s.at(s.span(end+1, blank, "")), "])") || s.keyIn(personalKeys, end).kind != notKey {
		return false
	}
	return !s.is(open+1, lower) || k.kind == userNameKey && !isCodeText(s.text[open+1:end]) && s.keyBefore(end).kind == notKey
}

// isPersonalElement reports whether the content of an XML element is what its name may stand for.
func (s *scanner) isPersonalElement(k key, start, end int) bool {
	if s.follows(start, "<![cdata[") && s.precedes(end, "]]>") {
		return s.isPersonal(k, start+len("<![cdata["), end-len("]]>"))
	}
	if s.at(s.span(start, space, "")) == '<' {
		return k.kind >= numberKey
	}
	return s.isPersonal(k, start, end)
}
