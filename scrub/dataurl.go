package scrub

import "strings"

// dataURL removes the payload of the data: URL whose colon is at i, and returns where the scan goes on.
func (s *scanner) dataURL(colon int) int {
	if s.at(colon-1)|0x20 != 'a' || !s.precedes(colon, "data") || s.is(colon-5, alnum) && !s.glued {
		return 0
	}
	comma := s.span(colon+1, tokenChar, "/+.;=")
	for s.at(comma) == ' ' && (s.at(comma-1) == ';' || s.percentDepth(comma) > s.percentDepth(colon)) && comma-colon < lookAround {
		comma = s.span(comma+1, tokenChar, "/+.;=")
	}
	if kind := s.text[colon+1 : comma]; s.at(comma) != ',' || kind != "" && !strings.ContainsAny(kind, "/;") {
		return 0
	}
	start, opener := comma+1, colon-len("data")-1
	if line := s.lineAt(colon); line.file.holds(colon, start) && line.position.end > 0 {
		return s.remove(start, line.file.end, dataURLRule)
	}
	switch {
	case PlaceholderLen(s.text[start:]) > 0:
		return 0
	case s.precedes(comma, "base64"):
		end := s.base64End(start)
		for s.is(end, space) { // Encoders wrap their lines.
			next := s.base64End(end + 1)
			if piece := s.text[end+1 : next]; len(piece) < minTokenPiece || !classesOf(piece).isMixedCase() || isWordy(piece) {
				break
			}
			end = next
		}
		return s.remove(start, end, dataURLRule)
	case oneOf(s.at(start), "<{[") && s.percentDepth(start) == s.percentDepth(colon): // Markup and JSON hold spaces and quotes.
		return s.remove(start, s.lineEnd(opener+1), dataURLRule)
	case s.is(opener, quote):
		return s.remove(start, s.quotedEnd(opener), dataURLRule)
	}
	return s.remove(start, s.bareEnd(start, s.percentDepth(colon), true), dataURLRule)
}

func (v *view) base64End(i int) int {
	for v.is(i, tokenChar) || oneOf(v.at(i), "+/=") {
		i++
	}
	return i
}
