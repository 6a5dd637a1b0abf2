package scrub

import "strings"

// value removes the value of k at start, and returns where the scan goes on, or 0.
func (s *scanner) value(k key, start int, mayBeProse bool) int {
	if start >= len(s.text) {
		return 0
	}
	if k.kind.isPersonal() {
		return s.personalValue(k, start, mayBeProse)
	}
	// An SDK, which may not know this key, may have replaced only the start of its value.
	if PlaceholderLen(s.text[start:]) > 0 && !s.follows(start, placeholders[Secret]) && k.kind >= tokenKey && k.kind != cookieKey {
		return s.remove(start, s.restOfValue(k, start, s.valueEnd(start, s.percentDepth(start-1))), Secret)
	}
	if n := PlaceholderLen(s.text[start:]); n > 0 && !s.is(start+n, alnum) && k.kind != cookieKey {
		return start + n
	}
	if typed := s.span(start, letter, ""); typed > start && s.at(typed) == '(' && s.is(typed+1, quote) {
		start = typed + 1 // Some("…")
	} else if typed == start+1 && s.is(typed, quote) && oneOf(s.text[start], "bu") {
		start = typed // b'…'
	}
	switch {
	case s.is(start, quote):
		end := s.quotedEnd(start)
		if isShort(start, end) && (!s.isSecret(k, start+1, end) || s.isComplaint(start+1)) {
			return 0
		}
		return s.remove(start+1, end, Secret)
	case oneOf(s.text[start], "[{("):
		return s.collection(k, start, mayBeProse)
	case k.kind == authorizationKey:
		if end := s.credentials(start); end > 0 {
			return end
		}
	case k.kind == cookieKey && s.startsCookie(start):
		return s.cookies(start)
	}
	end := s.valueEnd(start, s.percentDepth(s.skipBack(start, blank)-1))
	isEmpty := oneOf(s.text[start], "&,;") && (s.endsBare(start, false) || s.is(start+1, space))
	if isShort(start, end) && (isEmpty || !s.isSecret(k, start, end) || mayBeProse && s.isProse(k, start, end)) {
		return 0
	}
	return s.remove(start, s.restOfValue(k, start, end), Secret)
}

// isShort reports whether a value may stay. The scan goes on inside a value that
// stays, so long ones, full of keys, would make it quadratic.
func isShort(start, end int) bool { return end-start <= lookAround }

// valueEnd is bareEnd, but stops before the position of a frame.
func (s *scanner) valueEnd(start int, level depth) int {
	end := s.bareEnd(start, level, false)
	if position := s.positionAt(end); position < end && position > start && s.lineAt(start).file.end == position {
		return position
	}
	return end
}

// isSecret reports whether a value has to go. One that is missing, masked or a template does not.
func (s *scanner) isSecret(k key, start, end int) bool {
	value := s.text[start:end]
	if scheme, rest, spaced := strings.Cut(value, " "); spaced && authSchemes.has(scheme) {
		value = rest
	}
	switch {
	case classesOf(value)&wordChar == 0:
		return len(value) > 3 && strings.Trim(value, "*.\x02\x03 ") != "" || k.kind == passwordKey && strings.ContainsAny(value, "!#$%@^")
	case nonValues.has(strings.Trim(value, "<>[]")) || value == "[object Object]" || s.isTemplate(end-len(value), end):
		return false
	case k.kind == innerKey:
		return looksLikePassword(value) && s.dateEnd(start) == 0
	case k.kind == weakKey || k.kind == schemeKey:
		return len(value) >= 6 && !oneOf(value[0], "{[") && (!isWordy(value) || classesOf(value)&digit != 0 || strings.Contains(value, ":")) &&
			!strings.Contains(value, " ") && s.dateEnd(start) == 0
	case k.kind == tokenKey && k.plural:
		return !only(value, digit) || !s.follows(k.start, "token")
	}
	return true
}

// isTemplate reports a slot that was never filled: <token> or ${apiKey}.
func (s *scanner) isTemplate(start, end int) bool {
	return (s.at(start) == '<' && s.at(end-1) == '>' || s.follows(start, "${") && s.at(end-1) == '}') && s.keyBefore(end-1).kind >= tokenKey
}

// looksLikePassword reports a single word that mixes letters with digits, and is no term of the trade.
func looksLikePassword(value string) bool {
	present := classesOf(value)
	return len(value) >= 6 && present&letter != 0 && present&digit != 0 && present&space == 0 &&
		!strings.ContainsAny(value, "/.") && !technicalTerms.has(value)
}

// collection removes what a list or object holds.
func (s *scanner) collection(k key, open int, mayBeProse bool) int {
	if k.kind <= schemeKey {
		return 0
	}
	end := s.bracketEnd(open)
	if s.is(end, alnum) || oneOf(s.at(end), "!#$%*@^") { // A password that starts with a bracket.
		return s.remove(open, s.bareEnd(end, s.percentDepth(open), false), Secret)
	}
	content := s.text[open+1 : max(s.spanBack(end, 0, "]})"), open+1)]
	first := s.wordAt(open + 1)
	isHarmless := classesOf(content)&wordChar == 0 || nonValues.has(content) || first == "object" || first == "Function" ||
		s.is(open+1, quote) && s.isComplaint(open+2) ||
		mayBeProse && s.text[open] == '(' && proseWords.has(first)
	if isHarmless && isShort(open, end) {
		return 0
	}
	return s.remove(open, end, Secret)
}

// restOfValue takes in what goes on after a space: the groups of a code, the words of
// a passphrase, the items of a list.
func (s *scanner) restOfValue(k key, start, end int) int {
	if s.at(start-1) == '=' {
		end = s.spacedPairEnd(end, s.percentDepth(start-1), false)
	}
	isDigits, isWord := only(s.text[start:end], digit|joiner) || s.text[start:end] == placeholders[Number], only(s.text[start:end], letter|foreign) || s.text[start:end] == placeholders[Personal]
	isPhrase := s.precedes(k.end, "phrase") || s.precedes(k.end, "mnemonic")
	for {
		next := end + 1
		if k.plural && s.follows(end, ", ") {
			next++
		} else if s.at(end) != ' ' {
			return end
		}
		itemEnd := s.span(next, tokenChar|foreign, "!#$%*+/@^")
		item := s.text[next:itemEnd]
		if item == "" || oneOf(s.at(itemEnd), "=:") || proseWords.has(item) && (!isPhrase || connectives.has(item) && !inPhrases.has(item)) {
			return end
		}
		inList := next > end+1 && (!only(item, letter|foreign) || s.at(itemEnd) != ' ')
		inPhrase := (isPhrase || isWord && k.kind >= passwordKey && s.at(start-1) == ' ') && s.is(next, wordChar) && !isInflected(item)
		inCode := isDigits && only(item, digit) && s.dateEnd(next) == 0
		if !inList && !inPhrase && !inCode && !authSchemes.has(s.text[start:end]) {
			return end
		}
		end = itemEnd
	}
}
