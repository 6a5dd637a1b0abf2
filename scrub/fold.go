package scrub

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// What a view shows in place of characters that have no ASCII twin.
const (
	fullStop  = 0x01 // the sentence marks of scripts that put no space after them
	ellipsis  = 0x02
	symbol    = 0x03
	invisible = -1
)

// fold rewrites the view so that all it holds beyond ASCII is lower-case letters.
func (v *view) fold() {
	n := 0
	for i := 0; i < len(v.text); {
		if b := v.text[i]; classes[b]&(foreign|control) == 0 {
			v.put(n, i, b, v.depths[i])
			n, i = n+1, i+1
			continue
		}
		r, size := utf8.DecodeRuneInString(v.text[i:])
		if size == 1 {
			r = rune(v.text[i]) // An escape of a control character, or of Latin-1.
		}
		switch twin := foldRune(r); {
		case twin == invisible:
			v.glued = v.glued || v.is(n-1, alnum) && v.is(i+size, alnum) && !unicode.IsMark(r)
		case utf8.RuneLen(twin) > size:
			n = v.putRune(n, i, 'x', v.depths[i])
		default:
			n = v.putRune(n, i, twin, v.depths[i])
		}
		i += size
	}
	v.shorten(n)
}

func foldRune(r rune) rune {
	switch {
	case r >= '！' && r <= '～':
		return r - '！' + '!'
	case unicode.IsLetter(r):
		return unicode.ToLower(r)
	case unicode.IsDigit(r):
		return '0' + digitValue(r)
	case unicode.IsSpace(r):
		return ' '
	case r == '−' || unicode.Is(unicode.Pd, r):
		return '-'
	case unicode.In(r, unicode.Cc, unicode.Cf, unicode.M):
		return invisible
	case strings.ContainsRune("“”„«»「」『』", r):
		return '"'
	case strings.ContainsRune("‘’‚", r):
		return '\''
	case strings.ContainsRune("。、｡،؛।【】", r):
		return fullStop
	case r == '…':
		return ellipsis
	case r == '→' || r == '⇒':
		return '='
	case r == '﹫':
		return '@'
	case strings.ContainsRune("․٫·・", r):
		return '.'
	}
	return symbol
}

// digitValue relies on Unicode's promise that digits come in unbroken sets from 0 to 9.
func digitValue(r rune) rune {
	zero := r
	for unicode.IsDigit(zero - 1) {
		zero--
	}
	return (r - zero) % 10
}
