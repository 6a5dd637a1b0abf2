package scrub

import "strings"

// These rules recognise what stands in the place of a value but tells nothing about a
// person. They judge unquoted values and the data in a wording, never a key's quoted value.

// isNoValue reports a text that stands where a value is missing or hidden, or that names only its type.
func isNoValue(value string) bool {
	word := strings.Trim(value, " \n\t<>[]{}()\"'`.")
	word = strings.TrimPrefix(strings.TrimPrefix(word, "a "), "an ")
	kind, detail, _ := strings.Cut(word, " ")
	isPrinted := strings.HasPrefix(value, "#<") && only(strings.TrimPrefix(word, "#<"), alnum) || (kind == "object" || kind == "Function:") && only(detail, alnum)
	return classesOf(word)&wordChar == 0 || nonValues.has(word) || PlaceholderLen(value) == len(value) || isPrinted || word == "Invalid Date"
}

// isUnfilled reports a slot of a template or a statement: ${name}, {{city}}, <token> or $1.
func isUnfilled(value string) bool {
	isTag := strings.HasPrefix(value, "<") && strings.HasSuffix(value, ">")
	return isTag || strings.HasPrefix(value, "${") || strings.HasPrefix(value, "{{")
}

func isOrdinaryWord(word string) bool {
	return proseWords.has(word) || technicalWords.has(word) || nonValues.has(word)
}

// isCodeText reports whether a quoted text is code, words of the trade or the start of a server's stock answer.
func isCodeText(text string) bool {
	text = strings.TrimSpace(text)
	v := view{text: text}
	for _, answer := range stockAnswers {
		// An engine quotes only the first ten characters.
		if v.follows(0, answer) || len(text) >= 10 && len(text) < len(answer) && v.follows(0, answer[:len(text)]) {
			return true
		}
	}
	if isErrorCode(text) || isComponentName(text) {
		return true
	}
	for i := 0; i < len(text); i++ {
		word := text[i:v.skip(i, wordChar)]
		isStatus := i == 0 && len(word) <= len("404") && only(word, digit)
		if len(word) > 1 && !isOrdinaryWord(word) && !isStatus {
			return false
		}
		i += len(word)
	}
	return true
}

// stockAnswers start a media type, or a page that a server or proxy sends in place of JSON.
var stockAnswers = strings.Split(`/|http:|https:|#<|[object |<|text/|application/|image/|multipart/|internal server error|bad gateway|`+
	`gateway time|too many requests|upstream |no healthy upstream|request entity|method not allowed|service unavailable|an error occurred|`+
	`a server error|bad request|proxy error|error occurred|the page could|the deploy|rate limit|access denied|payload too|function |import |export |symbol(`, "|")
