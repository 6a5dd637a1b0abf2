package scrub

import (
	"strings"
	"unicode/utf8"
)

// These methods find where an unquoted name, address or date ends.

// wordsEnd is the end of an unquoted value that may have several words. It stops
// before the next key, and before the sentence goes on.
func (s *scanner) wordsEnd(k key, start int) int {
	limit := min(start+lookAround, len(s.text))
	end := s.valueWordEnd(k, start, start)
	for end < limit {
		next := end
		word := s.spanBack(next, wordChar, "")
		isAbbreviation := s.at(next) == '.' && next-word <= len("Str") && s.is(word, upper|foreign)
		if isAbbreviation || s.at(next) == '.' && k.kind == numberKey && next-word <= 2 && s.is(next+2, upper) || s.at(next) == ',' && k.kind != accountKey && k.kind != userNameKey {
			next++
		}
		if s.at(next) == ' ' {
			next++
		}
		wordEnd := s.valueWordEnd(k, next, start)
		if next == end || wordEnd == next || s.startsField(next) || s.startsSpacedKey(next) || !s.continuesValue(k, next, wordEnd, s.at(end) == ',') {
			break
		}
		end = wordEnd
	}
	return end
}

// valueWordEnd is the end of the word at i, in a value that began at start.
func (s *scanner) valueWordEnd(k key, i, start int) int {
	end := i
	for limit := min(i+lookAround, len(s.text)); end < limit; {
		b, closing := s.text[end], s.span(end+1, digit, "+")
		switch {
		case k.kind <= numberKey && s.is(end-1, digit) && end > i && s.isOtherScript(end) && s.anyLiteralEnd(end, dateUnits) == 0:
			return end
		case b == '[' && PlaceholderLen(s.text[end:]) > 0:
			end += PlaceholderLen(s.text[end:])
		case b == '(' && closing > end+1 && s.at(closing) == ')':
			end = closing + 1
		case s.is(end, tokenChar|foreign) || oneOf(b, "+#@*") || b == symbol || s.percentDepth(end) > s.percentDepth(start-1) && b != '\n':
			end++
		case oneOf(b, "./'\\") && end > i && s.is(end+1, wordChar), b == ':' && s.is(end-1, digit) && s.is(end+1, digit):
			end++
		default:
			return end
		}
	}
	return end
}

// startsField reports whether "key=" or "key:" stands at i.
func (s *scanner) startsField(i int) bool {
	end := s.span(i, tokenChar|foreign, ".[]")
	return s.is(i, letter|foreign|joiner) && (s.at(end) == ':' || s.at(s.span(end, blank, "")) == '=')
}

// startsSpacedKey reports whether a personal key of several words stands at i, as "Date of birth:" does.
func (s *scanner) startsSpacedKey(i int) bool {
	end := i
	for end-i < len("social security number") && s.is(end, letter|foreign|blank) {
		end++
	}
	k := s.keyIn(personalKeys, end)
	return oneOf(s.at(end), ":=") && k.kind != notKey && k.start == i
}

// continuesValue reports whether the word from start to end is more of a value.
func (s *scanner) continuesValue(k key, start, end int, afterComma bool) bool {
	word := s.text[start:end]
	isNumeric := k.kind == numberKey || k.kind == longNumberKey || k.kind == positionKey
	switch present := classesOf(word); {
	case present&wordChar == 0:
		return false
	case present&digit != 0 || word[0] == '[':
		return isNumeric || k.kind == addressKey || word[0] == '[' || !afterComma && k.kind == personKey
	case isNumeric:
		return len(word) <= 4 && only(word, upper) || months.has(word[:min(len(word), 3)]) && s.is(s.span(end, blank, ",."), digit)
	case s.is(start, upper):
		return !complaintWords.has(word) && (s.at(start-2) != '.' || !isOrdinaryWord(word))
	case nameParticles.has(word) && s.at(end) == ' ' && (s.is(end+1, upper) || nameParticles.has(s.wordAt(end+1))):
		return true
	}
	_, size := utf8.DecodeRuneInString(word)
	return k.kind != accountKey && k.kind != userNameKey && (!afterComma || size > 1 && k.kind == addressKey) && !isOrdinaryWord(word) && !isInflected(word)
}

var dateUnits = strings.Fields("年 月 日 년 월 일")

var months = words("jan feb mar apr may jun jul aug sep oct nov dec mär mai okt dez ene abr ago dic avr")
