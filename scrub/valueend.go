package scrub

import "strings"

// extent says where an unquoted value ends.
type extent uint8

const (
	oneWord      extent = iota // at a space, unless more of a code or of a chosen secret follows
	phrase                     // after all the words of a passphrase
	clause                     // before the next field, or at the end of its line or object
	credentials                // after a scheme and what follows it
	cookieList                 // after the last of its name=value pairs
	accountWords               // after one word, or several capitalised ones
	nameWords                  // before the sentence goes on
	addressWords               // the same, with numbers among the words
	numberGroups               // after the groups of a number or a date
)

// valueEnd is bareEnd, but stops before the position of a frame.
func (s *scanner) valueEnd(start int, level depth) int {
	end := s.bareEnd(start, level, false)
	if position := s.positionAt(end); position < end && position > start && s.lineAt(start).file.end == position {
		return position
	}
	return end
}

// restOfValue takes in what goes on after the first word of a secret: the groups of a
// code, the words of a passphrase, the items of a list.
func (s *scanner) restOfValue(k key, start, end int) int {
	if k.extent == clause {
		return s.clauseEnd(start, end)
	}
	if s.at(start-1) == '=' {
		end = s.spacedPairEnd(end, s.percentDepth(start-1), false)
	}
	first, isPhrase := s.text[start:end], k.extent == phrase
	isDigits := only(first, digit|joiner) || first == placeholders[Number]
	isChosenWord := (only(first, letter|foreign) || first == placeholders[Personal]) && k.isChosen && s.at(start-1) == ' '
	for {
		next := end + 1
		if k.plural && s.follows(end, ", ") {
			next++
		} else if s.at(end) != ' ' {
			return end
		}
		itemEnd := s.span(next, tokenChar|foreign, "!#$%*+/@^")
		item := s.text[next:itemEnd]
		if item == "" || oneOf(s.at(itemEnd), "=:") || proseWords.has(item) && !isPhrase {
			return end
		}
		inList := next > end+1 && (!only(item, letter|foreign) || s.at(itemEnd) != ' ')
		inPhrase := (isPhrase || isChosenWord) && s.is(next, wordChar) && !isInflected(item)
		inCode := isDigits && only(item, digit) && s.dateEnd(next) == 0
		if !inList && !inPhrase && !inCode && !authSchemes.has(s.text[start:end]) {
			return end
		}
		end = itemEnd
	}
}

// clauseEnd moves the end of a value's first word to the end of its clause.
func (s *scanner) clauseEnd(start, end int) int {
	isID := countDigits(s.text[start:end]) > 0 || s.text[start:end] == placeholders[Secret]
	if s.at(start-1) == '=' && isID && isOrdinaryWord(s.wordAt(end+1)) {
		return end // An id within a sentence: "plate=X1 is unknown".
	}
	for level := s.percentDepth(s.skipBack(start, blank) - 1); ; {
		next := s.span(end, blank, ",;.:")
		if !s.is(next-1, blank) || next == end || s.startsField(s.span(next, quote, "")) {
			return end
		}
		wordEnd := s.valueEnd(next, level)
		if s.is(next, quote) && s.is(next+1, wordChar) {
			wordEnd = min(s.quotedEnd(next)+1, len(s.text))
		}
		if wordEnd == next {
			return end
		}
		end = wordEnd
	}
}

// wordsEnd is the end of unquoted personal data. It stops before the next key, and before the sentence goes on.
func (s *scanner) wordsEnd(k key, start int) int {
	if !s.is(start, wordChar) && !oneOf(s.at(start), "+-@#([_") {
		return start
	}
	limit := min(start+lookAround, len(s.text))
	end := s.valueWordEnd(k, start, start)
	for end < limit {
		next, word := end, s.spanBack(end, wordChar, "")
		isAbbreviation := end-word <= len("Str") && (s.is(word, upper|foreign) || k.extent == numberGroups && s.is(end+2, upper))
		if s.at(end) == '.' && isAbbreviation || s.at(end) == ',' && k.extent != accountWords {
			next++
		}
		if s.at(next) == ' ' {
			next++
		}
		wordEnd := s.valueWordEnd(k, next, start)
		if next == end || s.startsField(next) || s.startsSpacedKey(next) || !s.continuesValue(k, next, wordEnd, s.at(end) == ',') {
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
		case k.extent == numberGroups && s.is(end-1, digit) && s.isOtherScript(end) && s.anyLiteralEnd(end, dateUnits) == 0:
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

// startsField reports whether "key=" or "key:" stands at i. The key may end in a quote.
func (s *scanner) startsField(i int) bool {
	end := s.span(s.span(i, tokenChar|foreign, ".[]"), quote, "")
	return s.is(i, letter|foreign|joiner) && (s.at(end) == ':' || s.at(s.span(end, blank, "")) == '=')
}

// startsSpacedKey reports whether a personal key of several words stands at i, as "Date of birth:" does.
func (s *scanner) startsSpacedKey(i int) bool {
	end := i
	for end-i < len("social security number") && s.is(end, letter|foreign|blank) {
		end++
	}
	k := s.keyIn(personalKeys, end)
	return oneOf(s.at(end), ":=") && k.keyKind != nil && k.start == i
}

// continuesValue reports whether the word from start to end is more of a value.
func (s *scanner) continuesValue(k key, start, end int, afterComma bool) bool {
	word := s.text[start:end]
	switch present := classesOf(word); {
	case present&wordChar == 0:
		return false
	case present&digit != 0 || word[0] == '[':
		return k.extent == numberGroups || k.extent == addressWords || word[0] == '[' || k.extent == nameWords && !afterComma && !k.isAmbiguous()
	case k.extent == numberGroups:
		return len(word) <= 4 && only(word, upper) || months.has(word[:min(len(word), 3)]) && s.is(s.span(end, blank, ",."), digit)
	case s.is(start, upper):
		return !complaintWords.has(word) && (s.at(start-2) != '.' || !isOrdinaryWord(word))
	case s.afterParticles(start) > start:
		return true
	}
	mayGoOn := k.extent != accountWords && (!afterComma || k.extent == addressWords && s.is(start, foreign))
	return mayGoOn && !isOrdinaryWord(word) && !isInflected(word)
}

var dateUnits = strings.Fields("年 月 日 년 월 일")

var months = words("jan feb mar apr may jun jul aug sep oct nov dec mär mai okt dez ene abr ago dic avr")
