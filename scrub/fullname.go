package scrub

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// nameList has one given or family name to a line, in lower case and without accents. names/README.md credits it.
//
//go:embed names/names.txt
var nameList string

// nameHashes are the sorted hashes of the names, which take a tenth of the memory of a map.
var nameHashes = sync.OnceValue(func() []uint32 {
	hashes := make([]uint32, 0, strings.Count(nameList, "\n"))
	for name := range strings.FieldsSeq(nameList) {
		hashes = append(hashes, hashName(name))
	}
	slices.Sort(hashes)
	return hashes
})

// hashName is FNV-1a over the letters of a word, without their case and accents.
func hashName(word string) uint32 {
	hash := uint32(2166136261)
	for _, r := range word {
		hash = (hash ^ uint32(baseLetter(r))) * 16777619
	}
	return hash
}

func isListedName(word string) bool {
	_, found := slices.BinarySearch(nameHashes(), hashName(word))
	return found
}

// maxNameWords bounds the words of one name.
const maxNameWords = 6

// fullName removes the person's name that starts at start: capitalised words that are no
// words of the trade, of which one is listed. "Internal Server Error" and "Google Maps" are none.
func (s *scanner) fullName(start int) {
	if s.is(start-1, tokenChar|foreign) || oneOf(s.at(start-1), `.$/\<`) {
		return
	}
	firstEnd := s.nameWordEnd(start)
	if !s.isCapital(s.afterParticles(s.nextNameWord(firstEnd))) {
		return
	}
	if isRole := !isListedName(s.wordAt(start)) && s.isKey(firstEnd); isRole { // Patient Ana Ruiz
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
	if s.isFullName(parts[:n]) && !s.inScriptFrame(start) {
		s.remove(start, parts[n-1].end, fullNameRule)
	}
}

// isFullName reports whether some words that may all be in a name are one.
func (s *scanner) isFullName(parts []span) bool {
	if len(parts) < 2 {
		return false
	}
	for _, part := range parts {
		word := s.wordAt(part.start)
		if len(word) > 2 && isListedName(word) && !everydayWords.has(word) && (part == parts[0] || s.isUncommon(parts[0])) {
			return true
		}
	}
	// A name that is short or an everyday word counts only before a word that is neither, as in "Mark Okafor" but not "Mark Sale".
	first := s.wordAt(parts[0].start)
	isFirstName := s.is(parts[0].start+1, lower|foreign) && isListedName(first)
	return isFirstName && s.isUncommon(parts[len(parts)-1])
}

// isUncommon reports a word that is neither an everyday one nor inflected as one.
func (s *scanner) isUncommon(part span) bool {
	word := s.text[part.start:part.end]
	return !everydayWords.has(word) && !isInflected(word)
}

// mayBeInName reports whether a word may be a name's nth, counted from 0.
func mayBeInName(word string, n int) bool {
	if len(word) <= 1 {
		return n > 0
	}
	if isTechnical(word) || proseWords.has(word) && !everydayWords.has(word) && !isListedName(word) {
		return false
	}
	return classesOf(word[1:])&upper == 0 || !isComponentName(word)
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
		end := s.skip(next, lower)
		isShortWord := end-next <= len("della") && oneOf(s.at(end), " -'")
		if !isShortWord || !s.is(end+1, upper|foreign) && s.skip(end+1, lower)-end > len(" der") || !nameParticles.has(s.text[next:end]) {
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
	if !isListedName(s.wordAt(start)) { // Without capitals there is less to go by, so the listed name has to come first.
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
	if n < 2 || everydayWords.has(s.wordAt(start)) && !isListedName(s.wordAt(parts[n-1].start)) { // max-width
		return start
	}
	if !s.isFullName(parts[:n]) || s.at(parts[n-1].start-1) == '.' && isExtension(s.wordAt(parts[n-1].start)) {
		return start
	}
	return parts[n-1].end
}

func isExtension(word string) bool {
	return len(word) <= 2 || scriptExtensions.has(word) || pageExtensions.has(word) || assetExtensions.has(word) || commonDomains.has(word)
}
