package scrub

// namedValue removes the value of the secret or personal key whose last word reaches
// from start to end, and returns where the scan goes on.
func (s *scanner) namedValue(start, end int) int {
	word, next := s.text[start:end], 0
	if mayBeKey := s.keys.mayEnd(word); mayBeKey || s.at(end) != ' ' && classesOf(word)&(joiner|upper) != 0 {
		next = s.secretValue(end, mayBeKey)
	}
	// Of the personal keys that a plain word may follow, only "user name" is told from prose.
	isProse := s.at(end) == ' ' && s.is(end+1, lower) && !s.precedes(end, "name") && !s.follows(end, " like ")
	if next == 0 && !isProse && s.at(end) != '/' && personalKeys.mayEnd(word) {
		next = s.personalData(end)
	}
	return max(next, end)
}

// secretValue is namedValue for a secret key. It returns 0 if it removes nothing.
func (s *scanner) secretValue(end int, mayEndInKey bool) int {
	var k key
	if mayEndInKey {
		k = s.keyBefore(end)
	}
	if k.kind == notKey && s.at(end) != ' ' {
		if after := s.span(end, quote, ""); s.at(after) == '=' || s.at(after) == ':' {
			k = s.keyWithin(end)
		}
	}
	if k.kind == notKey || s.isQuantity(k) || s.isPlaceholder(k) {
		return 0
	}
	next := s.afterKey(k)
	if next == 0 && k.kind >= tokenKey && k.kind != cookieKey {
		return s.distantValue(k)
	}
	return next
}

// isPlaceholder tells [token] and [secret] from the keys in user[token]=… and [secret]=….
func (s *scanner) isPlaceholder(k key) bool {
	return k.start > 0 && PlaceholderLen(s.text[k.start-1:]) > 0 && s.at(k.end+1) != '='
}

// isQuantity reports a token that is no secret: max_tokens, a parser's "Unexpected token" and Angular's InjectionToken.
func (s *scanner) isQuantity(k key) bool {
	if !s.follows(k.start, "token") {
		return false
	}
	end := s.spanBack(k.start, joiner|blank, "")
	word := s.wordBefore(end)
	return s.precedes(end, "injection") || counts.has(word) && (k.plural || s.precedes(end, "design") || s.precedes(end, "expected") && s.at(k.start-1) == ' ')
}

// afterKey finds the value in whichever syntax follows a key.
func (s *scanner) afterKey(k key) int {
	i := k.end
	if s.at(i) == '/' {
		return s.pathValue(k, i+1)
	}
	if index := s.span(i+1, digit, ""); s.at(i) == '[' && s.at(index) == ']' {
		i = index + 1
	}
	quoted := s.is(i, quote)
	closed := i
	for closed-i < 3 && (s.is(closed, quote) || oneOf(s.at(closed), "])*")) {
		closed++
	}
	next := s.skip(closed, blank)
	if note := s.span(next+1, digit, ", "); quoted && s.at(next) == '[' && s.follows(note, "]:") {
		next = note + 1 // Joi marks each refused key: "password" [1]: "…".
	}
	if quoted || s.follows(i, "</key>") || s.at(i) == ',' {
		if end := s.valueField(k, closed); end > 0 {
			return end
		}
	}
	switch b := s.at(next); {
	case s.follows(next, "==") && isWordy(s.wordAt(s.span(next, blank, "="))) && !s.is(s.span(next, letter|blank, "="), digit):
		return 0 // Code compares it with a variable.
	case b == '=' || s.follows(next, ":=") || s.follows(next, "->"):
		return s.assigned(k, s.span(next+1, 0, "=>"), false)
	case b == ':':
		// "…/oauth/token: 401" and "/token:12:7" end a URL, and "token://" starts one.
		endsPath := !quoted && s.at(s.spanBack(k.start, tokenChar, "")-1) == '/' && (s.at(next+1) == ' ' || s.is(next+1, digit))
		if endsPath || s.at(next+1) == ':' || s.follows(next, "://") {
			return 0
		}
		return s.assigned(k, next+1, !quoted || s.at(next+1) == ' ' && s.is(next+2, letter))
	case b == ',' && quoted:
		return s.pairValue(k, s.skip(next+1, space))
	case b == '(' && next == i && k.kind == numberKey && isCoordinates(s.text[next:s.span(next, digit, "(-.")]):
		return s.value(k, next, false)
	case b == '(' && s.is(next+1, quote) && next == i && (k.kind == passwordKey || k.kind.isPersonal() && k.kind >= numberKey && s.precedes(k.start, "set")):
		return s.value(k, next+1, false)
	}
	if opening := s.spanBack(k.start, tokenChar, ":."); s.at(opening-1) == '<' {
		return s.element(k, i)
	}
	if quoted && s.is(i-1, foreign) && s.is(i+1, wordChar) && !s.is(s.spanBack(k.start, wordChar, "")-1, quote) {
		return s.value(k, i, false)
	}
	if closed == i && (next > i || s.is(i-1, foreign)) || s.at(i) == '+' && k.kind == schemeKey {
		return s.spoken(k, max(next, s.span(i, 0, "+")))
	}
	return 0
}

// pathValue removes the segment of a route that follows a secret name: /reset/token/a8Kd92Ls.
func (s *scanner) pathValue(k key, start int) int {
	end := s.span(start, tokenChar, "")
	value := s.text[start:end]
	if k.kind >= tokenKey && (looksLikePassword(value) && !isName(value) || s.precedes(k.end, "otp") && only(value, digit) && len(value) > 3) {
		s.remove(start, end, Secret)
	}
	return 0
}

// assigned removes the value after the separator that ends at i.
func (s *scanner) assigned(k key, i int, mayBeProse bool) int {
	start := s.skip(i, blank)
	if k.kind.isPersonal() && s.at(start) == '\n' {
		return s.personalBlock(k, start)
	}
	if s.at(start) == '\n' || (s.at(start) == '|' || s.at(start) == '>') && s.at(start+1) == '\n' {
		return s.block(k, start)
	}
	if start > i && s.at(i-1) == '=' && !s.is(k.end, blank) && s.startsPair(start) {
		return 0 // An empty value, and the next key.
	}
	return s.value(k, start, mayBeProse || start > i && !s.is(k.end, quote))
}

// block removes a value that starts on the next line, as in YAML or indented JSON.
func (s *scanner) block(k key, i int) int {
	literal, end := s.at(i) != '\n', 0
	for i = s.span(i, 0, "|>"); s.at(i) == '\n'; i = s.lineEnd(end) {
		start := s.skip(i+1, blank)
		switch {
		case s.follows(start, "- "):
			end = max(s.value(k, start+2, false), start)
		case literal && start > i+1:
			end = s.remove(start, s.lineEnd(start), k.kind.removedAs())
		case end == 0 && !s.lineAt(start).isFrame && s.at(s.span(start, tokenChar, "")) != ':':
			return s.value(k, start, true)
		default:
			return end
		}
	}
	return end
}
