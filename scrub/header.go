package scrub

// credentials removes what follows the scheme of an Authorization value, and returns
// where the scan goes on, or 0 if there is no scheme.
func (s *scanner) credentials(k key, start int) int {
	schemeEnd := s.span(start, tokenChar, "")
	scheme := s.text[start:schemeEnd]
	value := s.span(schemeEnd, blank, "+")
	if value == schemeEnd || value == len(s.text) {
		if authSchemes.has(scheme) && !oneOf(s.at(schemeEnd), "=:.") {
			return schemeEnd
		}
		return 0
	}
	if !authSchemes.has(scheme) {
		next := s.text[value:s.span(value, tokenChar, "")]
		if !s.is(start, upper) || !isWordy(scheme) || proseWords.has(scheme) || len(next) < 6 && !s.startsPair(value) ||
			isWordy(next) && !s.startsPair(value) && (proseWords.has(next) || isInflected(next) || s.at(value+len(next)) == ' ') {
			return 0
		}
	}
	if end := s.parametersEnd(value); end > value {
		return s.remove(value, end, &k.Rule)
	}
	afterScheme := keyKind{Rule: k.Rule, isChosen: true}
	return max(s.value(key{&afterScheme, start, schemeEnd, false}, value, true), schemeEnd)
}

// parametersEnd is the end of a list such as username="a", nonce="b", or start.
func (s *scanner) parametersEnd(start int) int {
	end := start
	for i := start; ; i = s.span(end, blank, ",") {
		value := s.span(i, tokenChar, "") + 1
		if value == i+1 || s.at(value-1) != '=' || !s.is(value, alnum|quote) || i > start && s.at(end) != ',' {
			return end
		}
		if s.is(value, quote) {
			end = min(s.quotedEnd(value)+1, len(s.text))
		} else {
			end = s.bareEnd(value, s.percentDepth(value-1), true)
		}
	}
}

// cookieValue is the start of the value of the "name=" at i, or 0.
func (s *scanner) cookieValue(i int) int {
	if name := s.span(i, tokenChar|foreign, ".[]$%!#*+~|@:"); name > i && s.at(name) == '=' {
		return name + 1
	}
	return 0
}

func (s *scanner) startsCookie(i int) bool { return s.cookieValue(i) > 0 }

// cookies removes every value of a Cookie or Set-Cookie header, and leaves names and attributes.
func (s *scanner) cookies(k key, i int) (end int) {
	for {
		value := s.cookieValue(i)
		switch {
		case value == 0:
			flag := s.skip(i, letter) // HttpOnly, Secure
			if flag == i || !oneOf(s.at(flag), ";,") {
				return end
			}
			end = flag
		case s.follows(i, "expires=") && s.at(value+3) == ',':
			end = s.span(value+4, alnum|blank, ":-")
		case end > 0 && cookieAttributes.has(s.text[i:value-1]) && (!s.follows(i, "path") || s.at(value) == '/'):
			end = s.span(value, tokenChar, "./")
		case s.is(value, quote) && s.is(value+1, wordChar) && s.percentDepth(value) <= s.percentDepth(value-1):
			end = min(s.remove(value+1, s.quotedEnd(value), &k.Rule)+1, len(s.text))
		default:
			end = s.valueEnd(value, s.percentDepth(value-1))
			if word := s.span(end+1, wordChar, ""); s.at(end) == ' ' && s.at(word) == ';' && !proseWords.has(s.text[end+1:word]) {
				end = word // A space that was left unencoded.
			}
			if s.at(value) == ';' {
				end = value
			} else if !nonValues.has(s.text[value:end]) {
				s.remove(value, end, &k.Rule)
			}
		}
		if !oneOf(s.at(end), ";,&") || s.at(end) == ',' && !s.startsCookie(s.skip(end+1, blank)) {
			return end
		}
		i = s.skip(end+1, blank)
	}
}
