package scrub

import "strings"

// These methods match a wording against the text, and remove the data that it quotes.

// quotedData removes the data in any wording that starts with the word from start to
// end, and returns where the scan goes on, or 0.
func (s *scanner) quotedData(start int, candidates []wording) int {
	for n := range candidates {
		w := &candidates[n]
		if w.followsQuote && !s.is(start-2, quote) && !oneOf(s.at(start-2), ".)") {
			continue
		}
		end := s.literalEnd(start, w.steps[0].spellings[0])
		switch {
		case end == 0:
		case w.followsQuote:
			s.dataBefore(w, start)
		default:
			if next, matched := s.matchSteps(w, end); matched || next > 0 {
				return next
			}
		}
	}
	return 0
}

// matchSteps matches the rest of a wording at i, and returns the end of the last data that it removed, or 0.
func (s *scanner) matchSteps(w *wording, i int) (removedTo int, matched bool) {
	for _, st := range w.steps[1:] {
		end, next := s.slotEnd(st, i)
		if end < 0 || w.mayQuoteCode && s.at(i) == '(' { // Brackets there hold a remark.
			return removedTo, false
		}
		switch st.slot {
		case keptSlot:
		case diffSlot:
			s.inDiff = true
		case tokenSlot:
			if !w.mayQuoteCode || classesOf(s.text[i:end])&lower != 0 {
				removedTo = s.remove(i, end, linkTokenRule)
			}
		default:
			removedTo = max(removedTo, s.removeData(i, end, w.mayQuoteCode))
		}
		if i = next; next == 0 {
			break
		}
	}
	return removedTo, true
}

// slotEnd finds the end of a step's slot at start, or -1, and the end of the text after it, or 0 if that is missing.
func (s *scanner) slotEnd(st step, start int) (end, next int) {
	switch st.slot {
	case diffSlot:
		return start, start
	case tokenSlot:
		if end = s.span(start, tokenChar, ""); isShortToken(s.text[start:end]) && !isErrorCode(s.text[start:end]) {
			return end, end
		}
		return -1, 0
	case quotedSlot:
		if end = s.delimitedEnd(start); end > 0 {
			// A long value goes whatever follows, so that no text is read twice.
			if next = s.anyLiteralEnd(end, st.spellings); next > 0 || !isShort(start, end) {
				return end, next
			}
		}
		return -1, 0
	case restSlot:
		return s.restEnd(start, st.spellings)
	}
	limit := start + lookAround
	if st.slot == keptSlot {
		limit = start + maxKept
	}
	for end = start; end < min(limit, len(s.text)); end++ {
		if st.starts&initialBit(s.text[end]) != 0 {
			if next = s.anyLiteralEnd(end, st.spellings); next > 0 {
				return end, next
			}
		}
		if s.text[end] == '\n' && (st.slot == keptSlot || s.follows(s.skip(end+1, blank), "at ")) {
			break
		}
	}
	return -1, 0
}

// restEnd is slotEnd for {rest}.
func (s *scanner) restEnd(start int, spellings []string) (end, next int) {
	from, lastQuote, lastBracket := start, 0, 0
	if oneOf(s.at(start), "[{") {
		from = s.bracketEnd(start)
		if spellings[0] == "" && s.at(from) != ',' || s.at(from) == '\n' {
			return from, 0
		}
	}
	level := s.depth(start - 1)
	for end = from; end < len(s.text); end++ {
		b := s.text[end]
		if spellings[0] != "" {
			if next = s.anyLiteralEnd(end, spellings); next > 0 {
				return end, next
			}
		}
		if b == '\n' && (lastQuote > 0 || !s.is(start, quote) || s.offset(end+1)-s.offset(end) == 1) {
			break
		}
		if b == ')' && s.at(start-1) == '(' {
			lastBracket = end
		}
		if b == s.text[start] && s.is(end, quote) && s.depth(end) == s.depth(start) && end > start {
			lastQuote = end
		} else if b == '"' && end > start && s.depth(end) <= level && s.closesString(end) && (lastQuote > 0 || !s.is(start, quote)) {
			break
		}
	}
	if lastBracket > 0 && isShort(lastBracket, end) && strings.Count(s.text[start:lastBracket], "(") == strings.Count(s.text[start:lastBracket], ")") {
		return lastBracket, 0
	}
	if lastQuote > 0 && !s.is(lastQuote+1, wordChar) && isShort(lastQuote, end) {
		return lastQuote + 1, 0
	}
	return end, 0
}

// closesString reports whether the quote at i ends a string within JSON.
func (v *view) closesString(i int) bool {
	return oneOf(v.at(i+1), "}]") || v.at(i+1) == ',' && v.at(v.span(i+2, space, "")) == '"'
}

// delimitedEnd is the end of the quoted string or the brackets at start, or 0 if neither stands there.
func (s *scanner) delimitedEnd(start int) int {
	switch {
	case s.at(start) == '`' && oneOf(s.at(start+1), "[{"): // Yup prints an object over several lines.
		end := s.bracketEnd(start + 1)
		return s.span(end, 0, "`")
	case s.is(start, quote) && !oneOf(s.at(start+1), ",}"):
		end := s.quotedEnd(start)
		if s.is(end, quote) {
			end++
		}
		return end
	case oneOf(s.at(start), "[{("):
		return s.bracketEnd(start)
	}
	return 0
}

// dataBefore removes the quoted string or the object that ends just before the wording at start.
func (s *scanner) dataBefore(w *wording, start int) {
	end := s.spanBack(start-1, 0, ".")
	opener := s.text[max(end-1, 0):max(end, 0)]
	switch {
	case s.precedes(end, "})"): // SpiderMonkey prints an object's source.
		opener = "({"
	case !s.is(end-1, quote) || w.mayQuoteCode && opener != `"` && s.follows(start, "is not") && !s.follows(start, "is not a valid") && !s.follows(start, "is not o"):
		return
	}
	for open := end - 2; open >= max(end-lookAround, 0); open-- {
		if s.follows(open, opener) && s.depth(open) == s.depth(end-1) && !s.is(open-1, wordChar) && !oneOf(s.at(open-1), "{,") && (s.at(open-1) != ':' || s.depth(open) > 0) {
			s.removeData(open, end, w.mayQuoteCode)
			return
		}
	}
}

// removeData removes what a wording quotes, within its quotation marks, and returns its end, or 0 if it stays.
func (s *scanner) removeData(start, end int, mayBeCode bool) int {
	if name := s.span(start, tokenChar, ""); s.follows(name, `="`) && s.at(end-1) == '"' && name+2 < end { // An attribute keeps its name.
		if codeAttributes.has(s.text[start:name]) && isShort(start, end) {
			return 0
		}
		start = name + 1
	}
	start, end = s.unquote(start, end)
	if isShort(start, end) && s.isHarmless(start, end, mayBeCode) {
		return 0
	}
	// Of { alias: "…" }, the keys stay.
	if s.at(start) == '{' && s.at(end-1) == '}' && isShort(start, end) && s.removeMembers(start, end) {
		return end
	}
	return s.removeValue(start, end, wordingRule)
}

// isHarmless reports whether quoted data tells nothing about a person.
func (s *scanner) isHarmless(start, end int, mayBeCode bool) bool {
	value := s.text[start:end]
	return isNoValue(value) || len(value) == 1 && s.is(start, digit) || mayBeCode && isCodeText(value) || isParameterList(value)
}

// removeMembers removes each value of an object whose keys are plain words. It reports false for any other text.
func (s *scanner) removeMembers(open, end int) bool {
	for i := open + 1; ; {
		keyStart := s.span(i, space|quote, "")
		colon := s.span(s.span(keyStart, tokenChar, ".$"), quote, "")
		start := s.span(colon+1, space, "")
		if s.at(colon) != ':' || start >= end {
			return false
		}
		last := s.delimitedEnd(start)
		if last == 0 {
			last = s.span(start, tokenChar, ".+")
		}
		if i = s.span(last, space, ""); i >= end || s.at(i) != ',' && i != end-1 {
			return false
		}
		s.removeData(start, last, false)
		if i++; i == end {
			return true
		}
	}
}

// unquote narrows a span to what its quotation marks, brackets and ellipses enclose.
func (s *scanner) unquote(start, end int) (from, to int) {
	if s.follows(start, `..."`) {
		start += len("...")
	}
	if s.precedes(end, `"...`) && end-start > len(`"...`) {
		end -= len("...")
	}
	for start < end && (s.is(start, quote) || s.at(start) == '(' && s.at(end-1) == ')') {
		if end-start > 1 && (s.at(end-1) == s.at(start) || s.at(start) == '(') {
			if s.at(start) != '(' && s.is(start+1, quote) && s.at(end-2) != s.at(start+1) {
				return start + 1, end - 1
			}
			end--
		} else if s.is(start-1, quote) || s.at(start-1) == '(' {
			break
		}
		start++
	}
	return start, end
}

// literalEnd is the end of a wording's text if that stands at i, or 0.
func (v *view) literalEnd(i int, literal string) int {
	for n := range len(literal) {
		switch want, got := literal[n], v.at(i); {
		case want == ' ' && classes[got]&space != 0:
			i = v.span(i, space, "")
		case want == toLower(got) || want == '\'' && classes[got]&quote != 0:
			i++
		default:
			return 0
		}
	}
	return i
}

func (v *view) anyLiteralEnd(i int, spellings []string) int {
	for _, literal := range spellings {
		if end := v.literalEnd(i, literal); end > 0 {
			return end
		}
	}
	return 0
}
