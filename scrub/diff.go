package scrub

// React and Vue describe a hydration mismatch in lines that start with + or -, each
// with what the server or the browser rendered.

var (
	// diffLabels start a line of Vue's, before the data.
	diffLabels = []string{"client: ", "server: ", "rendered on server: ", "expected on client: ", "client vdom: ", "server rendered: "}
	// diffAdvice starts the lines in which React lists the usual causes.
	diffAdvice = []string{"a server/client", "variable input", "date formatting", "external changing", "invalid html", "expected", "received", "actual"}
	// codeAttributes hold what a developer wrote, never what a user did.
	codeAttributes = words("class classname style type role lang dir")
)

// diffLine removes the data from the line whose first mark is at i, and returns where the scan goes on.
func (s *scanner) diffLine(i int) int {
	start := s.skip(i+1, blank)
	if !oneOf(s.at(i), "+-") || start == i+1 || start == i+2 && s.anyLiteralEnd(start, diffAdvice) > 0 && s.anyLiteralEnd(start, diffLabels) == 0 {
		return i
	}
	start = max(start, s.anyLiteralEnd(start, diffLabels))
	end := s.lineEnd(start)
	if s.at(start) != '<' && s.at(s.span(start, tokenChar, "")) != '=' {
		end, _ = s.restEnd(start, []string{""})
		return max(s.removeData(start, end, false), i)
	}
	for at := start; at < end; at++ {
		if s.text[at] == '=' && !codeAttributes.has(s.wordBefore(at)) {
			if last := s.delimitedEnd(at + 1); last > 0 {
				s.removeData(at+1, last, true)
				at = last
			}
		}
	}
	return i
}
