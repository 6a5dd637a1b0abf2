package scrub

import "strings"

// spokenPersonal removes a value that follows its key with only a space between them, as
// in `username "brambleton" is taken` and "postcode LS17 8RW".
func (s *scanner) spokenPersonal(k key, start int) int {
	if s.follows(start, "like ") && s.is(start+len("like "), quote) {
		start += len("like ")
	}
	isOption := s.follows(s.spanBack(k.start, tokenChar, ""), "--") && s.at(start) != '-'
	switch {
	case k.kind == inputKey || k.kind == positionKey || s.startsField(start) || s.at(s.spanBack(k.start, tokenChar, "")-1) == '/':
		return 0
	case s.is(start, quote):
		if k.kind == nameKey && !s.follows(k.start, "n") {
			return 0
		}
		if end := s.span(start+1, tokenChar, "."); s.at(end) == s.at(start) && s.isCodeQuote(k, start+1, end) {
			return 0
		}
		return s.personalValue(k, start, false)
	case isOption:
		return s.personalValue(k, start, true)
	}
	word := s.text[start:s.valueWordEnd(k, start, start)]
	present := classesOf(word)
	var isValue bool
	switch k.kind {
	case numberKey:
		end := s.wordsEnd(k, start)
		isValue = present&digit != 0 && countDigits(s.text[start:end]) >= 3 && !s.follows(k.start, "zip") || s.follows(k.start, "zip") && len(word) == 5 && only(word, digit)
		isValue = isValue && !s.follows(k.start-1, "iphone") && !s.isStatusCode(start, end) && !s.is(start, lower) && s.at(end-1) != ')'
	case addressKey:
		isValue = s.is(start, digit) && len(word) <= 5 && s.is(start+len(word)+1, upper) && !isOrdinaryWord(s.wordAt(start+len(word)+1))
	case userNameKey:
		isValue = present&letter != 0 && !isCodeText(word) && (present&(digit|joiner) != 0 || strings.Contains(word, ".") || s.isSubject(start+len(word)))
	case personKey:
		isValue = s.is(start, upper) && present&lower != 0 && !isOrdinaryWord(word) && !interfaceWords.has(word) && !isComponentName(word) && !s.startsPersonalKey(start)
	case nameKey:
		isValue = s.precedes(k.end, "name is") && s.is(start, upper)
	}
	if !isValue {
		return 0
	}
	return s.personalValue(k, start, true)
}

// isCodeQuote reports whether a quoted word after a key and a space names code, as in
// "Cannot find name 'Foo'" and "cannot handle 'click'".
func (s *scanner) isCodeQuote(k key, start, end int) bool {
	return k.kind == nameKey && !s.precedes(k.end, "is") || s.follows(k.start, "handle") && !s.isSubject(end+1) || isCodeText(s.text[start:end])
}

// isSubject reports whether a sentence goes on at i to say that the word before it is taken or unknown.
func (s *scanner) isSubject(i int) bool {
	return s.follows(i, " is ") || s.follows(i, " already ") || s.follows(i, " not found") || s.follows(i, " does not ") || s.follows(i, " has ")
}
