package scrub

import "strings"

// These methods decide whether the value of a key goes. Each returns where the scan goes on, or 0.

// value removes the value of k at start. Where the syntax allows a sentence in its place, it may be prose.
func (s *scanner) value(k key, start int, mayBeProse bool) int {
	if start >= len(s.text) {
		return 0
	}
	open := s.afterTypeName(start)
	isAreaCode := k.extent == numberGroups && s.at(open) == '(' && s.at(s.span(open+1, digit, "+")) == ')'
	switch {
	case s.is(open, quote):
		if s.follows(open, `"""`) || s.follows(open, "'''") {
			open += 2
		}
		return s.quotedValue(k, open+1, s.quotedEnd(open))
	case oneOf(s.at(open), "[{(") && PlaceholderLen(s.text[open:]) == 0 && !isAreaCode:
		if end := s.collection(k, start, open, mayBeProse); end > 0 || open == start || k.isPersonal() {
			return end
		}
	}
	return s.unquotedValue(k, start, mayBeProse && !k.isNeverProse)
}

// isShort reports whether a value may stay. The scan goes on inside a value that
// stays, so long ones, full of keys, would make it quadratic.
func isShort(start, end int) bool { return end-start <= lookAround }

// quotedValue removes a value whose ends are marked, by quotes or by tags. What it says does not matter.
func (s *scanner) quotedValue(k key, start, end int) int {
	if start >= end || s.isCodeValue(k, start, end) {
		return 0
	}
	return s.removeValue(start, end, &k.Rule)
}

// isCodeValue reports whether the key is ambiguous, and its value has the shape of code or names a field.
func (s *scanner) isCodeValue(k key, start, end int) bool {
	if !k.isAmbiguous() || !isShort(start, end) {
		return false
	}
	value := s.text[start:end]
	return k.isCode(value) || s.isFieldName(start, end) || s.isNameAttribute(k) && only(value, lower|digit|joiner) && !isListedName(s.wordAt(start))
}

// isFieldName reports whether a text is itself a key, as in name="city" and {"name":"Authorization"}.
func (s *scanner) isFieldName(start, end int) bool {
	if !only(s.text[start:end], tokenChar) {
		return false
	}
	return s.is(start, lower) && s.isKey(end) || end-start > len("Salt") && s.keyIn(secretKeys, end).keyKind != nil
}

// isNameAttribute reports whether a key is the attribute in the likes of <input name="coupon">.
func (s *scanner) isNameAttribute(k key) bool {
	before := s.text[max(k.start-lookAround, 0):k.start]
	return s.follows(k.start-1, " name=") && strings.LastIndexByte(before, '<') > strings.LastIndexByte(before, '>')
}

// afterTypeName skips what a language prints before a value: Some("…"), Address{…}, u'…' or string(5) "…".
func (s *scanner) afterTypeName(start int) int {
	end := s.span(s.span(max(start, s.literalEnd(start, "new ")), 0, "&@"), letter, ".")
	if size := s.span(end+1, digit, ""); s.follows(start, "string(") && s.follows(size, ") ") {
		return size + len(") ")
	}
	switch {
	case end == start:
	case s.at(end) == '(' && s.is(end+1, quote):
		return end + 1
	case oneOf(s.at(end), "{(["), end == start+1 && s.is(end, quote) && oneOf(s.text[start], "bfruLN@"):
		return end
	case s.follows(end, " {") && s.is(start, upper):
		return end + 1
	}
	return start
}

// collection removes the list or object at open, with any type name that stands from start.
func (s *scanner) collection(k key, start, open int, mayBeProse bool) int {
	if k.isAmbiguous() && !s.opensWithData(k, open) {
		return 0
	}
	end := s.bracketEnd(open)
	if s.is(end, alnum) || oneOf(s.at(end), "!#$%*@^") { // A password may hold brackets.
		return s.remove(start, s.bareEnd(end, s.percentDepth(open), false), &k.Rule)
	}
	if isShort(open, end) {
		content := s.text[open:end]
		isRemark := mayBeProse && s.text[open] == '(' && proseWords.has(s.wordAt(open+1))
		isUnquotedRemark := classesOf(content)&quote == 0 && !k.isNeverProse && (isRemark || isNoValue(content) || isUnfilled(s.text[open:end]))
		if strings.Trim(content, "[]{}() ") == "" || isUnquotedRemark {
			return 0
		}
	}
	return s.remove(start, end, &k.Rule)
}

// opensWithData reports whether the list or object of an ambiguous key goes whole. Otherwise the rules read its members.
func (s *scanner) opensWithData(k key, open int) bool {
	first := s.span(open+1, space, "")
	switch {
	case k.extent == addressWords || k.onlyNear != nil && s.text[open] != '(':
		return true
	case k.extent == numberGroups:
		return isCoordinates(s.text[open:s.span(open, digit|space|quote, "[(-+.,")])
	case k.extent != nameWords:
		return false
	case s.text[open] == '[':
		return s.is(first, quote) && !s.isCodeValue(k, first+1, s.span(first+1, tokenChar|foreign|blank, "./"))
	}
	return s.text[open] == '{' && s.follows(k.start, "name")
}

// unquotedValue removes a value whose end has to be inferred.
func (s *scanner) unquotedValue(k key, start int, mayBeProse bool) int {
	switch {
	case k.extent == cookieList && s.startsCookie(start):
		return s.cookies(k, start)
	case k.extent == credentials:
		if end := s.credentials(k, start); end > 0 {
			return end
		}
	case s.follows(start, placeholders[Secret]) && !s.is(start+len(placeholders[Secret]), alnum) && !k.isNeverProse:
		return start + len(placeholders[Secret])
	}
	if oneOf(s.text[start], "&,;") && (s.endsBare(start, false) || s.is(start+1, space)) {
		return 0 // The value is empty.
	}
	if k.isPersonal() {
		end := s.wordsEnd(k, start)
		if s.isNoData(k, start, end) || mayBeProse && (s.startsField(start) || s.isRemark(k, start, end)) {
			return 0
		}
		return s.removeValue(start, end, &k.Rule)
	}
	end := s.valueEnd(start, s.percentDepth(s.skipBack(start, blank)-1))
	if isShort(start, end) && (s.isNoData(k, start, end) || mayBeProse && s.isProse(k, start, end)) {
		return 0
	}
	return s.remove(start, s.restOfValue(k, start, end), &k.Rule)
}

// isNoData reports whether an unquoted value is missing, masked, a template's slot or not what its key names.
func (s *scanner) isNoData(k key, start, end int) bool {
	value := s.text[start:end]
	switch {
	case value == "" || isNull(value):
		return true
	case k.isNeverProse:
		return false
	case PlaceholderLen(value) > 0: // An SDK that does not know the key may have replaced only the start of its value.
		return k.isAmbiguous() && PlaceholderLen(value) == len(value)
	case classesOf(value)&wordChar == 0:
		isMask := strings.Trim(value, "*.\x02\x03") == ""
		mayBeChosen := k.isChosen && strings.ContainsAny(value, "!#$%@^")
		return isMask || k.isPersonal() || len(value) <= 3 && !mayBeChosen
	case k.plural && only(value, digit) && s.follows(k.start, "token"):
		return true // It is a count.
	}
	isSlot := isUnfilled(value) && (k.isPersonal() || s.isKey(end-1))
	return isNoValue(value) || isSlot || k.fits != nil && !k.fits(value) || s.isCodeValue(k, start, end)
}

// removeValue removes a value. Personal data that has a pattern keeps the placeholder that says more.
func (s *scanner) removeValue(start, end int, rule *Rule) int {
	value, kind := s.text[start:end], rule.Kind
	switch {
	case kind != Personal:
	case isEmailAddress(value):
		kind = Email
	case isUUID(value):
		kind = Token
	case strings.Trim(value, "0123456789 -()+ー") == "" && countDigits(value) >= minNumber && s.dateEnd(start) == 0:
		kind = Number
	}
	return s.removeAs(start, end, rule, kind)
}
