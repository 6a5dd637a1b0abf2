package scrub

import "strings"

const (
	// minLinkToken is the shortest token after a word such as "invite", and in a fragment.
	minLinkToken = 8
	// minPathToken is the shortest token anywhere else in a path.
	minPathToken = 20
)

// linkWords name the part of a path that a token follows.
var linkWords = words(`invite invites invitation invitations invited reset recover recovery forgot verify verification validate confirm confirmation
	activate activation share shares shared sharing join magic magiclink link links unsubscribe optout accept claim redeem approve unlock
	token tokens code key secret otp login signin signup register auth sso session download access guest referral refer ref rsvp
	meet meeting room pay preview hook hooks webhook webhooks password passwordreset resetpassword verifyemail
	einladung bestaetigen invitacion convite invito partage s t r i l j d p u v`)

// linkToken removes the run from start to end if it is a random token in a path or a fragment.
func (s *scanner) linkToken(start, end int, present class) {
	run := s.text[start:end]
	switch {
	case s.text[start-1] == '#':
		if !strings.Contains(s.pathBefore(start-1), "/") {
			return
		}
	case present&(upper|digit) == 0 && countRarePairs(run) == 0, s.at(start-2) == '/', s.follows(end, ".js:"):
		return
	case end-start < minPathToken && !s.followsLinkWord(start-1):
		return
	}
	if s.at(end) == '@' || s.inFileName(start, end) || !isShortToken(run) || uuidIndex(run) >= 0 || strings.Contains(s.pathBefore(start), "node_modules/") {
		return
	}
	// A bundler names an asset with a word and a hash.
	if name, _, hashed := strings.Cut(run, "-"); hashed && s.at(end) == '.' && isWord(name) {
		return
	}
	s.remove(start, end, linkTokenRule)
}

// followsLinkWord reports whether one of the two segments before the slash at i has a word such as "invite".
func (s *scanner) followsLinkWord(slash int) bool {
	for segment := 0; segment < 2 && s.at(slash) == '/'; segment++ {
		start := s.spanBack(slash, tokenChar, "")
		for i := start; i < slash && s.at(start-1) != '.'; i++ {
			end := start + pieceEnd(s.text[start:slash], i-start)
			if word := s.text[i:end]; linkWords.has(word) && (len(word) > 1 || segment == 0 && len(word) == slash-start) {
				return true
			}
			i = max(i, end-1)
		}
		slash = start - 1
	}
	return false
}

// isShortToken tells a random token from a word, a slug or an identifier. It asks
// more of a word than isWordy does, since a short token can be pronounceable by chance.
func isShortToken(text string) bool {
	if len(text) < minLinkToken || classesOf(text)&letter == 0 {
		return false
	}
	var inWords, inNoise, longestNoise int
	v := view{text: text}
	for i := 0; i < len(text); i++ {
		chunk := text[i:v.skip(i, alnum)]
		switch i += len(chunk); {
		case chunk == "" || only(chunk, digit) || len(chunk) <= len("L1200") && only(chunk[1:], digit):
		case readsAsWords(chunk):
			inWords += len(chunk)
		default:
			inNoise, longestNoise = inNoise+len(chunk), max(longestNoise, len(chunk))
		}
	}
	// A slug may hold a few short model numbers, as galaxy-s24-ultra-512gb does.
	return inNoise >= 5 && (inNoise > 2*inWords || longestNoise >= minLinkToken && (longestNoise > 10 || inWords < longestNoise))
}

// readsAsWords reports whether letters and digits are words with at most one number among them.
func readsAsWords(chunk string) bool {
	var numbers, inWords, inNoise int
	for start, end := 0, 0; start < len(chunk); start = end {
		end = pieceEnd(chunk, start)
		switch piece := chunk[start:end]; {
		case only(piece, digit):
			numbers++
		case len(piece) > 2 && (shortWords.has(piece) || technicalWords.has(piece) || everydayWords.has(piece)),
			len(piece) > 3 && isWord(piece) && (!only(piece, upper) || only(chunk, upper|digit)):
			inWords += len(piece)
		case !shortWords.has(piece):
			inNoise += len(piece)
		}
	}
	// An identifier may hold an abbreviation, as createTextVNode does.
	isWords := 2*inWords > len(chunk) && (inNoise <= 1 || inWords >= max(minLinkToken, 2*inNoise)) || len(chunk) <= 4 && isWord(chunk)
	return isWords && (numbers == 0 || numbers == 1 && !only(chunk, hexDigit))
}

// rarePairs lists, after each letter, the letters that seldom follow it in a word.
var rarePairs = func() (table [32]uint32) {
	for group := range strings.FieldsSeq(`bfgkqvwxz cbfgjpvwx dkqxz fbcdghjkmnpqvwxz gcjkqvxz hgjqvxz iy jbcdfghjlmnpqrstvwxyz kcjqvxz
		ljqx mghjkqvwxz nx pbjkqvwxz qabcdefghijkmnopqrstvwxyz rx sjxz tjqx uq vbcdfghjkmnpqtvwxz wfgjqvxz xbdfgjkmnqrvwxz yjqxy zbcdfghjkmnpqrsvx`) {
		for i := 1; i < len(group); i++ {
			table[group[0]&31] |= 1 << (group[i] & 31)
		}
	}
	return table
}()

// isWord reports whether letters could be a word. A long one may have a rare pair of letters where two words meet.
func isWord(text string) bool {
	return len(text) >= 2 && only(text, letter) && countRarePairs(text) <= len(text)/10 && isPronounceable(text, 5)
}

func countRarePairs(text string) (n int) {
	for i := 1; i < len(text); i++ {
		if (classes[text[i-1]]|classes[text[i]])&joiner == 0 {
			n += int(rarePairs[text[i-1]&31] >> (text[i] & 31) & 1)
		}
	}
	return n
}
