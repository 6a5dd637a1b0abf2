package scrub

import "strings"

// These methods find a key, and the place of its value in whichever syntax follows it.

// namedValue removes the value of the key whose last word reaches from start to end and
// has the given classes. It returns where the scan goes on.
func (s *scanner) namedValue(start, end int, present class) int {
	word, next := s.text[start:end], 0
	if s.ownKeys != nil && s.ownKeys.mayEnd(word) {
		next = s.afterKey(s.keyIn(s.ownKeys, end))
	}
	if next == 0 && secretKeys.mayEnd(word) {
		next = s.afterKey(s.secretKey(end))
	}
	if next == 0 && present&(joiner|upper) != 0 && s.isAssigned(end) && s.keyIn(secretKeys, end).keyKind == nil {
		next = s.afterKey(s.keyWithin(end))
	}
	if next == 0 && s.mayFollowPersonalKey(end) && personalKeys.mayEnd(word) {
		next = s.afterKey(s.personalKey(end))
	}
	return max(next, end)
}

// mayFollowPersonalKey reports whether what stands at i may lead to a personal key's value.
// A plain word does only after "user name", and as SQL's "like".
func (v *view) mayFollowPersonalKey(i int) bool {
	if v.at(i) != ' ' || !v.is(i+1, lower) {
		return v.at(i) != '/'
	}
	return v.at(i-2)|0x20 == 'm' && v.precedes(i, "name") || v.at(i+1) == 'l' && v.follows(i, " like ")
}

// isAssigned reports whether = or : follows the name that ends at end, perhaps after a quote.
func (v *view) isAssigned(end int) bool {
	b := v.at(end)
	if classes[b]&quote != 0 {
		b = v.at(end + 1)
	}
	return b == '=' || b == ':'
}

// secretKey finds the built-in secret key that ends at end.
func (s *scanner) secretKey(end int) key {
	k := s.keyIn(secretKeys, end)
	if k.keyKind == nil || s.isOtherToken(k) {
		return key{}
	}
	return k
}

// personalKey finds the personal key that ends at end.
func (s *scanner) personalKey(end int) key {
	if s.at(end) == '=' && s.precedes(end, "[name") && s.is(end-len("[name")-1, tokenChar) {
		return key{} // A selector names a field: input[name=city].
	}
	k := s.keyIn(personalKeys, end)
	switch {
	case k.keyKind == nil:
	case k.notAfter != nil && k.notAfter.has(s.partBefore(k.start)):
	case k.onlyNear != nil && (k.plural || !s.isAssigned(end) || !s.hasKeyNear(k, k.onlyNear)):
	default:
		return k
	}
	return key{}
}

// isKey reports whether a built-in key ends at end.
func (s *scanner) isKey(end int) bool {
	return s.keyIn(secretKeys, end).keyKind != nil || s.keyIn(personalKeys, end).keyKind != nil
}

// partBefore is the word before i in a compound name or a sentence: "file" in fileName, FILE_NAME and "file name".
func (v *view) partBefore(i int) string {
	if oneOf(v.at(i-1), "_-. ") {
		i--
	}
	start := v.spanBack(i, lower|digit, "")
	if start == i {
		start = v.spanBack(i, upper, "")
	} else if v.is(start-1, upper) {
		start--
	}
	return v.text[start:i]
}

// hasKeyNear reports whether a key in the set stands near k, in the same object or as the key of that object.
func (s *scanner) hasKeyNear(k key, set wordSet) bool {
	const reach = 160
	from, to := max(k.start-reach, 0), min(k.end+reach, len(s.text))
	from += strings.LastIndexByte(s.text[from:k.start], '}') + 1
	if n := strings.IndexByte(s.text[k.end:to], '}'); n >= 0 {
		to = k.end + n
	}
	for i := from; i < to; i++ {
		if oneOf(s.text[i], ":=") && set.has(s.wordBefore(s.spanBack(i, quote, ""))) {
			return true
		}
	}
	return false
}

// isOtherToken reports a token that is no secret: max_tokens, a parser's "Unexpected token" and Angular's InjectionToken.
func (s *scanner) isOtherToken(k key) bool {
	if !s.follows(k.start, "token") {
		return false
	}
	before := s.partBefore(k.start)
	return k.plural && counts.has(before) || tokenSenses.has(before) && s.at(k.start-1) != '_'
}

// afterKey removes the value of a key, if k is one, and returns where the scan goes on, or 0.
func (s *scanner) afterKey(k key) int {
	if k.keyKind == nil || k.start > 0 && PlaceholderLen(s.text[k.start-1:]) > 0 && s.at(k.end+1) != '=' {
		return 0 // The word in [token] is no key, unlike that in user[token]=….
	}
	next := s.adjacentValue(k)
	if next == 0 && !k.isPersonal() && !k.isAmbiguous() && k.extent != cookieList {
		return s.distantValue(k)
	}
	return next
}

// quotedKeyVerbs stand between a quoted key and its quoted value: "city" is "Leeds".
var quotedKeyVerbs = []string{"' is '", "' was '", "' to '", "' equals '"}

// adjacentValue finds the value in whichever syntax follows a key.
func (s *scanner) adjacentValue(k key) int {
	i := k.end
	if s.at(i) == '/' {
		return s.pathValue(k, i+1)
	}
	if s.is(i, quote) && s.is(i+1, space) && !k.isAmbiguous() {
		if value := s.anyLiteralEnd(i, quotedKeyVerbs); value > 0 {
			return s.value(k, value-1, false)
		}
	}
	if index := s.span(i+1, digit, ""); s.at(i) == '[' && s.at(index) == ']' {
		i = index + 1
	}
	quoted, closed := s.is(i, quote), i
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
		endsPath := !quoted && s.endsPath(k) && (s.at(next+1) == ' ' || s.is(next+1, digit))
		if endsPath || s.at(next+1) == ':' || s.follows(next, "://") {
			return 0
		}
		return s.assigned(k, next+1, !quoted || s.at(next+1) == ' ' && s.is(next+2, letter))
	case b == ',' && quoted:
		return s.pairValue(k, s.skip(next+1, space))
	case b == '(' && next == i && !k.isAmbiguous():
		return s.argument(k, next)
	case s.at(s.spanBack(k.start, tokenChar, ":.")-1) == '<':
		return s.element(k, i)
	case quoted && s.is(i-1, foreign) && s.is(i+1, wordChar) && !s.is(s.spanBack(k.start, wordChar, "")-1, quote):
		return s.value(k, i, false) // A script without spaces puts the quote against the key.
	case closed == i && (next > i || s.is(i-1, foreign)) || s.at(i) == '+' && !k.isPersonal() && k.isAmbiguous():
		return s.spoken(k, max(next, s.span(i, 0, "+")))
	}
	return 0
}

func (s *scanner) endsPath(k key) bool { return s.at(s.spanBack(k.start, tokenChar, "")-1) == '/' }

// argument removes the key's value from the bracket at open, as in setCity("…") and LatLng(52.37, 4.89).
func (s *scanner) argument(k key, open int) int {
	switch {
	case s.is(open+1, quote) && (k.isChosen || s.precedes(k.start, "set")):
		return s.value(k, open+1, false)
	case isCoordinates(s.text[open:s.span(open, digit, "(-.")]):
		return s.value(k, open, false)
	}
	return 0
}

// pathValue removes the segment of a route that follows a secret name: /reset/token/a8Kd92Ls.
func (s *scanner) pathValue(k key, start int) int {
	end := s.span(start, tokenChar, "")
	value := s.text[start:end]
	isCode := k.isChosen && only(value, digit) && len(value) > 3
	if !k.isAmbiguous() && (isCode || looksLikePassword(value) && !isName(value)) {
		s.remove(start, end, &k.Rule)
	}
	return 0
}

// assigned removes the value after the separator that ends at i.
func (s *scanner) assigned(k key, i int, mayBeProse bool) int {
	start := s.skip(i, blank)
	if newline := s.span(start, 0, "|>"); s.at(newline) == '\n' {
		return s.block(k, newline, newline > start)
	}
	if start > i && s.at(i-1) == '=' && !s.is(k.end, blank) && s.startsPair(start) {
		return 0 // An empty value, and the next key.
	}
	return s.value(k, start, mayBeProse || start > i && !s.is(k.end, quote))
}

// block removes a value that starts after the newline at i: one on a line of its own, or
// the indented lines of YAML. A literal one was announced by | or >.
func (s *scanner) block(k key, i int, isLiteral bool) int {
	start := s.skip(i+1, blank)
	isItem, isField := s.follows(start, "- "), s.startsField(s.span(start, quote, ""))
	switch {
	case start == len(s.text) || s.lineAt(start).isFrame:
		return 0
	case !isLiteral && !isItem && !isField:
		return s.value(k, start, true)
	case k.isAmbiguous() && k.extent != addressWords:
		return 0
	}
	keyStart := s.spanBack(k.start, tokenChar|quote, "")
	indent, end := keyStart-s.spanBack(keyStart, blank, ""), i
	for s.at(end) == '\n' {
		next := s.skip(end+1, blank)
		if next-end-1 <= indent && !s.follows(next, "- ") || s.follows(next, "at ") {
			break
		}
		end = s.lineEnd(next)
	}
	if isItem {
		start += len("- ")
	}
	if end <= start {
		return 0
	}
	return s.remove(start, end, &k.Rule)
}
