package scrub

import (
	"strings"
	"unicode/utf8"
)

// knownValues removes the known values that start between start and end.
func (s *scanner) knownValues(start, end int, present class) {
	if present&digit != 0 {
		for _, phone := range s.known.phones {
			s.knownPhone(phone, start, end)
		}
	}
	for i := max(start, s.knownFrom); i < end; i++ {
		if i > start && classes[s.text[i]]&lower != 0 && classes[s.text[i-1]]&letter != 0 {
			continue
		}
		if s.known.mayStart(s.text[i], s.at(i+1), s.at(i+2)) && s.isWordBoundary(i) {
			i = max(i, s.knownName(i)-1)
		}
		if present&(digit|joiner|foreign) == 0 && (present&upper == 0 || i == start && only(s.text[start+1:end], lower)) {
			return // The run is a single word.
		}
	}
}

// knownName removes the parts of the name that stand together at start, and returns their end, or 0.
func (s *scanner) knownName(start int) int {
	word, end := s.knownWordAt(start)
	if word == nil || !s.isWordBoundary(end) {
		if last := s.inflectedNameEnd(start); last > 0 && !s.isFramePart(start, last, rare) {
			return s.removeKnown(start, last)
		}
		if word == nil {
			return 0
		}
	}
	rarest, parts, nameEnd := word.rarity, 1, end
	for last, n := word, 1; n < maxKnownWords; n++ {
		next := s.span(end, blank, ".,-_+'")
		following, followingEnd := s.knownWordAt(next)
		if following == nil || following == last && rarest != rare || next-end > len(", ") {
			break
		}
		// Two technical words with nothing between them are an identifier, such as TypeError.
		if rarest = max(rarest, following.rarity); next == end && rarest == technical && s.is(end, alnum) {
			break
		}
		if last, end = following, followingEnd; s.isWordBoundary(end) {
			parts, nameEnd = n+1, end
		}
	}
	switch {
	case !s.isWordBoundary(nameEnd):
		return 0
	case parts > 1:
		if rarest != rare && (s.isFramePart(start, nameEnd, rarest) || nameEnd-start <= len("a.b")) {
			return 0
		}
	case word.rarity == technical || word.rarity == everyday && !s.isWrittenAsName(start, nameEnd) || s.isFramePart(start, nameEnd, word.rarity):
		return 0
	}
	return s.removeKnown(start, nameEnd)
}

func (s *scanner) removeKnown(start, end int) int {
	s.knownFrom = s.remove(start, end, reporterRule)
	return end
}

// knownWordAt returns the longest known word that stands at start, and its end.
func (s *scanner) knownWordAt(start int) (longest *knownWord, end int) {
	for n := range s.known.words {
		if wordEnd := s.spellingEnd(start, s.known.words[n].text); wordEnd > end {
			longest, end = &s.known.words[n], wordEnd
		}
	}
	return longest, end
}

// spellingEnd is the end of word if that stands at i, in any letter case and with any accents, or 0.
func (v *view) spellingEnd(i int, word string) int {
	for _, want := range word {
		got, size := rune(toLower(v.at(i))), 1
		if got >= utf8.RuneSelf {
			got, size = utf8.DecodeRuneInString(v.text[i:])
			got = baseLetter(got)
		}
		if got != want {
			return 0
		}
		i += size
	}
	return i
}

// inflectedNameEnd is the end of a long, rare name at start that has an initial
// before it or a short ending after it, as in "mkowalska" and "Kowalskas", or 0.
func (s *scanner) inflectedNameEnd(start int) int {
	for from := start; from <= start+1 && s.is(start, wordChar); from++ {
		word, end := s.knownWordAt(from)
		if word == nil || word.rarity != rare || len(word.text) < minInflected {
			continue
		}
		if last := s.span(end, lower|foreign, ""); utf8.RuneCountInString(s.text[end:last]) <= 2 && !technicalWords.has(s.text[start:last]) {
			return last
		}
	}
	return 0
}

// isWordBoundary reports whether a word may start or end at i. In a script without
// spaces, that is between any two characters.
func (v *view) isWordBoundary(i int) bool {
	before, after := classes[v.at(i-1)], classes[v.at(i)]
	if before&wordChar == 0 || after&wordChar == 0 || before&digit != after&digit {
		return true
	}
	if (before|after)&foreign == 0 {
		return v.isHump(i)
	}
	last, _ := utf8.DecodeLastRuneInString(v.text[:i])
	next, _ := utf8.DecodeRuneInString(v.text[i:])
	return utf8.RuneStart(v.text[i]) && (isUnspaced(last) || isUnspaced(next))
}

// isFramePart reports whether a word belongs to the code that a frame or a script's
// name describes. Only a rare word in a frame's folder or page is taken for the person.
func (s *scanner) isFramePart(start, end int, r rarity) bool {
	line := s.lineAt(start)
	if !line.isFrame || line.file.start == line.file.end && !s.is(line.start, blank) && !strings.Contains(s.ahead(line.start), "@") {
		return r != rare && s.inFileName(start, end)
	}
	if r != rare || !line.file.holds(start, end) || s.inHost(start, end) || strings.Contains(s.pathBefore(start), "node_modules") {
		return true
	}
	return scriptExtensions.has(extension(s.text[end:s.span(end, tokenChar, ".")]))
}

// isWrittenAsName tells the person in "Hello, Will" from the words in "will retry",
// "Max retries exceeded" and "Al is not a function".
func (s *scanner) isWrittenAsName(start, end int) bool {
	if s.isCodeAround(start, end) {
		return false
	}
	isEnglish := everydayWords.has(s.text[start:end])
	if !isEnglish && (end-start > 2 || s.is(start, upper) && s.is(start+1, lower)) {
		return true
	}
	before := s.spanBack(start, blank, "")
	if oneOf(s.at(before-1), "=") || s.is(start-1, quote) && s.at(end) == s.at(start-1) || s.is(start, upper) && s.at(before-1) != ':' && s.is(before-1, letter) {
		return true
	}
	startsSentence := before == 0 || oneOf(s.at(before-1), ":.!?\n") || s.is(before-1, quote)
	if startsSentence && s.at(end) == ' ' && s.is(end+1, letter) && !personVerbs.has(s.wordAt(end+1)) {
		return false
	}
	return s.is(start, upper) && s.is(start+1, lower)
}

// isCodeAround reports whether a word is part of an identifier or expression, or is one that an engine names.
func (s *scanner) isCodeAround(start, end int) bool {
	if s.is(start-1, alnum) || s.is(end, alnum) || oneOf(s.at(start-1), ".$<_") || oneOf(s.at(end), "([$_") || s.at(end) == '.' && s.is(end+1, letter) {
		return true
	}
	return s.anyLiteralEnd(s.span(end, quote, ""), codeRemarks) > 0 || codeIntroducers.has(s.wordBefore(s.spanBack(start, blank|quote, ":")))
}
