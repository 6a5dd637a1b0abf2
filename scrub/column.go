package scrub

// columnValue removes the value of a database's "(column)=(value)" whose = is at i, whatever
// language the sentence around it is in. It returns where the scan goes on, or 0.
func (s *scanner) columnValue(i int) int {
	open := i + 1
	if s.at(i-1) == ' ' && s.at(open) == ' ' {
		i, open = i-1, open+1
	}
	if s.at(i-1) != ')' || s.at(open) != '(' || !s.is(i-2, wordChar|quote) && s.at(i-2) != ')' {
		return 0
	}
	// The value's own brackets need not match, so it ends at the line's last bracket that closes no other.
	end, nesting := 0, 0
	for i = open + 1; i < len(s.text); i++ {
		b := s.text[i]
		if end > 0 && (b == '\n' || s.follows(i, ")=(") && nesting > 0) || b == '\n' && s.follows(s.skip(i+1, blank), "at ") {
			break
		}
		switch {
		case b == '(':
			nesting++
		case b == ')' && nesting > 0:
			nesting--
		case b == ')':
			end = i
		}
	}
	if end == 0 { // It was cut short.
		end = i
	}
	if isShort(open, end) && isNull(s.text[open+1:end]) {
		return end
	}
	return s.removeValue(open+1, end, columnRule)
}
