package scrub

import "strings"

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

// dotted is a number such as 126.0.6478.127.
type dotted struct {
	parts       int
	lengths     [5]int
	zeroPadded  bool // a part of three or more digits starts with 0
	start, end  int
	first, next int // the values of the first two parts, or -1
}

func (v *view) dottedAt(start int) dotted {
	d := dotted{start: start}
	for i := start; d.parts < len(d.lengths); i = d.end + 1 {
		var value int
		value, d.end = v.group(i)
		switch d.parts {
		case 0:
			d.first = value
		case 1:
			d.next = value
		}
		d.lengths[d.parts] = d.end - i
		d.zeroPadded = d.zeroPadded || v.at(i) == '0' && d.end-i > 2
		d.parts++
		if v.at(d.end) != '.' || !v.is(d.end+1, digit) {
			break
		}
	}
	return d
}

// versionEnd is the end of the version at start, with its pre-release and build, or 0.
func (s *scanner) versionEnd(start int) int {
	if s.at(start-1) == '.' && s.is(start-2, digit) {
		return 0
	}
	d := s.dottedAt(start)
	if d.parts == 1 && d.lengths[0] < minNumber || d.parts > 4 && (d.lengths[1] > 1 || s.continues(d.end)) || !s.isVersion(d) {
		return 0
	}
	s.version = span{start: start, end: d.end}
	end := d.end
	if d.parts < 3 {
		if s.continues(end) {
			return 0
		}
		return end
	}
	for oneOf(s.at(end), "-+.") && s.is(end+1, alnum) && end-d.end < 64 {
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

func (s *scanner) isVersion(d dotted) bool {
	nameEnd := s.spanBack(d.start, blank|quote, "/:=(^~<>_-")
	name, between := s.wordBefore(nameEnd), s.text[nameEnd:d.start]
	declared := s.at(nameEnd-1) == '@' || versionWords.has(name) || s.precedes(nameEnd, "version") ||
		s.precedes(nameEnd, "バージョン") || s.precedes(nameEnd, "版本")
	switch {
	case d.lengths[0] >= minNumber:
		return (declared || productWords.has(name)) && isCompactDate(s.text[d.start:d.start+d.lengths[0]]) && d.lengths[1] < 4
	case d.lengths[max(d.parts-3, 0)] == 3 && d.lengths[d.parts-2] == 3 && d.lengths[d.parts-1] == 4: // 415.555.0174
		return false
	case s.ipv4End(d.start) > 0:
		return declared && s.at(nameEnd-1) != '@' || s.isQuadVersion(d, name, between)
	case declared:
		return max(d.lengths[1], d.lengths[2], d.lengths[3]) < 10 || isCompactDate(s.text[s.skipBack(d.end, digit):d.end])
	}
	named := name != "" && (between == "/" || productWords.has(name) || d.parts == 5 && name[0] < 'a')
	if d.parts == 2 {
		return named && (d.lengths[0] <= 4 && d.lengths[1] <= 3 || d.lengths[0] <= 2 && d.lengths[1] <= 5)
	}
	if last := s.text[s.skipBack(d.end, digit):d.end]; len(last) >= minNumber && !isCompactDate(last) || d.lengths[2] > 8 {
		return false
	}
	if named || isYear(d.first) && d.next <= 12 && d.next >= 0 {
		return d.lengths[1] <= 3 && (d.lengths[1] <= 2 || d.lengths[0] <= 2)
	}
	// On its own, a version has a short major and minor, which dotted phone numbers have not.
	if d.parts == 3 && d.lengths[1] <= 3 && strings.HasSuffix(s.text[d.start:d.end], ".0") { // 15886.44.0
		return true
	}
	unpadded := !d.zeroPadded && (d.lengths[1] == 1 || d.next >= 10) && (s.at(d.start) != '0' || d.lengths[0] == 1)
	return unpadded && (d.lengths[0] <= 3 && d.lengths[1] == 1 || d.lengths[0]+d.lengths[1] <= 4 && d.lengths[1] <= 2 &&
		(d.parts == 3 || name != "" && classes[name[0]]&upper != 0))
}

// isQuadVersion decides about four parts that could be an IPv4 address too.
func (s *scanner) isQuadVersion(d dotted, name, between string) bool {
	quad := s.text[d.start:d.end]
	if s.at(d.end) == ':' && s.is(d.end+1, digit) || strings.HasSuffix(between, "//") {
		return false
	}
	if previous := s.version; previous.end > 0 && d.start-previous.end <= 32 && !networkWords.has(strings.TrimPrefix(name, "to")) &&
		strings.HasPrefix(s.text[previous.start:previous.end], quad[:d.lengths[0]+1]) && !isReserved(quad) {
		return true // "from version 4.8.1.2 to 4.9.0.1"
	}
	if s.at(d.start-1) == '@' {
		return isSmallQuad(quad)
	}
	if name == "" || networkWords.has(name) {
		return false
	}
	nameStart := d.start - len(between) - len(name)
	if productWords.has(name) || between == "/" && s.at(s.spanBack(nameStart, tokenChar, ".")-1) != '/' {
		return !isReserved(quad) || d.first == 10 && classesOf(name)&upper != 0
	}
	isProduct := classesOf(name)&upper != 0 && !isInflected(name) && !isErrorCode(name)
	return (isProduct && (between == " " || between == " (") || between == "-" || between == "/") &&
		(isSmallQuad(quad) || strings.HasSuffix(quad, ".0.0") && !isReserved(quad))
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
