package scrub

// pem removes the body of the private key or other PEM block whose BEGIN or END is
// the end of a run, and returns where the scan goes on.
func (s *scanner) pem(start, end int) int {
	if s.precedes(end, "---end") {
		// The start of the block is missing. Its full lines go as tokens, but its last is short.
		last := s.spanBack(end-len("end"), space, "-")
		if first := s.spanBack(last, alnum, "+/="); first < last && s.is(first-1, newline) || first < start && !isWordy(s.text[first:last]) {
			s.remove(first, last, pemRule)
		}
	}
	if !s.precedes(end, "---begin") {
		return end
	}
	label := s.span(end, alnum|blank, "")
	if s.at(label) != '-' {
		return end
	}
	body := s.skip(s.span(label, 0, "-"), space)
	bodyEnd := body
	for i := body; i < len(s.text) && !s.follows(i, "---"); i = s.skip(bodyEnd, space) {
		next := i
		for s.is(next, alnum) || oneOf(s.at(next), "+/=") {
			next++
		}
		rest, piece := s.skip(next, space), s.text[i:next]
		if header := s.span(i, tokenChar, ""); s.follows(header, ": ") && s.is(i-1, newline) && !isErrorName(s.text[i:header]) {
			next = s.lineEnd(i)
		} else if piece == "" || isWordy(piece) && len(piece) < minToken && classesOf(piece[1:])&^(lower|hexDigit) == 0 &&
			(i == body || !s.follows(rest, "---")) || s.is(i-1, blank) && s.at(next) == ':' || isErrorName(piece) {
			break
		}
		bodyEnd = next
	}
	return s.remove(body, bodyEnd, pemRule)
}
