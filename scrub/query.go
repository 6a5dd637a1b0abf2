package scrub

import "strings"

// query removes the query that follows the ? at i, and returns where the scan goes on.
func (s *scanner) query(i int) int {
	if s.at(i-1) == '(' || s.is(i+1, space) || oneOf(s.at(i+1), ".:?)") || i+1 == len(s.text) {
		return 0
	}
	if (s.startsPair(i+1) || s.isBareQuery(i)) && !s.isErrorLink(i) {
		return s.removeQuery(i)
	}
	return 0
}

// fragment removes the key=value fragment that follows the # at i.
func (s *scanner) fragment(i int) int {
	name := s.span(i+1, tokenChar|foreign, "./!&;[]:~")
	if name == i+1 || s.at(name) != '=' || strings.Count(s.text[i:name], "[") > strings.Count(s.text[i:name], "]") {
		return 0 // An open bracket shows a selector: #form[name=a].
	}
	return s.removeQuery(i)
}

// startsPair reports whether "name=" stands at i.
func (v *view) startsPair(i int) bool {
	name := v.span(i, tokenChar|foreign, ".[]&$%+")
	return name > i && v.at(name) == '=' && v.at(name+1) != '=' && v.at(name+1) != '>'
}

// isBareQuery reports whether the ? at i follows a URL or path, and not a word or a regular expression.
func (s *scanner) isBareQuery(i int) bool {
	if !s.is(i+1, tokenChar|foreign) && !oneOf(s.at(i+1), "{[=&%/+") && s.percentDepth(i+1) == 0 {
		return false
	}
	path := s.pathBefore(i)
	if strings.Contains(path, "://") && s.at(i-len(path)-1) != '^' ||
		scriptExtensions.has(extension(path)) || pageExtensions.has(extension(path)) ||
		commonDomains.has(extension(path)) && len(extension(path)) == 3 && s.is(i+1, lower|digit) || s.field == Route {
		return true
	}
	rest := s.text[i+1 : s.span(i+1, tokenChar|foreign, `/\|()[]*+$?.^`)]
	return strings.Contains(path, "/") && s.is(i-1, wordChar) && s.is(i+1, wordChar) && !strings.ContainsAny(rest, `/\|*$?[`)
}

// removeQuery removes what follows the ? or # at i, but for a script's position.
func (s *scanner) removeQuery(i int) int {
	start := i + 1
	if n := PlaceholderLen(s.text[start:]); n > 0 && !s.is(start+n, alnum) && !oneOf(s.at(start+n), "&=") {
		return start + n
	}
	if line := s.lineAt(i); line.file.holds(i, start) && s.at(line.file.end) != ')' && line.file.end < line.end {
		return s.remove(start, line.file.end, queryRule)
	}
	end := s.spacedPairEnd(s.bareEnd(start, s.percentDepth(i), true), s.percentDepth(i), true)
	position, ext := max(s.positionAt(end), start), extension(s.pathBefore(i))
	if scriptExtensions.has(ext) || strings.Count(s.text[position:end], ":") == 2 && end-position <= len(":1234:123456") {
		end = position
	}
	return s.remove(start, end, queryRule)
}
