package stack

import (
	"net/http"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// Most numbers and ids in a message are values, which change while the bug stays the
// same. A code is different: 401 and 500 are two bugs. The rules here tell a code
// from a value by its shape and by the words around it. When in doubt they take it
// for a value, since an id that is taken for a code opens a group for each report.

// maxCodeDigits keeps ids and times from being taken for error numbers.
const maxCodeDigits = 6

// A word is one word of a message, with the text on either side of it.
type word struct {
	before, text, after string
	// previous is the word before this one, or Value.
	previous string
}

// readWord notes what a word says, and returns how many bytes after it belong to it.
func (m *Message) readWord(w *word, classes byte) (extra int) {
	switch {
	case classes&lower != 0 && classes&digit == 0, classes == upper && isRequestWord(w.text):
		m.MentionsRequest = m.MentionsRequest || isRequestWord(w.text)
	case classes == digit && strings.HasSuffix(w.before, "React error #"):
		m.React, m.Code = true, xxhash.Sum64String(w.text)
	case strings.HasPrefix(w.text, "HTTP_") && m.Status == 0:
		m.Status, m.MentionsRequest = parseStatus(w.text[len("HTTP_"):]), true
	case classes == digit && m.Status == 0 && w.isStatus(m.MentionsRequest || m.Address != ""):
		m.Status, m.MentionsRequest = parseStatus(w.text), true
		return w.reasonPhraseLen() // HTTP/2 has none, so it must not count
	case classes == digit && w.isErrorNumber(), classes != digit && w.isErrorCode(classes):
		m.noteCode(w.text)
	}
	return 0
}

func (m *Message) noteCode(code string) {
	if m.Code == 0 {
		m.Code = xxhash.Sum64String(code)
	}
}

// readAddress notes a word that has a slash in it: an address, or a code that looks like one.
// isFirst is set if the message starts with it.
func (m *Message) readAddress(text string, isFirst bool) {
	address := strings.TrimRight(strings.TrimLeft(text, "(["), ".,:;)]")
	m.MentionsRequest = m.MentionsRequest || strings.HasPrefix(address, "HTTP/")
	if _, arguments, found := strings.Cut(address, "args[]="); found && m.React {
		m.Arguments = hashWithoutDigits(arguments)
	} else if code := codeInAddress(address, isFirst || hasAnyPrefix(text, "(", "[")); code != "" {
		m.noteCode(code)
	} else if m.Address == "" && isAddress(address) {
		m.Address = address
	}
}

// readEnclosed notes what quoted text or JSON within a sentence says.
func (m *Message) readEnclosed(text, previous string) {
	inner := strings.Trim(text, "\"'`")
	switch {
	case text[0] == '{':
		if m.Status == 0 {
			m.Status = parseStatus(jsonValue(text, `"status":`))
		}
		if code := jsonValue(text, `"code":`); code != "" {
			m.noteCode(code)
		}
		m.MentionsRequest = m.MentionsRequest || m.Status != 0
	case isAddress(inner) || codeInAddress(inner, false) != "":
		m.readAddress(inner, false)
	case previous == "code" && strings.Contains(inner, "_"):
		m.noteCode(inner)
	}
}

// jsonValue returns the word that follows the first occurrence of a key.
func jsonValue(text, key string) string {
	_, rest, _ := strings.Cut(text, key)
	rest = strings.TrimLeft(rest, ` "`)
	end, _ := wordEnd(rest, 0)
	return rest[:end]
}

func isAddress(text string) bool { return hasAnyPrefix(text, "/", "http://", "https://", "api/") }

// codeInAddress returns a code such as Firebase's "auth/wrong-password", or the code in
// the link that is all that the production builds of Svelte and Apollo Client give.
// isSetOff says that the text stands first or in brackets, as a code usually does.
func codeInAddress(address string, isSetOff bool) string {
	if _, rest, found := strings.Cut(address, "%22message%22%3A"); found && strings.HasPrefix(address, "https://go.apollo.dev/") {
		number, _, _ := strings.Cut(rest, "%")
		return number
	}
	if strings.HasPrefix(address, "https://svelte.dev/e/") {
		link, _, _ := strings.Cut(address, "?")
		return link
	}
	service, name, _ := strings.Cut(address, "/")
	if end, classes := wordEnd(name, 0); name == "" || end < len(name) || classes&^(lower|dash) != 0 {
		return ""
	}
	switch service {
	case "auth", "app", "appCheck", "analytics", "database", "firestore", "functions", "installations", "messaging", "remoteconfig", "storage":
		return address
	case "", "api", "application", "audio", "image", "multipart", "text", "video":
		return ""
	}
	if isSetOff && strings.Contains(name, "-") && !strings.Contains(service, ".") && !isCollection(service) {
		return address
	}
	return ""
}

func hashWithoutDigits(text string) uint64 {
	var digest xxhash.Digest
	digest.Reset()
	for i := 0; i < len(text); i++ {
		if text[i] == '%' {
			i += len("2C")
		} else if byteClasses[text[i]]&(lower|upper) != 0 {
			_, _ = digest.WriteString(text[i : i+1])
		}
	}
	return digest.Sum64()
}

// parseStatus returns the HTTP status that text consists of, or 0.
func parseStatus(text string) int {
	if len(text) != 3 || text[0] < '1' || text[0] > '5' || !isDigit(text[1]) || !isDigit(text[2]) {
		return 0
	}
	return int(text[0]-'0')*100 + int(text[1]-'0')*10 + int(text[2]-'0')
}

// isStatus reports whether a number is an HTTP status, as in "status code 500", "404
// Not Found" or, when the message is about a request, "Could not fetch the cart (503)".
func (w *word) isStatus(aboutRequest bool) bool {
	status := parseStatus(w.text)
	switch {
	case status == 0:
		return false
	case equalsAny(w.previous, "status", "statusCode", "status_code", "HTTP"), w.follows("status code"):
		return true
	case status < http.StatusBadRequest || http.StatusText(status) == "":
		return false
	case w.reasonPhraseLen() > 0, w.hasCodeLabel():
		return true
	case !w.endsPhrase():
		return false
	}
	isSetOff := strings.HasSuffix(w.before, "(") || strings.HasSuffix(w.before, "[") || strings.HasSuffix(w.before, ": ")
	return w.previous == "" || equalsAny(w.previous, "failed", "error", "returned", "responded") || w.follows("failed with") ||
		aboutRequest && (isSetOff || equalsAny(w.previous, Value, "-", "API", "with", "got", "received", "answered")) ||
		isSetOff && hasAnyPrefix(w.before, "Failed to ", "Could not ", "Unable to ")
}

// reasonPhraseLen returns the length of the " Not Found" after a status, or 0.
func (w *word) reasonPhraseLen() int {
	phrase, rest := http.StatusText(parseStatus(w.text)), strings.TrimLeft(w.after, " :(-")
	for _, phrase := range [...]string{phrase, "OK"} { // Angular says "OK" when there is none
		if end, _ := wordEnd(rest, min(len(phrase), len(rest))); phrase != "" && strings.HasPrefix(rest, phrase) && end == len(phrase) {
			return len(w.after) - len(rest) + end
		}
	}
	return 0
}

// isErrorNumber reports whether a number is an error's, as in "Redux error #12",
// "minified error nr: 8", "Invariant Violation: 17" or "closed with code 1006".
func (w *word) isErrorNumber() bool {
	switch {
	case len(w.text) > maxCodeDigits:
		return false
	case w.hasCodeLabel(), w.follows("error nr"), w.follows("error number"):
		return true
	case equalsAny(w.previous, "error", "errno", "invariant") || w.follows("Invariant Violation") || w.follows("Invariant failed"):
		return w.endsPhrase() || !strings.HasSuffix(w.before, ": ")
	}
	return false
}

// isErrorCode reports whether a word in capitals is a code such as NG0203 or
// ERR_HTTP2_PROTOCOL_ERROR. An id such as SKU123 has the same shape, so the word
// needs a known prefix, a label, or the place of a heading.
func (w *word) isErrorCode(classes byte) bool {
	if classes&(lower|other) != 0 || classes&upper == 0 {
		return false
	}
	prefix := strings.TrimRight(w.text, "0123456789")
	if classes&digit == 0 {
		return w.hasCodeLabel() || strings.HasPrefix(w.text, "ERR_")
	}
	if len(w.text)-len(prefix) > maxCodeDigits {
		return false
	}
	switch prefix {
	case "NG", "TS", "PGRST", "AADSTS", "ORA-", "ERR", "ERR-":
		return true
	case "E":
		if len(w.text) > len("E123") || strings.HasSuffix(w.before, "(") {
			return true
		}
	}
	isHeading := w.previous == "" && classes&dash == 0 && !strings.ContainsAny(prefix, "0123456789") && hasAnyPrefix(w.after, ":", "]")
	return isHeading || w.hasCodeLabel() || strings.HasPrefix(w.text, "ERR_") ||
		strings.EqualFold(w.previous, "error") && (w.endsPhrase() || !strings.HasSuffix(w.before, ": "))
}

// hasCodeLabel reports whether the word follows "error code" or the like. A bare
// "code" after any other word is a value's label, as in "zip code" and "promo code".
func (w *word) hasCodeLabel() bool {
	if !strings.EqualFold(w.previous, "code") {
		return equalsAny(w.previous, "errorCode", "error_code", "errcode")
	}
	lead := strings.TrimRight(w.before, ` :="'#`)
	if len(lead) < len("code") {
		return false
	}
	lead = strings.TrimRight(lead[:len(lead)-len("code")], " ")
	if lead == "" || byteClasses[lead[len(lead)-1]] == 0 {
		return true
	}
	return equalsAny(lead[strings.LastIndexAny(lead, " ([")+1:], "error", "status", "response", "exit", "close", "with", "HTTP")
}

// follows reports whether the word comes after a phrase, and at most some punctuation.
func (w *word) follows(phrase string) bool {
	lead := strings.TrimRight(w.before, " :=#")
	return len(lead) >= len(phrase) && strings.EqualFold(lead[len(lead)-len(phrase):], phrase)
}

// endsPhrase reports whether no unit or noun follows the word, as one does in "500 items".
func (w *word) endsPhrase() bool {
	rest := strings.TrimLeft(w.after, " ")
	isDecimal := len(w.after) > 1 && (w.after[0] == '.' || w.after[0] == ',') && isDigit(w.after[1])
	return !isDecimal && (rest == "" || byteClasses[rest[0]]&^dash == 0 || hasAnyPrefix(rest, "for ", "from ", "on ", "at "))
}

func isRequestWord(text string) bool {
	switch text {
	case "request", "Request", "response", "Response", "fetch", "Fetch", "fetching", "Fetching", "server", "Server", "network", "Network",
		"timeout", "Timeout", "HTTP", "Http", "http", "API", "Api", "api", "XHR", "JSON", "json", "GET", "POST", "PUT", "PATCH", "DELETE":
		return true
	}
	return false
}

func namesRequestError(name string) bool {
	return hasAnyPrefix(name, "Axios", "Response", "Http", "HTTP", "Api", "API", "Fetch", "Request", "Network", "Timeout")
}

// equalsAny compares without regard to case.
func equalsAny(text string, words ...string) bool {
	for _, w := range words {
		if len(w) == len(text) && strings.EqualFold(w, text) {
			return true
		}
	}
	return false
}
