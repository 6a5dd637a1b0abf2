package scrub

import "strings"

// spoken removes a value that follows its name with only a space between them, as in
// "Bearer abc123", "--password hunter" and "PIN 4821 is wrong".
func (s *scanner) spoken(k key, start int) int {
	if k.kind.isPersonal() && start < len(s.text) {
		return s.spokenPersonal(k, start)
	}
	if start >= len(s.text) || k.kind <= weakKey || s.startsPair(start) && k.kind != cookieKey && s.is(s.span(start, tokenChar, "")+1, alnum|quote) {
		return 0
	}
	if s.precedes(s.spanBack(k.start, alnum, ""), "--") || s.follows(s.spanBack(k.start, tokenChar, ""), "--") {
		if s.at(start) == '-' {
			return 0
		}
		return s.value(k, start, true)
	}
	if k.kind == cookieKey {
		if inner := s.span(start, quote, ""); s.startsCookie(inner) {
			return s.cookies(inner)
		}
		return 0
	}
	if s.at(s.spanBack(k.start, tokenChar, "")-1) == '/' && k.kind != schemeKey { // POST /token 1500ms
		return 0
	}
	if end := s.afterRemark(k, start); end > 0 {
		return end
	}
	if s.is(start, quote) {
		first := s.text[start+1 : s.span(start+1, tokenChar|foreign, "")]
		isWord := isWordy(first) && classesOf(first)&digit == 0
		if first == "" || isWord && (k.kind != passwordKey || s.follows(k.start, "secret")) || k.kind != passwordKey && len(first) < 5 {
			return 0
		}
		return s.value(k, start, false)
	}
	if !s.is(start, alnum) {
		return 0
	}
	word := s.text[start:s.span(start, tokenChar, "!#$%*+/=@^~")]
	present := classesOf(word)
	switch {
	case s.dateEnd(start) > 0 || s.continues(start+len(word)) && present&letter == 0 || s.at(start+len(word)) == ':' && s.at(start+len(word)+1) == '/':
		return 0
	case only(word, digit):
		if k.kind == schemeKey && !s.follows(k.start, "bearer") || len(word) < 4 && (len(word) != 3 || !s.follows(k.start, "cv")) {
			return 0
		}
	case s.follows(k.start, "bearer"):
		if present&digit == 0 && (len(word) < 4 || proseWords.has(word) || nonValues.has(word) || isWordy(word) && (s.at(k.start) == 'b' || s.is(start+len(word)+1, letter) && s.at(start+len(word)) == ' ')) {
			return 0
		}
	case len(word) < 6 || k.kind == schemeKey && len(word) < 8 || technicalTerms.has(word) || strings.Contains(word, "/") && isWordy(word):
		return 0
	case present&digit == 0 || k.kind != passwordKey:
		if isName(word) && !s.is(start+len(word)-1, digit) || !present.isMixedCase() && present&digit == 0 {
			return 0
		}
	}
	return s.remove(start, s.valueEnd(start, s.percentDepth(start-1)), Secret)
}

// afterRemark removes what looks like a password a few words after its name, as in
// "password for admin: hunter2" and "token expired (a8Kd92Ls)".
func (s *scanner) afterRemark(k key, start int) int {
	inner := s.span(start, 0, "(")
	mark := s.span(inner, letter|foreign|blank|quote, ")")
	if inner > start && !oneOf(s.at(mark), ":=") {
		mark = start
	}
	remark := strings.TrimSpace(s.text[start:mark])
	isSeparator := oneOf(s.at(mark), ":(") || remark == "" && oneOf(s.at(mark), "-|") && s.at(mark+1) == ' '
	if k.kind < tokenKey || !isSeparator || strings.Count(remark, " ") > 3 {
		return 0
	}
	from := s.span(mark+1, blank|quote, "")
	end := s.span(from, tokenChar, "!#$%*+@^~")
	value := s.text[from:end]
	isAboutPassword := k.kind == passwordKey && (!strings.Contains(remark, " ") || s.follows(start, "for "))
	if !looksLikePassword(value) || classesOf(value)&lower == 0 || oneOf(s.at(end), ":=./") && s.is(end+1, alnum) || strings.HasSuffix(value, "Error") ||
		s.is(from, digit) && s.skip(s.skip(from, digit), lower) == end || isName(value) && !isAboutPassword {
		return 0
	}
	return s.remove(from, end, Secret)
}

// technicalTerms mix letters and digits, and follow a secret word without being its value.
var technicalTerms = words(`base64 base64url base32 base58 sha256 sha-256 sha512 sha-512 oauth2 argon2 argon2id pbkdf2 ed25519
	secp256k1 rsa-2048 rsa2048 aes-256 aes256 pkcs12 erc-20 erc721 erc-721 4-digit 6-digit 8-digit uint8array`)
