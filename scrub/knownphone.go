package scrub

// knownPhone removes a phone number whose last digits start between start and end.
// It looks for the last digits alone, since what comes before them depends on where one dials from.
func (s *scanner) knownPhone(phone string, start, end int) {
	tail := phone[max(len(phone)-minNumber, 0):]
	for i := start; i < end; i++ {
		if s.text[i] != tail[0] {
			continue
		}
		last := s.digitsEnd(i, tail)
		if last == 0 || len(tail) < minNumber && (s.is(i-1, alnum) || s.is(last, alnum)) || s.isPosition(i, last) || s.inFileName(i, last) {
			continue
		}
		first := s.phoneStart(i)
		if len(tail) < minNumber || !s.field.isText() {
			s.remove(first, last, reporterRule)
		} else {
			s.removeAs(first, last, reporterRule, Number)
		}
	}
}

// digitsEnd is the end of digits if they stand at i with nothing but phoneMarks between them, or 0.
func (v *view) digitsEnd(i int, digits string) int {
	for n := range len(digits) {
		for gap := 0; gap < len(" - ") && oneOf(v.at(i), phoneMarks); gap++ {
			i++
		}
		if v.at(i) != digits[n] {
			return 0
		}
		i++
	}
	return i
}

// phoneStart moves the start of a phone number back over its area and country codes.
func (v *view) phoneStart(start int) int {
	return v.span(v.spanBack(start, digit, phoneMarks), 0, " .-)/_")
}
