package scrub

import "slices"

// These methods match a wording against the text, and remove the data that it quotes.

// quotedData removes the data in the first of the wordings that stands at start, where
// a word reaches to end. It returns where the scan goes on, or 0.
func (s *scanner) quotedData(start, end int, candidates []wording) int {
	for n := range candidates {
		w := &candidates[n]
		first, second := w.steps[0].spellings[0], end+1-start
		if second < len(first) && s.is(end+1, letter) && toLower(s.text[end+1]) != first[second] {
			continue // Most differ in the initial of their second word.
		}
		if firstEnd := s.literalEnd(start, first); firstEnd > 0 {
			if next, matched := s.matchSteps(w, firstEnd); matched || next > 0 {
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
	limit, isQuoted := start+lookAround, st.slot == keptSlot && s.is(start-1, quote)
	if st.slot == keptSlot {
		limit = start + maxKept
	}
	for end = start; end < min(limit, len(s.text)); end++ {
		// A slot never ends within a word, and one between quotes ends only at a quote.
		if mayEnd := s.is(end, quote) || !isQuoted && (!s.is(end, alnum) || !s.is(end-1, alnum)); mayEnd {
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
	from, lastQuote := start, 0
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
		if b == s.text[start] && s.is(end, quote) && s.depth(end) == s.depth(start) && end > start {
			lastQuote = end
		} else if b == '"' && end > start && s.depth(end) <= level && s.closesString(end) && (lastQuote > 0 || !s.is(start, quote)) {
			break
		}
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

// dataBefore removes the quoted string or the object that ends just before start, if one of the wordings stands there.
func (s *scanner) dataBefore(start int, candidates []wording) {
	n := slices.IndexFunc(candidates, func(w wording) bool { return s.literalEnd(start, w.steps[0].spellings[0]) > 0 })
	if n < 0 {
		return
	}
	w, end := &candidates[n], s.spanBack(start-1, 0, ".")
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
	if colon := s.span(s.skip(start+1, blank), tokenChar, ".$"); s.at(start) == '{' && s.at(colon) == ':' && s.at(end-1) == '}' { // An object keeps its first key.
		start, end = s.skip(colon+1, blank), s.skipBack(end-1, blank)
		if s.delimitedEnd(start) != end {
			return s.removeValue(min(start, end), end, wordingRule)
		}
	}
	start, end = s.unquote(start, end)
	if isShort(start, end) && s.isHarmless(start, end, mayBeCode) {
		return 0
	}
	return s.removeValue(start, end, wordingRule)
}

// isHarmless reports whether quoted data tells nothing about a person.
func (s *scanner) isHarmless(start, end int, mayBeCode bool) bool {
	value := s.text[start:end]
	return isNoValue(value) || len(value) == 1 && s.is(start, digit) || mayBeCode && isCodeText(value)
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
