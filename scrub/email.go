package scrub

import (
	"strings"
	"unicode/utf8"
)

var (
	// assetExtensions, like those of scripts, end a file name and no domain: icon@2x.png.
	assetExtensions = words(`png jpg jpeg gif svg webp avif ico bmp heic woff woff2 mp3 mp4 ttf otf json pdf txt csv xml
		tgz webm vcf eml ics xlsx docx`)
	commonDomains = words("com org net edu gov info biz example test invalid io co uk de fr es it nl ru br jp cn in ca au ch")
	// releaseTags follow the @ of a package or a frame.
	releaseTags = words(`latest next beta alpha canary nightly stable dev main master head rc lts experimental workspace
		npm file link patch local preview staging production prod develop legacy native unknown anonymous undefined null`)
)

// email removes the address around the @ at i.
func (s *scanner) email(at int) {
	if !s.is(at-1, tokenChar|foreign|quote) && !oneOf(s.at(at-1), "#.+*") {
		return
	}
	if scheme := s.skip(at+1, lower); scheme > at+1 && s.follows(scheme, "://") { // A frame of Firefox or Safari.
		return
	}
	end, dots := s.domainEnd(at + 1)
	if end == at+1 && (s.isCutAt(end) && end < len(s.text)) {
		s.remove(s.localStart(at), end, emailRule)
		return
	}
	if ipEnd := s.addressLiteralEnd(at + 1); ipEnd > 0 {
		end = ipEnd
	} else if end == at+1 || dots == 0 && s.follows(end, "://") {
		return
	} else if end = s.mailDomainEnd(at, end, dots); end == 0 {
		return
	}
	if start := s.localStart(at); start < at {
		s.remove(start, end, emailRule)
	}
}

// addressLiteralEnd is the end of the IP address that serves as a domain at i, or 0.
func (s *scanner) addressLiteralEnd(i int) int {
	if s.at(i) != '[' {
		if end := s.ipv4End(i); end > 0 && s.field != AppVersion && !isSmallQuad(s.text[i:end]) {
			return end
		}
		return 0
	}
	if end := s.span(i+1, hexDigit, ".:IPv"); s.at(end) == ']' && end > i+len("[::1") {
		return end + 1
	}
	return 0
}

// domainEnd reads the labels of a domain.
func (s *scanner) domainEnd(start int) (end, dots int) {
	for end = start; ; dots++ {
		label := end
		for s.is(end, tokenChar|foreign) {
			r, size := utf8.DecodeRuneInString(s.text[end:])
			if dots > 0 && end > label && s.is(end-1, alnum) && isNonLatin(r) {
				return end, dots // Text in another script stands directly against it.
			}
			end += size
		}
		next, _ := utf8.DecodeRuneInString(s.ahead(end + 1))
		isDot := s.at(end) == '.' || s.at(end) == fullStop && dots == 0
		if end == label || !isDot || !s.is(end+1, wordChar) || dots > 0 && s.is(end-1, alnum) && isUnspaced(next) {
			return end, dots
		}
		end++
	}
}

// mailDomainEnd is the end of the mail domain after the @, or 0 where that is a
// version, a file or a tag.
func (s *scanner) mailDomainEnd(at, end, dots int) int {
	domain := s.text[at+1 : end]
	if dots == 0 { // Mistyped, cut short, or a host on a private network.
		hasPassword := s.at(s.localStart(at)-1) == ':' && s.is(s.localStart(at)-2, alnum)
		if s.field == AppVersion || !s.is(at+1, letter|foreign) || releaseTags.has(domain) || s.is(at-1, quote) ||
			!hasPassword && (classesOf(domain)&digit != 0 || len(domain) < 2 || oneOf(s.at(end), ":/(")) ||
			s.lineAt(at).file.start == at+1 {
			return 0
		}
		return end
	}
	first := at + 1
	if s.at(first) == 'v' {
		first++
	}
	last := extension(domain)
	if major := s.skip(first, digit); major > first && s.at(major) == '.' && !commonDomains.has(last) &&
		(s.is(major+1, digit) || s.at(major+1) == 'x') {
		return 0
	}
	if scriptExtensions.has(last) || pageExtensions.has(last) || assetExtensions.has(last) {
		// An address may name a file: avatars/ana@example.com.png.
		domain = domain[:len(domain)-len(last)-1]
		if inner := extension(domain); commonDomains.has(inner) && (len(inner) == 3 || s.at(end) != ':') {
			return at + 1 + len(domain)
		}
		return 0
	}
	if !strings.ContainsFunc(domain[strings.IndexByte(domain, '.')+1:], func(r rune) bool { return r >= 'A' }) {
		return 0
	}
	return end
}

// localStart is the start of the part before the @.
func (s *scanner) localStart(at int) int {
	if s.at(at-1) == '"' {
		from := max(at-lookAround, 0)
		if open := strings.LastIndexByte(s.text[from:at-1], '"'); open >= 0 && s.is(from+open+1, wordChar) && s.is(at-2, wordChar) {
			return from + open
		}
	}
	start := at
	for start > 0 {
		r, size := utf8.DecodeLastRuneInString(s.text[:start])
		b := s.text[start-1]
		inner := oneOf(b, "'!#$*^~&") && s.is(start-2, wordChar) && (start < at || b != '\'') || b == '=' && s.isPersonBefore(start-1)
		if !inner && !s.is(start-1, tokenChar|foreign) && !oneOf(b, ".+%*") || s.isOtherText(r, start, at) {
			break
		}
		start -= size
	}
	for start < at && s.text[start] == '.' {
		start++
	}
	return start
}

// isPersonBefore tells the = inside an address, as in ana.ruiz=work@…, from the one after a key, as in user.email=ana@….
func (s *scanner) isPersonBefore(equals int) bool {
	first, last, isJoined := strings.Cut(s.text[s.spanBack(equals, lower|digit, "."):equals], ".")
	return isJoined && !isOrdinaryWord(first) && !isOrdinaryWord(last) && !strings.HasSuffix(last, "mail")
}

// isOtherText reports whether r, which ends at i, belongs to text in another script
// that stands directly against a Latin address.
func (s *scanner) isOtherText(r rune, i, at int) bool {
	if !isNonLatin(r) || !s.is(i, alnum) || s.skip(i, digit) == at && at-i < 5 {
		return false
	}
	before, _ := utf8.DecodeLastRuneInString(s.text[:i-utf8.RuneLen(r)])
	return isUnspaced(r) || s.is(i, letter) && isNonLatin(before)
}
