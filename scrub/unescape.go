package scrub

import (
	"html"
	"strings"
	"unicode/utf8"
)

// unescape decodes one layer of percent, backslash and HTML escapes, and reports
// whether there may be another beneath it.
func (v *view) unescape() (again bool) {
	n, inWindowsPath := 0, false
	for i := 0; i < len(v.text); {
		b, d := v.text[i], v.depths[i]
		r, size := rune(b), 0
		switch b {
		case '%':
			r, size = v.percentEscape(i, n)
			d += percentOnce
		case '&':
			if r, size = v.htmlEscape(i); r != '&' {
				d += escapedOnce
			}
		case '\\':
			inWindowsPath = inWindowsPath || v.isDrive(n) || v.precedes(n, "users") || v.precedes(n, "profiles")
			if r, size = v.backslashEscape(i, inWindowsPath); r != '\n' && r != '\t' {
				d += escapedOnce
			}
		case ' ', '"', '\n':
			inWindowsPath = false
		}
		switch {
		case size == 0:
			v.put(n, i, b, v.depths[i])
			n, size = n+1, 1
		case b == '%' && size == len("%00"):
			v.put(n, i, byte(r), d)
			n++
		default:
			n = v.putRune(n, i, r, d)
		}
		again = again || size > 1 && (r == '%' || r == '&' || r == '\\' || r == '#' || r == ';')
		i += size
	}
	v.shorten(n)
	return again
}

// isDrive reports whether a drive such as "C:" ends at i.
func (v *view) isDrive(i int) bool {
	return v.at(i-1) == ':' && v.is(i-2, letter) && !v.is(i-3, alnum)
}

// percentEscape decodes %40 or %u0040 at i, after n bytes of output. A size of 0 means no escape.
func (v *view) percentEscape(i, n int) (r rune, size int) {
	if v.at(i+1) == 'u' {
		return v.hexEscape(i, 2, 4)
	}
	r, size = v.hexEscape(i, 1, 2)
	// Nothing encodes only the first digit of a number: LIKE '%5550191%' holds no escape.
	if size > 0 && classes[byte(r)]&alnum != 0 && v.skip(i+1, digit) > i+size && !v.is(n-1, alnum) {
		return 0, 0
	}
	return r, size
}

func (v *view) backslashEscape(i int, inWindowsPath bool) (r rune, size int) {
	switch next := v.at(i + 1); next {
	case '"', '\'', '\\':
		if v.depth(i+1) >= v.depth(i) { // Otherwise the backslash is a value's last character.
			return rune(next), 2
		}
	case '/', '@', '.', '-', '+', '=', ':', '?', '&':
		return rune(next), 2
	case 'n', 'r':
		if !inWindowsPath {
			return '\n', 2
		}
	case 't':
		if !inWindowsPath {
			return '\t', 2
		}
	case 'x':
		return v.hexEscape(i, 2, 2)
	case 'u':
		if v.at(i+2) != '{' {
			return v.hexEscape(i, 2, 4)
		}
		if r, size = v.hexEscape(i, 3, v.skip(i+3, hexDigit)-i-3); size > 0 && v.at(i+size) == '}' {
			return r, size + 1
		}
	}
	return 0, 0
}

// hexEscape decodes an escape at i that has a prefix and then a given number of hex digits.
func (v *view) hexEscape(i, prefix, digits int) (r rune, size int) {
	if digits == 0 || digits > 6 {
		return 0, 0
	}
	for j := i + prefix; j < i+prefix+digits; j++ {
		if !v.is(j, hexDigit) {
			return 0, 0
		}
		r = r<<4 | rune(strings.IndexByte("0123456789abcdef", toLower(v.text[j])))
	}
	return r, prefix + digits
}

// htmlEscape decodes the character reference at i, such as &amp; or &#64;.
func (v *view) htmlEscape(i int) (r rune, size int) {
	end := v.span(i+1, 0, "#")
	if end = v.span(end, alnum, ""); v.at(end) == ';' {
		end++
	} else if v.at(i+1) != '#' {
		return 0, 0
	}
	decoded := html.UnescapeString(v.text[i:end])
	if r, size = utf8.DecodeRuneInString(decoded); size < len(decoded) || size == end-i {
		return 0, 0
	}
	return r, end - i
}

// atoi is the value of a few ASCII digits.
func atoi(digits string) (n int) {
	for i := range len(digits) {
		n = n*10 + int(digits[i]-'0')
	}
	return n
}
