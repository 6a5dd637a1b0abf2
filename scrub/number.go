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
		if groupEnd-i >= minNumber || oneOf(s.at(groupEnd), " .-:()+/x") {
			groupEnd = s.number(i, groupEnd)
			s.numbersFrom = groupEnd
		}
		i = groupEnd - 1
	}
}

// number decides what starts with the digits from start to groupEnd, and returns how far it read.
func (s *scanner) number(start, groupEnd int) int {
	international := s.at(start-1) == '+' && !s.is(start-2, alnum)
	if !international {
		if end := max(s.dateEnd(start), s.timeEnd(start), s.errorCodeEnd(start), s.versionEnd(start)); end > 0 {
			return end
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
	if digits < minNumber {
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
	return s.remove(start, end, Number)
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
		if next == end || !s.is(next, digit) {
			return end, digits
		}
		if !international && (s.at(next-1) != '.' && s.ipv4End(next) > 0 || s.at(next-1) == ' ' && s.dateEnd(next) > 0) ||
			s.at(next-1) == ' ' && s.timeEnd(next) > 0 {
			return end, digits
		}
		group = next
	}
}

// isDebugNumber reports whether a long number is part of a frame or of a script's name.
func (s *scanner) isDebugNumber(start, end, digits int) bool {
	unbroken := end-start == digits
	if unbroken && s.isPosition(start, end) || s.inHost(start, end) {
		return true
	}
	if s.inFileName(start, end) {
		// Bundlers join an id and a hash; a phone number has more and shorter groups.
		return strings.Count(s.text[start:end], "-") < 2 || s.is(end, letter) || end-s.skipBack(end, digit) > 4
	}
	inName := s.is(start-1, letter) || s.at(start-1) == '_' || s.at(start-1) == '$'
	return unbroken && (inName || digits <= frame.MaxDigits && s.at(start-1) != '(') && s.inFunction(start, end)
}

// errorCodeEnd is the end of the 32-bit code at start, as in 0x80004005 or -2147024891, or 0.
func (s *scanner) errorCodeEnd(start int) int {
	if s.follows(start, "0x") && !s.is(start-1, alnum) {
		if end := s.span(start+2, hexDigit, ""); end-start <= len("0x80004005") && !s.is(end, alnum) {
			return end
		}
	}
	if s.follows(start-1, "-214") && !s.is(start-2, alnum) && s.skip(start, digit) == start+10 {
		return start + 10
	}
	return 0
}
