package scrub

import (
	"slices"
	"strings"
)

var (
	versionWords = words(`v ver rv version versions versión versão versione versie versjon versio wersja verze sürüm
		версия версии версію версія 버전`)
	productWords = words(`chrome chromium headlesschrome firefox safari edge edg opera opr brave vivaldi webview webkit
		applewebkit gecko electron android ios ipados macos windows nt sdk cli firmware driver runtime engine
		framework library plugin extension app build release bundle package module kernel bridge player update patch`)
	// networkWords start a sentence that goes on with an address.
	networkWords = words(`ip ips ipv addr address host hosts hostname server client peer proxy gateway router dns resolver
		nameserver remote origin source target destination upstream backend device user visitor from to at on via for by
		ping dial connect connecting connection request lookup resolve reach block ban deny allow listen bind get post
		put tcp udp http https ssh stun turn relay candidate subnet network net range cidr endpoint printer camera
		error timeout unreachable invalid unknown bad node adresse dirección serveur servidor rechner`)
)

// maxVersionParts is the most numbers in a version such as 458.0.0.38.108.
const maxVersionParts = 5

// versionEnd is the end of the version at start, with its pre-release and build, or 0.
func (s *scanner) versionEnd(start int) int {
	end := s.skip(start, digit)
	parts := append(make([]string, 0, maxVersionParts), s.text[start:end])
	for len(parts) < maxVersionParts && s.at(end) == '.' && s.is(end+1, digit) {
		from := end + 1
		end = s.skip(from, digit)
		parts = append(parts, s.text[from:end])
	}
	isPiece := s.at(start-1) == '.' && s.is(start-2, digit) || s.continues(end) && (len(parts) < 3 || len(parts) == maxVersionParts)
	if isPiece || len(parts) == 1 && end-start < minNumber || !s.isVersion(parts, start, end) {
		return 0
	}
	if len(parts) < 3 {
		return end
	}
	for oneOf(s.at(end), "-+.") && s.is(end+1, alnum) && end-start < 80 {
		piece := s.text[end+1 : s.span(end+1, alnum, "")]
		// One short number may follow a word; several are a phone number.
		if len(piece) > 16 || only(piece, digit) && !isCompactDate(piece) &&
			(len(piece) >= minNumber || s.continues(end+1+len(piece)) && len(piece) > 1) {
			break
		}
		end += 1 + len(piece)
	}
	s.tokensFrom = max(s.tokensFrom, s.skipBack(end, alnum))
	return end
}

// isVersion tells a version from a phone number and an address, by its parts and the name before it.
func (s *scanner) isVersion(parts []string, start, end int) bool {
	nameEnd := s.spanBack(start, blank|quote, "/:=(^~<>_-")
	name, between := s.wordBefore(nameEnd), s.text[nameEnd:start]
	isDeclared := versionWords.has(name) || s.precedes(nameEnd, "version") || s.precedes(nameEnd, "バージョン") || s.precedes(nameEnd, "版本")
	n, major, last := len(parts), parts[0], parts[len(parts)-1]
	switch {
	case len(major) >= minNumber:
		return (isDeclared || productWords.has(name)) && isCompactDate(major) && (n == 1 || len(parts[1]) < 4)
	case n >= 2 && len(parts[max(n-3, 0)]) == 3 && len(parts[n-2]) == 3 && len(last) == 4, n == maxVersionParts && len(parts[1]) > 1:
		return false // 415.555.0174 and 06.12.34.56.78
	case s.ipv4End(start) > 0:
		return isDeclared || s.isQuadVersion(start, end, name, between)
	case isDeclared || s.at(nameEnd-1) == '@':
		return !slices.ContainsFunc(parts, func(part string) bool { return len(part) >= 10 && !isCompactDate(part) })
	case len(last) >= minNumber && !isCompactDate(last) || n > 3 && len(parts[2]) > 8:
		return false
	}
	minor, isNamed := parts[1], name != "" && (between == "/" || productWords.has(name) || n == maxVersionParts && name[0] < 'a')
	switch {
	case n == 2:
		return isNamed && len(major) <= 4 && len(major)+len(minor) <= minNumber
	case isNamed || isYear(atoi(major)) && len(minor) <= 2 && atoi(minor) <= 12:
		return len(minor) <= 2 || len(minor) == 3 && len(major) <= 2
	case n == 3 && len(minor) <= 3 && last == "0":
		return true
	}
	// On its own, a version has a short major and minor and no zeros to pad it, unlike a dotted phone number.
	isPadded := slices.ContainsFunc(parts, func(part string) bool { return part[0] == '0' && len(part) > 1 })
	isShort := len(major)+len(minor) <= 4 && (len(minor) == 1 || len(minor) == 2 && (n == 3 || classesOf(name)&upper != 0))
	return isShort && !isPadded
}

// isQuadVersion decides about four parts that could be an IPv4 address too.
func (s *scanner) isQuadVersion(start, end int, name, between string) bool {
	quad, nameStart := s.text[start:end], start-len(between)-len(name)
	switch {
	case s.at(end) == ':' && s.is(end+1, digit) || strings.HasSuffix(between, "//"):
		return false
	case s.at(start-1) == '@':
		return isSmallQuad(quad)
	case name == "" || networkWords.has(name):
		return false
	case productWords.has(name) || between == "/" && s.at(s.spanBack(nameStart, tokenChar, ".")-1) != '/':
		return !isReserved(quad) || strings.HasPrefix(quad, "10.") && classesOf(name)&upper != 0
	}
	isProduct := classesOf(name)&upper != 0 && !isInflected(name) && !isErrorCode(name) && (between == " " || between == " (")
	return (isProduct || between == "-" || between == "/") && (isSmallQuad(quad) || strings.HasSuffix(quad, ".0.0") && !isReserved(quad))
}

// isSmallQuad reports four parts that are small, as those of versions are and those of addresses seldom.
func isSmallQuad(quad string) bool {
	isResolver := quad[:2] == quad[2:4] && (quad[0] >= '8' || quad == "1.1.1.1")
	return len(quad) <= len("24.1.10.12") && strings.IndexByte(quad, '.') <= 2 && !isReserved(quad) && !isResolver
}

// isReserved reports an address in a range that is set aside for private networks or examples.
func isReserved(quad string) bool {
	for _, prefix := range [...]string{"10.", "127.0.0.1", "172.", "192.", "169.254.", "100.64.", "198.51.", "203.0."} {
		if strings.HasPrefix(quad, prefix) {
			return true
		}
	}
	return false
}
