package scrub

// spoken removes a value that follows its key with only a space between them, as in
// "Bearer abc123", "--password hunter" and "postcode LS17 8RW".
func (s *scanner) spoken(k key, start int) int {
	if s.follows(start, "like ") && s.is(start+len("like "), quote) { // SQL
		start += len("like ")
	}
	isOption := s.follows(s.spanBack(k.start, tokenChar, ""), "--")
	isStated := s.precedes(k.end, " is") || s.precedes(k.end, " was")
	switch inner := s.span(start, quote, ""); {
	case start >= len(s.text) || s.endsPath(k) && !s.is(k.start, upper): // POST /token 1500ms
		return 0
	case k.extent == cookieList && s.startsCookie(inner):
		return s.cookies(k, inner)
	case k.extent == cookieList && !isOption || s.startsPair(start) && s.is(s.span(start, tokenChar, "")+1, alnum|quote):
		return 0
	case isOption && s.at(start) != '-', isStated && (k.isNeverProse || k.extent == nameWords && s.is(start, upper|quote)):
		return s.value(k, start, true)
	case k.isNeverProse && (s.at(start-1) == '\t' || s.follows(start, "- ") || s.follows(start, "| ")): // A table or a list.
		return s.value(k, s.span(start, blank, "-|"), false)
	case inner > start:
		// A parser quotes its tokens, and a compiler its names.
		isSyntax := s.follows(k.start, "token") && !isSpokenToken(s.text[inner:s.span(inner, tokenChar|foreign, "")]) && !s.is(k.start-1, tokenChar)
		if isSyntax || k.fitsSpoken == nil && !k.isChosen {
			return 0
		}
		return s.value(k, start, false)
	case k.fitsSpoken == nil:
		return 0
	case k.isPersonal():
		if end := s.wordsEnd(k, start); end > start && !s.startsField(start) && !s.isKey(end) && (k.fitsSpoken(s.text[start:end]) || k.isChosen && s.isSubject(end)) {
			return s.value(k, start, true)
		}
		return 0
	}
	end := s.span(start, tokenChar, "!#$%*+/=@^~")
	word := s.text[start:end]
	isOtherThing := s.dateEnd(start) > 0 || s.continues(end) && classesOf(word)&letter == 0 || s.follows(end, ":/")
	if !s.is(start, alnum) || isOtherThing || !k.fitsSpoken(word) {
		return 0
	}
	return s.remove(start, s.valueEnd(start, s.percentDepth(start-1)), &k.Rule)
}

// subjectVerbs say of a user name that it is taken or unknown.
var subjectVerbs = []string{" is ", " already ", " not found", " does not ", " has "}

func (s *scanner) isSubject(end int) bool { return s.anyLiteralEnd(end, subjectVerbs) > 0 }
