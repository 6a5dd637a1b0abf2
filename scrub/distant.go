package scrub

import "strings"

const (
	// maxDistance is the most words that may stand between a key and a value that is announced.
	maxDistance = 10
	// maxRemark is the same for a value that only a colon or a bracket sets off.
	maxRemark = 4
	// passwordMarks may stand within an unquoted password.
	passwordMarks = "!#$%*+@^~"
)

var (
	// valueIntroducers announce a value, whatever stands between them and the key.
	valueIntroducers = words("value got received equal equals provided given entered typed supplied submitted")
	// settingVerbs make "to" and "as" announce a value: "was set to".
	settingVerbs = words("set changed updated reset equal equals defaults defaulted evaluated resolved resolves configured read saved stored")
)

// distantValue removes a secret that stands a few words after its key, as in `"password" with value "…"`,
// "the PIN you entered was 4821" and "token expired (a8Kd92Ls)". It returns where the scan goes on, or 0.
func (s *scanner) distantValue(k key) int {
	previous, isSubject, inAside := "", true, false
	for i, n := k.end, 0; n < maxDistance; n++ {
		start := s.span(i, blank|quote, "]):,(|-")
		if gap := s.text[i:start]; n <= maxRemark && (strings.ContainsAny(gap, ":(|") || gap == " - ") && s.isSecretAfterRemark(k, start, n <= 1 || inAside) {
			return s.remove(start, s.span(start, tokenChar, passwordMarks), &k.Rule)
		}
		word := s.wordAt(start)
		if i = start + len(word); word == "" {
			if i = s.skip(start, digit); i == start {
				return 0
			}
			continue
		}
		if n == 0 && factNames.has(word) && !strings.EqualFold(word, "field") {
			return 0
		}
		isSet := settingVerbs.has(previous)
		isVerb := strings.EqualFold(word, "is") || strings.EqualFold(word, "was")
		isCopula := isVerb && (isSubject || isSet) || (word == "to" || word == "as") && (n == 0 || isSet) || word == "be" && previous == "to" && isSubject
		if valueIntroducers.has(word) || isCopula {
			if end := s.announcedValue(k, s.span(i, blank, ":=,")); end > 0 {
				return end
			}
		}
		inAside = inAside || word == "for" || word == "of"
		isSubject = isSubject && (inAside || isOrdinaryWord(word) || valueIntroducers.has(word)) && (!factNames.has(word) || inAside || word == "field")
		previous, i = word, s.span(i, tokenChar, "")
	}
	return 0
}

// announcedValue removes what stands at start if it may be the value of a secret key.
func (s *scanner) announcedValue(k key, start int) int {
	if end := s.delimitedEnd(start); end > 0 && !s.is(start-1, wordChar) {
		from, to := s.unquote(start, end)
		if s.at(from) == '[' && s.at(to-1) == ']' && PlaceholderLen(s.text[from:to]) == 0 {
			from, to = from+1, to-1
		}
		if isUnquoted := !s.is(from-1, quote) && isShort(from, to); isUnquoted && (isCodeText(s.text[from:to]) || strings.Contains(s.text[from:to], " ")) {
			return 0
		}
		return s.quotedValue(k, from, to)
	}
	end := s.span(start, tokenChar, passwordMarks)
	value := s.text[start:end]
	isCode := k.isChosen && only(value, digit) && len(value) >= 4 && !s.continues(end) && !units.has(s.wordAt(end+1))
	isIdentifier := !k.isChosen && (isName(value) || s.at(end) == '.' && s.is(end+1, letter))
	if isCode || looksLikePassword(value) && !isQuantity(value) && !isErrorCode(value) && !isIdentifier {
		return s.remove(start, s.valueEnd(start, s.percentDepth(start-1)), &k.Rule)
	}
	return 0
}

// isSecretAfterRemark tells the secret in "password for admin: hunter2" from the detail in "password reset failed: PGRST116".
func (s *scanner) isSecretAfterRemark(k key, start int, isAboutKey bool) bool {
	end := s.span(start, tokenChar, passwordMarks)
	value, goesOn := s.text[start:end], oneOf(s.at(end), ":=./") && s.is(end+1, alnum)
	isDetail := classesOf(value)&lower == 0 || isErrorName(value) || isQuantity(value)
	return looksLikePassword(value) && !goesOn && !isDetail && (!isName(value) || k.isChosen && isAboutKey)
}

// isQuantity reports a number with its unit, such as 5000ms.
func isQuantity(value string) bool { return units.has(strings.TrimLeft(value, "0123456789")) }

var units = words("ms s sec seconds min minutes bytes bits characters chars digits")
