package scrub

import (
	"strings"

	"github.com/clienterrors/clienterrors/scrub/frame"
)

// minNumber is the fewest digits that make a phone, card or account number.
const minNumber = 7

// numbers looks at each group of digits in a run.
func (s *scanner) numbers(start, end int) {
	for i := max(start, s.numbersFrom); i < end; i++ {
		if classes[s.text[i]]&digit == 0 {
			continue
		}
		groupEnd := s.skip(i, digit)
		mayGoOn := s.is(groupEnd, foreign) || s.digitSoon(groupEnd) && oneOf(s.text[groupEnd], " .-:()+/x")
		if groupEnd-i >= minNumber || mayGoOn {
			groupEnd = s.number(i, groupEnd)
			s.numbersFrom = groupEnd
		}
		i = groupEnd - 1
	}
}

// digitSoon reports whether more digits are near enough to i to be part of the same thing.
func (v *view) digitSoon(i int) bool { return v.is(i+1, digit) || v.is(i+2, digit) || v.is(i+3, digit) }

// number decides what starts with the digits from start to groupEnd, and returns how far it read.
func (s *scanner) number(start, groupEnd int) int {
	if groupEnd-start < minNumber && s.at(start-1) == '/' && s.isStatusAfterPath(groupEnd) {
		return groupEnd
	}
	international := s.at(start-1) == '+' && !s.is(start-2, alnum)
	if !international {
		if !s.precedes(start, "://") {
			if end := max(s.dateEnd(start), s.timeEnd(start), s.errorCodeEnd(start), s.versionEnd(start)); end > 0 {
				return end
			}
		}
		if end := s.ipv4End(start); end > 0 {
			s.removeIP(start, end)
			return end
		}
	}
	if s.at(start-1) == ':' && s.at(groupEnd) == ' ' && s.isPosition(start, groupEnd) {
		return groupEnd
	}
	end, digits := s.numberEnd(start, international)
	if digits < minNumber || s.field == idTag {
		return groupEnd
	}
	if s.isDebugNumber(start, end, digits) {
		return end
	}
	if s.at(start-1) == '(' && s.at(groupEnd) == ')' && groupEnd < end {
		start--
	}
	if s.at(start-1) == '+' && !s.is(start-2, alnum) {
		start--
	}
	return s.remove(start, end, numberRule)
}

// numberEnd reads groups of digits with single separators or a bracketed area code between them.
func (s *scanner) numberEnd(start int, international bool) (end, digits int) {
	for group := start; ; {
		end = s.skip(group, digit)
		digits += end - group
		next := end
		if s.at(next) == ')' && (s.at(group-1) == '(' || s.precedes(group, "(+")) && end-group <= 5 {
			next++
		}
		// A slash may follow an area code: 030/555 0134.
		afterAreaCode := digits <= 6 && (international || s.at(start) == '0' && digits > 2 && s.is(start-1, blank))
		if oneOf(s.at(next), " .-+") || s.at(next) == '/' && afterAreaCode && s.field != Route {
			next++
		} else if s.follows(next, "ー") { // Japanese keyboards give this for a dash.
			next += len("ー")
		}
		if s.at(next) == '(' {
			closing := s.skip(next+1, digit)
			if s.at(closing) == ')' && closing-next <= 6 && (s.is(closing+1, digit) || oneOf(s.at(closing+1), " .-") && s.is(closing+2, digit)) {
				next++
			}
		}
		if next == end || !s.is(next, digit) || s.isStatusAfterPath(end) {
			return end, digits
		}
		if !international && (s.at(next-1) != '.' && s.ipv4End(next) > 0 || s.at(next-1) == ' ' && (s.dateEnd(next) > 0 || s.follows(s.skip(next, digit), ".0."))) ||
			s.at(next-1) == ' ' && s.timeEnd(next) > 0 {
			return end, digits
		}
		group = next
	}
}

// isStatusAfterPath reports whether the space at i stands between a path and a status, as in "GET /orders/1042 200".
func (v *view) isStatusAfterPath(i int) bool {
	status, end := v.group(i + 1)
	if v.at(i) != ' ' || status != 0 && status < 100 || status > 599 || end-i > len(" 200") || v.continues(end) || v.at(end) == ' ' && v.is(end+1, digit) && !v.is(v.skip(end+1, digit), letter) {
		return false
	}
	path := v.pathBefore(i)
	return strings.HasPrefix(path, "/") || strings.Contains(path, "://")
}

// isDebugNumber reports whether a long number is part of a frame or of a script's name.
func (s *scanner) isDebugNumber(start, end, digits int) bool {
	unbroken := end-start == digits
	if unbroken && s.isPosition(start, end) || s.inHost(start, end) {
		return true
	}
	if s.precedes(s.spanBack(start, tokenChar, "."), "wasm://wasm/") && digits <= frame.MaxDigits {
		return true
	}
	if s.inFileName(start, end) {
		// Bundlers join an id and a hash; a phone number has more and shorter groups.
		return strings.Count(s.text[start:end], "-") < 2 || s.is(end, letter) || end-s.skipBack(end, digit) > 4
	}
	inName := s.is(start-1, letter) || s.at(start-1) == '_' || s.at(start-1) == '$'
	return unbroken && (inName || digits <= frame.MaxDigits && s.at(start-1) != '(') && s.inFunction(start, end)
}

// codeNames come before a long number that is an error's code or a column.
var codeNames = words("errno errcode errorcode hresult ntstatus col colno column columnnumber")

// maxDigestDigits is the length of the 32-bit number that Next.js gives a server's error.
const maxDigestDigits = 10

// errorCodeEnd is the end of the code at start, as in 0x80004005, -2147024891 or AADSTS7000215, or 0.
func (s *scanner) errorCodeEnd(start int) int {
	if s.follows(start, "0x") && !s.is(start-1, alnum) {
		if end := s.span(start+2, hexDigit, ""); end-start <= len("0x80004005") && !s.is(end, alnum) {
			return end
		}
	}
	if end := s.skip(start, digit); end-start >= minNumber && end-start <= maxDigestDigits && !s.continues(end) && !s.is(end+1, digit) {
		nameEnd := s.spanBack(start, blank|quote, ":=#-(")
		// A code is capitals and seven digits, as AADSTS7000215 is. A document's number has fewer capitals, and no zeros to pad it.
		isPrefixed := end-start == minNumber && (start-s.spanBack(start, upper, "") > 3 || s.is(start-1, upper) && s.follows(start, "000"))
		isNamed := codeNames.has(s.wordBefore(nameEnd)) || s.precedes(nameEnd, "error code") || s.precedes(nameEnd, "error_code")
		if isPrefixed || isNamed && end-start <= frame.MaxDigits || s.precedes(nameEnd, "digest") {
			return end
		}
	}
	if s.follows(start-1, "-214") && !s.is(start-2, alnum) && s.skip(start, digit) == start+10 {
		return start + 10
	}
	return 0
}
