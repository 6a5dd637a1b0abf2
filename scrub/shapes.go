package scrub

import "strings"

// These are the shapes that the rows of keykinds.go ask of a value. Each reads the value alone.

// isNull and isBoolean report the literals of the common languages.
func isNull(value string) bool {
	return value == "null" || value == "undefined" || value == "nil" || value == "None" || value == "NULL"
}

func isBoolean(value string) bool {
	return strings.EqualFold(value, "true") || strings.EqualFold(value, "false")
}

// isConstant reports a setting such as same-origin, a short id or an object.
func isConstant(value string) bool {
	isSetting := only(value, letter|joiner) && (isCodeName(value) || isOrdinaryWord(value))
	return isSetting || isID(value) && len(value) < 6 || isJSON(value)
}

// isJSON reports an object within a string. The rules read its members one by one.
func isJSON(value string) bool { return strings.HasPrefix(value, `{"`) }

// isID reports a value that is mostly digits, or has a prefix as usr_81 has.
func isID(value string) bool {
	prefix, rest, _ := strings.Cut(value, "_")
	hasPrefix := len(prefix) <= len("usr") && countDigits(rest) > 0
	return only(value, tokenChar) && (hasPrefix || 2*countDigits(value) > len(value))
}

// isLocator reports a URL, a path or a place in memory.
func isLocator(value string) bool {
	isPath := strings.Contains(value, "/") && oneOf(value[0], "/.@~")
	return !strings.Contains(value, " ") && (isPath || strings.Contains(value, "://") || strings.HasPrefix(value, "0x"))
}

func isMachineAddress(value string) bool {
	isHost := strings.ContainsAny(value, ".:") && classesOf(value)&(blank|foreign|upper) == 0
	return isLocator(value) || isHost || value == "localhost"
}

// isAccountID reports what a key such as user may hold in place of a user name. An
// identifier is not among them, since user names look the same.
func isAccountID(value string) bool {
	return isID(value) || isLocator(value) || only(value, lower) && (isOrdinaryWord(value) || isTechnical(value))
}

// isCodeName tells ChunkLoadError, account-settings and email from Ana, ana-ruiz and Blue Mug.
func isCodeName(value string) bool {
	if classesOf(value)&(space|foreign) != 0 {
		return false
	}
	parts := identifierParts(value, make([]string, 0, 8))
	if len(parts) < 2 {
		return isAccountID(value) || value == "Error"
	}
	// McDonald and DeShawn have a capital inside too, but sooner than an identifier does.
	isCompound := countDigits(value) == 0 && len(parts[0]) > len("Fitz") && !isListedName(parts[0]) && !isListedName(parts[1])
	return isCompound || isAccountID(value) || isErrorCode(value) || hasTechnicalPart(parts)
}

// isComponentName reports the likes of withRouter(Card), Context.Provider and ProfileCard.
func isComponentName(value string) bool {
	if classesOf(value)&(space|foreign) != 0 {
		return false
	}
	parts := identifierParts(value, make([]string, 0, 8))
	return len(parts) > 1 && (strings.HasSuffix(value, ")") || hasTechnicalPart(parts) && isWordy(value))
}

// identifierParts appends the camel-case words of a text to parts.
func identifierParts(text string, parts []string) []string {
	for i := 0; i < len(text); i++ {
		if classes[text[i]]&letter != 0 {
			end := pieceEnd(text, i)
			parts, i = append(parts, text[i:end]), end-1
		}
	}
	return parts
}

// hasTechnicalPart reports whether the words of an identifier have a word of the trade, and start with no person.
func hasTechnicalPart(parts []string) bool {
	for _, part := range parts {
		if len(part) > 1 && isTechnical(part) {
			return technicalWords.has(parts[0]) || everydayWords.has(parts[0]) || !isListedName(parts[0])
		}
	}
	return false
}

// isTechnical reports a word of the trade, or its plural.
func isTechnical(word string) bool {
	singular, isPlural := strings.CutSuffix(word, "s")
	return technicalWords.has(word) || isPlural && len(word) > 4 && technicalWords.has(singular)
}

func isEmailAddress(value string) bool {
	local, domain, _ := strings.Cut(value, "@")
	return local != "" && strings.Contains(domain, ".") && !strings.ContainsAny(value, " ,:")
}

func isUUID(value string) bool { return len(value) == uuidLen && uuidIndex(value) == 0 }

func isNoLongNumber(value string) bool {
	return countDigits(value) < 3 && !strings.Contains(value, " ") || strings.HasSuffix(value, "px") || isLocator(value)
}

func isNoPlace(value string) bool {
	return !isCoordinates(value) && !strings.Contains(value, " ") && !isProperNoun(value) && classesOf(value)&foreign == 0
}

// isCoordinates reports one or more numbers alone, with the decimals of a place on Earth.
func isCoordinates(value string) bool {
	v := view{text: value}
	point := strings.IndexByte(value, '.')
	if point <= 0 || classesOf(value)&(lower|foreign) != 0 {
		return false
	}
	return point-v.skipBack(point, digit) <= len("180") && v.skip(point+1, digit)-point > 2
}

func isNothing(string) bool           { return false }
func isNoCount(value string) bool     { return len(value) > 2 || !only(value, digit) }
func hasFourDigits(value string) bool { return countDigits(value) >= 4 }

func isNumberLike(value string) bool {
	return countDigits(value) > 0 && value != "0" || len(value) > 5 && only(value, upper) || PlaceholderLen(value) > 0
}

func isSpokenNumber(value string) bool {
	first, _, _ := strings.Cut(value, " ")
	return countDigits(first) > 0 && countDigits(value) >= 3 && !isStatusCode(value) && classes[value[0]]&lower == 0 && value[0] != '('
}

// isStreetAddress reports a house number with a proper noun after it.
func isStreetAddress(value string) bool {
	number, rest, _ := strings.Cut(value, " ")
	street, _, _ := strings.Cut(rest, " ")
	return len(number) <= 5 && countDigits(number) > 0 && isProperNoun(street)
}

// isProperNoun reports a text that starts with a capitalised word that is no ordinary one.
func isProperNoun(text string) bool {
	v := view{text: text}
	word := v.wordAt(0)
	return v.is(0, upper) && v.is(1, lower|foreign) && !isOrdinaryWord(word) && !isComponentName(word)
}

// isWrittenAsName reports words without digits that have a capital, a space or an accent, or a given name.
func isWrittenAsName(value string) bool {
	present := classesOf(value)
	return present&digit == 0 && (present&(foreign|blank) != 0 || isProperNoun(value) || isListedName(value))
}

// isStatusCode reports an HTTP status of failure.
func isStatusCode(value string) bool {
	return len(value) == len("404") && oneOf(value[0], "45") && only(value, digit)
}

// isErrorCode reports the likes of ERR_NETWORK, ECONNRESET and 0x80004005.
func isErrorCode(text string) bool {
	isErrno := only(text, upper) && len(text) > 5 && text[0] == 'E' && !isListedName(text)
	return isErrno || only(text, upper|digit|joiner) && strings.Contains(text, "_") || strings.HasPrefix(text, "0x")
}

func isErrorName(word string) bool {
	return strings.HasSuffix(word, "Error") || strings.HasSuffix(word, "Exception")
}

// looksLikePassword reports a single word that mixes letters with digits, and is no term of the trade.
func looksLikePassword(value string) bool {
	present := classesOf(value)
	isMixed := present&letter != 0 && present&digit != 0 && present&space == 0
	return len(value) >= 6 && isMixed && !strings.ContainsAny(value, "/.") && !technicalTerms.has(value) && !isDate(value)
}

func looksRandom(value string) bool {
	return len(value) >= 6 && !isDate(value) && (!isWordy(value) || countDigits(value) > 0 || strings.Contains(value, ":"))
}

func isDate(value string) bool { return (&view{text: value}).dateEnd(0) > 0 }

func isSpokenPassword(word string) bool {
	if only(word, digit) {
		return len(word) >= 3 && !isStatusCode(word)
	}
	return len(word) >= 6 && countDigits(word) > 0 && !technicalTerms.has(word) && !isPath(word) || isSpokenToken(word)
}

func isSpokenToken(word string) bool {
	if only(word, digit) {
		return len(word) >= 4
	}
	present := classesOf(word)
	isRandom := (present&digit != 0 || present.isMixedCase()) && (!isName(word) || classes[word[len(word)-1]]&digit != 0)
	return len(word) >= 6 && isRandom && !technicalTerms.has(word) && !isPath(word)
}

func isEncoded(word string) bool { return len(word) >= 8 && !only(word, digit) && isSpokenToken(word) }
func isPath(word string) bool    { return strings.Contains(word, "/") && isWordy(word) }

// isNoWord reports a text that cannot be the next word of a sentence.
func isNoWord(text string) bool {
	word, _, _ := strings.Cut(text, " ")
	if only(word, digit) {
		return len(word) >= 4
	}
	return len(word) >= 4 && !isCodeText(word) && (!only(word, letter|foreign) || !isWordy(word))
}

// technicalTerms mix letters and digits, and follow a secret word without being its value.
var technicalTerms = words(`base64 base64url base32 base58 sha256 sha-256 sha512 sha-512 oauth2 argon2 argon2id pbkdf2 ed25519
	secp256k1 rsa-2048 rsa2048 aes-256 aes256 pkcs12 erc-20 erc721 erc-721 4-digit 6-digit 8-digit uint8array`)
