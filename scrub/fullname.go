package scrub

import (
	_ "embed"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"
)

// givenNames has one name to a line, sorted, in lower case and without accents. It is
// searched where it lies in the binary, so it takes no heap. names/README.md credits it.
//
//go:embed names/given.txt
var givenNames string

// maxNameWords bounds the words of one name.
const maxNameWords = 5

func isGivenName(word string) bool {
	var buffer [40]byte
	name := buffer[:0]
	for _, r := range word {
		if name = utf8.AppendRune(name, baseLetter(r)); len(name) > len(buffer)-utf8.UTFMax {
			return false
		}
	}
	lineAt := func(i int) string {
		start := strings.LastIndexByte(givenNames[:i], '\n') + 1
		return givenNames[start : i+strings.IndexByte(givenNames[i:], '\n')]
	}
	i := sort.Search(len(givenNames), func(i int) bool { return lineAt(i) >= string(name) })
	return i < len(givenNames) && lineAt(i) == string(name)
}

// fullName removes the person's name that starts at start: capitalised words that are no
// words of the trade, of which one is a given name. "Internal Server Error" and "Google Maps" are none.
func (s *scanner) fullName(start int) {
	if s.is(start-1, tokenChar|foreign) || oneOf(s.at(start-1), `.$/\<`) {
		return
	}
	firstEnd := s.nameWordEnd(start)
	if firstEnd == start || !s.isCapital(s.afterParticles(s.nextNameWord(firstEnd))) {
		return
	}
	var parts [maxNameWords]span
	n := 0
	for i := start; n < maxNameWords && s.isCapital(i); n++ {
		end := s.nameWordEnd(i)
		word := s.text[i:end]
		isCode := s.is(end, digit|joiner) || s.at(end) == '(' || len(word) > 1 && len(word) <= len("URL") && only(word, upper) && s.is(start+1, lower)
		isDate := n > 0 && months.has(word) && s.is(end+1, digit)
		if word == "" || isCode || isDate || !mayBeInName(word, n) {
			break
		}
		parts[n] = span{start: i, end: end}
		i = s.afterParticles(s.nextNameWord(end))
	}
	for n > 0 && parts[n-1].end-parts[n-1].start == 1 && s.at(parts[n-1].end) != '.' {
		n-- // A lone capital is an initial only before a dot or more of the name.
	}
	if first := s.firstOfName(parts[:n]); first >= 0 && !s.inScriptFrame(start) {
		s.remove(parts[first].start, parts[n-1].end, fullNameRule)
	}
}

// firstOfName is the index of the word at which a name starts, or -1 if the words are no name.
func (s *scanner) firstOfName(parts []span) int {
	if len(parts) < 2 {
		return -1
	}
	for _, part := range parts {
		word := s.wordAt(part.start)
		if !everydayWords.has(word) && len(word) > 2 && isGivenName(word) && (part == parts[0] || s.isFamilyName(parts[0])) {
			return 0
		}
	}
	// A name that is short or an everyday word counts only before a word that is neither, as in "Mark Okafor" but not "Mark Sale".
	if isGivenName(s.wordAt(parts[0].start)) && s.isFamilyName(parts[1]) && s.is(parts[0].start+1, lower|foreign) {
		return 0
	}
	return -1
}

func (s *scanner) isFamilyName(part span) bool {
	word := s.text[part.start:part.end]
	return !everydayWords.has(word) && !isInflected(word)
}

// mayBeInName reports whether a word may be a name's nth, counted from 0.
func mayBeInName(word string, n int) bool {
	if len(word) == 1 {
		return n > 0
	}
	isProse := proseWords.has(word) && !everydayWords.has(word) && !isGivenName(word)
	return !isTechnical(word) && !isProse && !isComponentName(word)
}

// nameWordEnd is the end of a word such as Ana, Anne-Marie or O'Neill.
func (v *view) nameWordEnd(start int) int {
	end := v.span(start, letter|foreign, "")
	for end > start && end-start < lookAround && (v.at(end) == '-' && v.is(end+1, letter|foreign) || v.at(end) == '\'' && end-start == 1) {
		end = v.span(end+1, letter|foreign, "")
	}
	return end
}

// nextNameWord skips the space after the word that ends at i, and an initial's dot. It is -1 if there is no space.
func (v *view) nextNameWord(i int) int {
	if v.at(i) == '.' && !v.is(i-2, wordChar) {
		i++
	}
	if v.at(i) != ' ' {
		return -1
	}
	return i + 1
}

// afterParticles skips the likes of "de la" and "al-" at i, if a capital follows them.
func (s *scanner) afterParticles(i int) int {
	for next, n := i, 0; n < 2 && s.is(next, lower); n++ {
		end := s.span(next, lower, "")
		if end-next > len("della") || !oneOf(s.at(end), " -'") || !s.is(end+1, letter|foreign) {
			break
		}
		if !s.is(end+1, upper|foreign) && s.span(end+1, lower, "")-end > len(" der") || !nameParticles.has(s.text[next:end]) {
			break
		}
		if next = end + 1; s.isCapital(next) {
			return next
		}
	}
	return i
}

// isCapital reports whether the letter at i was a capital. The view shows all but ASCII in lower case.
func (s *scanner) isCapital(i int) bool {
	if !s.is(i, foreign) {
		return s.is(i, upper)
	}
	written := s.source[s.offset(i):]
	r, _ := utf8.DecodeRuneInString(written)
	if isEscape := r < utf8.RuneSelf; isEscape { // Its case is not known, so any letter that has two counts.
		r, _ = utf8.DecodeRuneInString(s.text[i:])
		return unicode.IsLower(r)
	}
	return unicode.IsUpper(r)
}

// slugNameEnd is the end of the name that starts a segment such as ana-ruiz or ana.ruiz-17, or start if it is none.
func (s *scanner) slugNameEnd(start, limit int) int {
	// Without capitals there is less to go by, so the given name has to come first.
	if !isGivenName(s.wordAt(start)) {
		return start
	}
	var parts [maxNameWords]span
	n, i := 0, start
	for ; i < limit && s.is(i, letter|foreign); n++ {
		end := s.span(i, letter|foreign, "")
		word := s.text[i:end]
		if n > 1 && s.at(i-1) == '.' && end == limit && assetExtensions.has(word) {
			break
		}
		if n == maxNameWords-1 || end < limit && !oneOf(s.text[end], "-_.") || !mayBeInName(word, n) && (n == 0 || !nameParticles.has(word)) {
			return start
		}
		parts[n], i = span{start: i, end: end}, end+1
	}
	if s.firstOfName(parts[:n]) < 0 || s.at(parts[n-1].start-1) == '.' && isExtension(s.wordAt(parts[n-1].start)) {
		return start
	}
	return parts[n-1].end
}

func isExtension(word string) bool {
	return len(word) <= 2 || scriptExtensions.has(word) || pageExtensions.has(word) || assetExtensions.has(word) || commonDomains.has(word)
}
