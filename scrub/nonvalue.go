package scrub

import "strings"

// These rules recognise what stands in the place of a value but tells nothing about a
// person: a missing value, a complaint, or code.

// isNoValue reports a text that stands where a value is missing or hidden, or that names only its type.
func isNoValue(value string) bool {
	word := strings.Trim(value, " \n\t<>[]{}()\"'`.")
	word = strings.TrimPrefix(strings.TrimPrefix(word, "a "), "an ")
	return classesOf(word)&wordChar == 0 || nonValues.has(word) || typeNames.has(word) && len(word) > 1 || PlaceholderLen(value) == len(value) ||
		strings.HasPrefix(value, "#<") && only(word[min(len("#<"), len(word)):], alnum) || strings.HasPrefix(value, "[object ") && strings.IndexByte(value, ']') == len(value)-1 || strings.EqualFold(word, "Invalid Date") || strings.EqualFold(word, "n/a")
}

// isUnfilled reports a slot of a template or a statement: ${name}, {{city}} or $1.
func (s *scanner) isUnfilled(start, end int) bool {
	return s.follows(start, "${") || s.follows(start, "{{") || s.at(start) == '$' && s.skip(start+1, digit) == end
}

// isComplaintText reports whether a value is what a validator says of its field: "Last name is required".
func (s *scanner) isComplaintText(start, end int) bool {
	complains := false
	for i := start; i < end; i++ {
		word := s.text[i:min(s.span(i, letter|foreign, "'"), end)]
		switch {
		case word == "":
		case complaintWords.has(word) || classesOf(word)&foreign != 0 && isUnspacedProse(word):
			complains = true
		case s.is(i, upper) && len(word) > 1 && !isOrdinaryWord(word) && !s.startsPersonalKey(i):
			return false
		}
		i += len(word)
	}
	return complains
}

// startsPersonalKey reports whether the one or two words at i are a personal key.
func (s *scanner) startsPersonalKey(i int) bool {
	first := s.span(i, letter|foreign, "")
	second := s.span(first+1, letter|foreign, "")
	return s.keyIn(personalKeys, first).kind != notKey || s.keyIn(personalKeys, min(second, len(s.text))).kind > nameKey
}

func isOrdinaryWord(word string) bool {
	return proseWords.has(word) || technicalWords.has(word) || complaintWords.has(word) || nonValues.has(word)
}

// isRemarkAfterKey tells the sentence in "city: must be set" from the value in "city: New York".
func (s *scanner) isRemarkAfterKey(k key, start, end int) bool {
	first := s.wordAt(start)
	firstEnd := start + len(first)
	if first == "" || s.is(firstEnd, digit) || oneOf(s.at(firstEnd), "._-") && s.is(firstEnd+1, alnum) {
		return isCode(s.text[start:end], false) || only(s.text[start:end], upper|joiner) && strings.Contains(s.text[start:end], "_") ||
			k.kind != numberKey && countDigits(s.text[start:end]) == len("404") && oneOf(s.at(start), "45") && (end == start+3 || isOrdinaryWord(s.wordAt(start+4)))
	}
	if s.at(firstEnd) == ':' || strings.HasSuffix(first, "Error") || strings.HasSuffix(first, "Exception") {
		return true
	}
	second := ""
	if s.at(firstEnd) == ' ' && !oneOf(s.at(s.span(firstEnd+1, tokenChar, "")), ":=") {
		second = s.wordAt(firstEnd + 1)
	}
	isOrdinary := isOrdinaryWord(first) || first == "Cast"
	switch {
	case !s.is(start, upper):
		isParticle := nameParticles.has(first) && second != "" && s.is(firstEnd+1, upper)
		return !isParticle && (isOrdinary || isInflected(first) && (second != "" || !strings.HasSuffix(first, "ing")) || s.at(firstEnd) == '\'' && s.is(start, lower) || k.kind <= accountKey && second != "")
	case second == "":
		return isOrdinary && len(first) > 3 && (!everydayWords.has(first) || s.is(firstEnd+1, quote))
	case s.is(firstEnd+1, upper):
		return isOrdinary && isOrdinaryWord(second)
	}
	return isOrdinary || s.startsPersonalKey(start) && s.isComplaintText(start, s.span(start, letter|blank, "")) || k.kind <= accountKey && !personVerbs.has(second)
}

// isStatusCode reports whether a number is an HTTP status of failure.
func (s *scanner) isStatusCode(start, end int) bool {
	return end-start == len("404") && oneOf(s.at(start), "45") && only(s.text[start:end], digit)
}

// isParameterList reports the slots of an SQL statement: $1, $2 or ?, DEFAULT.
func isParameterList(value string) bool {
	for item := range strings.SplitSeq(value, ",") {
		if item = strings.TrimSpace(item); item == "" || !oneOf(item[0], "$?:@%") && !strings.EqualFold(item, "default") || countDigits(item) > 2 || len(item) > 3 && item[0] == '@' && item[1] != 'p' {
			return false
		}
	}
	return true
}

// isCodeText reports whether a quoted text is code, a word of the trade or the start of a server's stock answer.
func isCodeText(text string) bool {
	text = strings.TrimSpace(text)
	v := view{text: text}
	for _, answer := range stockAnswers {
		if v.follows(0, answer) || len(text) >= len("Internal S") && len(text) < len(answer) && v.follows(0, answer[:len(text)]) {
			return true
		}
	}
	if kind, _, found := strings.Cut(text, "/"); found && mediaTypes.has(kind) || isErrorCode(text) || isComponentName(text) || strings.HasSuffix(text, "Error") {
		return true
	}
	if only(text, digit) {
		return len(text) <= len("404")
	}
	for i := 0; i < len(text); i++ {
		word := text[i:v.skip(i, wordChar)]
		if len(word) > 1 && !isOrdinaryWord(word) && !typeNames.has(word) && (i > 0 || len(word) != 3 || !only(word, digit)) {
			return false
		}
		i += len(word)
	}
	return true
}

var mediaTypes = words("text application image audio video multipart font")

// isErrorCode reports the likes of ERR_NETWORK and ECONNRESET.
func isErrorCode(text string) bool {
	return only(text, upper|digit|joiner) && (strings.Contains(text, "_") || strings.HasPrefix(text, "ECONN") || strings.HasPrefix(text, "ENO") || text == "ETIMEDOUT") ||
		strings.HasPrefix(text, "0x") || strings.HasPrefix(text, "AADSTS")
}

// stockAnswers start the pages that servers and proxies send in place of JSON.
var stockAnswers = strings.Split(`/|http:|https:|#<|[object |the deploy|<!|<?|<html|<head|<body|<br|<div|<script|<h1|<pre|<meta|<title|<svg|internal server error|not found|bad request|bad gateway|`+
	`service unavailable|gateway time|too many requests|an error occurred|a server error|upstream connect|upstream request|no healthy upstream|request entity|`+
	`method not allowed|unauthorized|forbidden|proxy error|error occurred|the page could|rate limit|access denied|payload too|function |import |export |symbol(`, "|")
