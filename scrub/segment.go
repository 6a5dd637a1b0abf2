package scrub

import "strings"

// The names of routes and files do without textMarks, and never encode encodedMarks.
const (
	textMarks    = ` ,;'"+&!`
	encodedMarks = "?#=:*<>|\n"
)

// pathSegment removes the segment after the slash at i if it is a text or a person's name.
func (s *scanner) pathSegment(slash int) {
	start, level := slash+1, s.percentDepth(slash)
	firstEnd := s.skip(start, wordChar)
	if next := s.at(firstEnd); len(s.depths) == 0 && (next == '/' || next == 0 || next == ' ' && s.field != Route) {
		return // Most segments are one word.
	}
	end, isText := s.skip(firstEnd, tokenChar|foreign), false
	for end-start < lookAround && end < len(s.text) && s.isInSegment(end, level) {
		isText = isText || end > start && (oneOf(s.text[end], textMarks) || s.percentDepth(end) > level && oneOf(s.text[end], encodedMarks))
		end = s.skip(end+1, tokenChar|foreign)
	}
	if s.at(end-1) == '.' {
		end = max(s.spanBack(end, 0, "."), start)
	}
	switch {
	case isText:
		if classesOf(s.text[start:end])&wordChar != 0 && !isProcedureList(s.text[start:end]) && s.isDataPath(slash) {
			s.removeValue(start, end, pathTextRule)
		}
	case firstEnd > start && firstEnd < end:
		if nameEnd := s.slugNameEnd(start, end); nameEnd > start && s.isDataPath(slash) {
			s.remove(start, nameEnd, fullNameRule)
		}
	}
}

// isProcedureList reports a batch of calls as tRPC writes one: cart.get,user.me.
func isProcedureList(segment string) bool {
	v := view{text: segment}
	first, _, _ := strings.Cut(segment, ",")
	isCode := v.span(0, tokenChar, ".,") >= min(len(segment), lookAround)
	return isCode && v.is(0, lower) && strings.Contains(first, ".")
}

// isInSegment reports whether the mark at i is part of a segment. A sentence may go on after a path, but not after a route.
func (s *scanner) isInSegment(i int, level depth) bool {
	b := s.text[i]
	switch {
	case s.percentDepth(i) > level:
		return true
	case b == '/':
		return false
	case s.field == Route:
		return b != '#'
	case b == '[' || b == ']':
		return PlaceholderLen(s.text[i:]) > 0 || s.placeholderAround(i).end > i
	}
	if s.percentDepth(i+1) > level {
		return oneOf(b, ".@,'+&!;")
	}
	return oneOf(b, ".@") || oneOf(b, ",'+") && (s.is(i+1, tokenChar|foreign) || s.at(i+1) == '+')
}

// isDataPath reports whether the slash at i is in the path of a page or a request, and not in a host or the path of a script.
func (s *scanner) isDataPath(slash int) bool {
	if s.field == Route {
		return true
	}
	before := s.pathBefore(slash)
	if !s.field.isText() || s.at(slash-1) == '/' || before != "" && before[0] != '/' && !strings.Contains(before, "://") {
		return false
	}
	end := slash
	for end-slash < lookAround && (s.is(end, tokenChar|foreign|pathMark) || s.percentDepth(end) > s.percentDepth(slash) || oneOf(s.at(end), ",'")) {
		end++
	}
	path := s.text[slash:s.positionAt(s.spanBack(end, 0, ".,:'"))]
	return !scriptExtensions.has(extension(path)) && !strings.Contains(before, "node_modules") && !s.inScriptFrame(slash)
}

// inScriptFrame reports whether i is in a frame, other than in the URL of a page that a frame names.
func (s *scanner) inScriptFrame(i int) bool {
	line := s.lineAt(i)
	if !line.isFrame || line.file.start == line.file.end {
		return false
	}
	file, _, _ := strings.Cut(s.text[line.file.start:line.file.end], "?")
	return !line.file.holds(i, i) || !strings.HasPrefix(file, "http") || scriptExtensions.has(extension(file))
}
