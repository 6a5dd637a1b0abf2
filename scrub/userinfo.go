package scrub

import "strings"

// userinfo removes the user and password from the authority at start, and returns where the scan goes on.
func (s *scanner) userinfo(start int) int {
	if end := s.userinfoEnd(start); end > start {
		return s.span(s.remove(start, end, userinfoRule), 0, "@")
	}
	return 0
}

// curlUser removes the user:password after the option that a run is, as in "curl -u ana:hunter2".
func (s *scanner) curlUser(start, end int) {
	if option := s.text[start:end]; option == "-u" || option == "--user" {
		user := s.span(end+1, quote, "")
		if colon := s.span(user, tokenChar, ".@"); s.at(colon) == ':' && s.at(colon+1) != '/' {
			s.remove(user, s.bareEnd(colon, s.percentDepth(start), false), userinfoRule)
		}
	}
}

// userinfoEnd is the end of the userinfo that starts an authority, or 0.
func (v *view) userinfoEnd(start int) int {
	level, at, colon := v.percentDepth(start-1), 0, 0
	i := start
	for ; i < min(start+lookAround, len(v.text)); i++ {
		b := v.text[i]
		if classes[b]&tokenChar != 0 || b == '.' || v.percentDepth(i) > level && (b != '@' || colon == 0) {
			continue
		}
		if v.is(i, space) || b == '"' || at > 0 && oneOf(b, ",;'<>") || oneOf(b, `/?#\`) && (at > 0 || !v.isPassword(start, colon, i)) {
			break
		}
		if b == '@' && (v.is(i+1, wordChar) || v.at(i+1) == '[') {
			at = i
		} else if b == ':' && colon == 0 {
			colon = i
		}
	}
	if at == 0 && v.isPassword(start, colon, i) && v.at(start-3) == ':' && !strings.ContainsAny(v.text[start:colon], ".") {
		if end := v.spanBack(i, 0, ".\x02"); v.isCutAt(end) && !strings.Contains(v.text[colon:end], "/") && !v.follows(start, "localhost") {
			return end
		}
	}
	return at
}

// isPassword reports whether what stands between a colon and end is no port, so
// that it may be a password with a raw / ? or # in it.
func (v *view) isPassword(start, colon, end int) bool {
	if colon == 0 || v.at(start) == '[' || colon+1 >= end {
		return false
	}
	port := v.skip(colon+1, digit)
	return port == colon+1 || port < end && v.is(port, letter)
}
