package scrub

import "strings"

// The rules read a view through these methods, which accept an index outside the text.

// at is the byte at i, or 0 outside the text.
func (v *view) at(i int) byte {
	if uint(i) < uint(len(v.text)) {
		return v.text[i]
	}
	return 0
}

func (v *view) is(i int, c class) bool { return classes[v.at(i)]&c != 0 }

// skip is the end of the run of c that starts at i.
func (v *view) skip(i int, c class) int {
	for i < len(v.text) && classes[v.text[i]]&c != 0 {
		i++
	}
	return i
}

// skipBack is the start of the run of c that ends at i.
func (v *view) skipBack(i int, c class) int {
	for v.is(i-1, c) {
		i--
	}
	return i
}

// span is like skip, but also passes the bytes in more, and goes no further than lookAround.
func (v *view) span(i int, c class, more string) int {
	for text := v.text[:min(i+lookAround, len(v.text))]; i < len(text) && (classes[text[i]]&c != 0 || oneOf(text[i], more)); {
		i++
	}
	return i
}

// spanBack is span in the other direction.
func (v *view) spanBack(i int, c class, more string) int {
	for text, limit := v.text, max(i-lookAround, 0); i > limit && (classes[text[i-1]]&c != 0 || oneOf(text[i-1], more)); {
		i--
	}
	return i
}

// ahead is the text from i on, as far as a rule may look.
func (v *view) ahead(i int) string {
	return v.text[min(i, len(v.text)):min(i+lookAround, len(v.text))]
}

// follows reports whether lower-case text stands at i, in any case.
func (v *view) follows(i int, text string) bool {
	for j := range len(text) {
		if toLower(v.at(i+j)) != text[j] {
			return false
		}
	}
	return true
}

// precedes reports whether lower-case text ends at i, in any case.
func (v *view) precedes(i int, text string) bool { return v.follows(i-len(text), text) }

// wordAt is the run of letters that starts at i.
func (v *view) wordAt(i int) string {
	i = min(i, len(v.text))
	return v.text[i:v.span(i, letter|foreign, "")]
}

// wordBefore is the run of letters that ends at i.
func (v *view) wordBefore(i int) string {
	i = min(max(i, 0), len(v.text))
	return v.text[v.spanBack(i, letter|foreign, ""):i]
}

// lineEnd is the end of the line that holds i. An encoded newline ends nothing.
func (v *view) lineEnd(i int) int {
	for level := v.percentDepth(i); ; i++ {
		n := strings.IndexByte(v.text[i:], '\n')
		if n < 0 {
			return len(v.text)
		}
		if i += n; v.percentDepth(i) <= level {
			return i
		}
	}
}

// pathBefore is the URL or path that leads up to i.
func (v *view) pathBefore(i int) string {
	return v.text[v.spanBack(i, tokenChar|foreign|pathMark, ""):i]
}

// isCutAt reports whether the text ends at i, or was shortened there.
func (v *view) isCutAt(i int) bool {
	return i == len(v.text) || v.follows(i, "...") || v.at(i) == ellipsis
}
