package scrub

// isWordy reports whether text reads as words, as a slug or an identifier does,
// rather than as random characters.
func isWordy(text string) bool {
	var letters, inWords, switches, plainWords, inPlainWords, longestMixed int
	v := view{text: text}
	for start := 0; start < len(text); start++ {
		end := v.skip(start, alnum)
		if chunk := text[start:end]; chunk != "" && !only(chunk, digit) {
			n, changes := wordLetters(chunk)
			if len(chunk) >= 8 && 2*n < len(chunk) && !only(chunk, lower) {
				return false
			}
			letters, inWords, switches = letters+len(chunk), inWords+n, switches+changes
			if !only(chunk[1:], lower) {
				longestMixed = max(longestMixed, len(chunk))
			} else if n == len(chunk) && n > 2 && isPronounceable(chunk, 3) {
				plainWords, inPlainWords = plainWords+1, inPlainWords+n
			}
		}
		start = end
	}
	if plainWords >= 2 && 3*inPlainWords >= letters && longestMixed <= min(2+2*plainWords, 10) {
		return true // A slug with model numbers: galaxy-s24-ultra-5g-512gb.
	}
	return letters > 0 && 10*inWords >= 7*letters && switches <= 4+letters/16
}

// isName is a stricter isWordy, for a place where a random key is likely. A long run
// of letters in one case with a digit among them is then no word.
func isName(text string) bool {
	v := view{text: text}
	for i := 0; i < len(text); i++ {
		end := v.skip(i, alnum)
		chunk := text[i:max(v.skipBack(end, digit), i)]
		if present := classesOf(chunk); end-i >= 8 && present&digit != 0 && !present.isMixedCase() {
			return false
		}
		i = end
	}
	return isWordy(text)
}

// wordLetters counts the characters of a chunk of letters and digits that are part
// of words, and how often it switches between letters and digits.
func wordLetters(chunk string) (inWords, switches int) {
	present := classesOf(chunk)
	mixedCase := present.isMixedCase() && classesOf(chunk[1:])&upper != 0
	if present&digit == 0 && !mixedCase {
		if len(chunk) <= 4 || len(chunk) <= 30 && isPronounceable(chunk, 5) {
			return len(chunk), 0
		}
		return 0, 0
	}
	pieces, vowels, rare := 0, 0, 0
	for start := 0; start < len(chunk); pieces++ {
		end := pieceEnd(chunk, start)
		piece := chunk[start:end]
		isDigits := classes[piece[0]]&digit != 0
		if start > 0 && isDigits != (classes[chunk[start-1]]&digit != 0) {
			switches++
		}
		switch {
		case isDigits:
		case shortWords.has(piece) && (len(piece) > 2 || classes[piece[1]]&lower != 0):
			inWords += len(piece)
		case len(piece) >= 3 && len(piece) <= 16 && isPronounceable(piece, 4) && (len(piece) > 4 || !mixedCase || !only(piece, upper)):
			inWords += len(piece)
		}
		start = end
	}
	for i := range len(chunk) {
		if b := toLower(chunk[i]); isVowel(b) {
			vowels++
		} else if oneOf(b, "jqxz") {
			rare++
		}
	}
	if len(chunk) > 12 && (!mixedCase && switches > 1 || 4*vowels < len(chunk) || 10*rare > len(chunk) || 3*pieces > len(chunk)) {
		return 0, switches
	}
	return inWords, switches
}

// shortWords are common in identifiers, and too short or too odd to be known by their sound.
var shortWords = words(`as at by db do id if in is js my no of ok on or to ui up api css csv dom html http https jwt pdf rpc
	sdk sms sql ssr svg url xhr xml cdn json grpc rtc gl`)

// pieceEnd is the end of the number or camel-case word at start.
func pieceEnd(chunk string, start int) int {
	v := view{text: chunk}
	if v.is(start, digit) {
		return v.skip(start, digit)
	}
	end := v.skip(start, upper)
	if end-start > 1 && v.is(end, lower) {
		return end - 1 // The last capital of HTMLElement starts the next word.
	}
	return v.skip(end, lower)
}

func isVowel(b byte) bool {
	return b == 'a' || b == 'e' || b == 'i' || b == 'o' || b == 'u' || b == 'y'
}

func isPronounceable(word string, maxConsonants int) bool {
	vowels, consonants := 0, 0
	for i := range len(word) {
		if i > 0 && toLower(word[i-1]) == 'q' && !oneOf(toLower(word[i]), "ulri") {
			return false
		}
		if isVowel(toLower(word[i])) {
			vowels, consonants = vowels+1, 0
		} else if consonants++; consonants > maxConsonants {
			return false
		}
	}
	return vowels > 0 && 7*vowels >= len(word)
}
