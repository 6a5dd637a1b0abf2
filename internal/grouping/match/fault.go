package match

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/clienterrors/clienterrors/internal/stack"
)

// A fault is what went wrong, apart from where it happened and how an engine words it.
type fault struct {
	// name and text are the error's name and message, without a heading such as "Uncaught".
	name, text string
	// template is the words of text without its values.
	template []byte
	message  stack.Message
	// inCode is set if the engine threw the error at a slip in the code.
	inCode bool
	// family is the kind of fault that an engine found. It is empty for a message
	// that the app or a library wrote.
	family string
	// property is the name that could not be read or called, and object is the
	// property that should have held it: "zip" and "address" for "e.address.zip".
	property, object string
	engine           engine
	// quotesNetwork is set if the app's message ends in that of a failed fetch.
	quotesNetwork bool
}

var (
	// heading is what window.onerror, zone.js and String(error) put before a message.
	heading = regexp.MustCompile(`^(?:Uncaught (?:\(in promise\):? )?|uncaught exception: )?(?:(\w*(?:Error|Exception)): )?`)
	// members finds the last two names of an expression such as "e.order.total(...)".
	members = regexp.MustCompile(`(?:\.([\w$]+))?\.([\w$]+)(?:\(\.\.\.\)|\))?$`)
	// clauseSeparator is what an app puts between its own words and a message that it quotes.
	clauseSeparator = regexp.MustCompile(`: | [-–—] | \(|\. `)
	// reactError is followed by a link and advice that change with React's version.
	reactError = regexp.MustCompile(`^Minified React error #(\d+)`)
)

// maxClauses is how many clauses of its own an app may put before a message that it quotes.
const maxClauses = 4

func readFault(t *stack.Trace) fault {
	f := fault{name: t.ErrorName, text: t.Message, engine: engineOf(t)}
	f.template, f.message = stack.ReadMessage(nil, t)
	if t.FromBrowser() {
		return f
	}
	f.inCode = t.IsCodeFault(&f.message)
	f.cutHeading()
	switch {
	case selfExplainingError.MatchString(f.name):
		f.family = f.name
	case f.isFromAxios() && f.message.Network:
		f.family = network
	case reactError.MatchString(f.text):
		f.family = reactError.FindString(f.text)
	case f.name == "ChunkLoadError" || missingChunk.MatchString(f.text):
		f.family = scriptNotLoaded
	case f.name == "" || f.isNative():
		f.findFamily(t)
	}
	if f.family == "" {
		f.readQuotedFault()
	}
	return f
}

func (f *fault) cutHeading() {
	found := heading.FindStringSubmatch(f.text)
	if found[0] == "" || found[0] == f.text {
		return
	}
	if f.name == "Error" { // zone.js and new Error(cause) wrap the true error in a plain one
		f.name = cmp.Or(found[1], f.name)
	}
	f.name, f.text = cmp.Or(f.name, found[1]), f.text[len(found[0]):]
	f.template, _ = stack.ReadMessage(nil, &stack.Trace{ErrorName: f.name, Message: f.text})
}

// isNative reports whether the error's name is one that the engines throw.
func (f *fault) isNative() bool {
	return nativeError.MatchString(f.name) || selfExplainingError.MatchString(f.name)
}

func (f *fault) findFamily(t *stack.Trace) {
	f.findWording()
	switch {
	case f.family != "":
	case f.name == "SyntaxError" && strings.HasPrefix(f.text, safariSyntaxError):
		f.family = notJSON
		if selectorCall.MatchString(t.Stack) {
			f.family = badSelector
		}
	case f.name == "TypeError" && !t.HasFrames() && isSafariNetworkError(f.text, f.engine):
		f.family = network
	}
}

// readQuotedFault takes the wording out of an engine's message that the app has put
// at the end of its own, as in "Could not save: Failed to fetch".
func (f *fault) readQuotedFault() {
	starts := []int{0}
	for _, separator := range clauseSeparator.FindAllStringIndex(f.text, maxClauses) {
		starts = append(starts, separator[1])
	}
	// The whole text is tried last, since some wordings may begin with any words.
	for _, start := range slices.Concat(starts[1:], starts[:1]) {
		inner := fault{name: "TypeError", text: strings.TrimSuffix(f.text[start:], ")")}
		if strings.Count(inner.text, "(") > strings.Count(inner.text, ")") {
			inner.text = f.text[start:] // the bracket is the engine's own
		}
		inner.cutHeading()
		if inner.findWording(); inner.isOftenQuoted() {
			f.template, _ = stack.ReadMessage(nil, &stack.Trace{Message: f.text[:start] + " " + inner.family + " " + inner.property})
			f.quotesNetwork = inner.family == network
			return
		}
	}
}

func (f *fault) isOftenQuoted() bool {
	return f.family == network || f.family == notJSON || f.family == cyclicJSON || f.family == nullAccess && f.property != ""
}

func (f *fault) findWording() {
	for _, w := range wordings {
		if found := w.pattern.FindStringSubmatch(f.text); found != nil {
			f.readWording(w, found)
			return
		}
	}
}

func (f *fault) readWording(w wording, found []string) {
	f.family, f.engine = w.family, cmp.Or(w.engine, f.engine)
	for i, part := range w.pattern.SubexpNames() {
		switch part {
		case "property":
			f.property = found[i]
		case "object":
			_, f.object = lastMembers(found[i])
		case "expression":
			f.object, f.property = lastMembers(found[i])
		}
	}
	isIndexOrID := strings.ContainsAny(f.property, "0123456789")
	if isIndexOrID || f.family == notCallable && isMinified(f.property) {
		f.property = ""
	}
}

// lastMembers leaves out the variable that an expression starts with, which a minifier renames.
func lastMembers(expression string) (object, property string) {
	if found := members.FindStringSubmatch(expression); found != nil {
		return found[1], found[2]
	}
	return "", ""
}

// depth is how many of the app's frames tell this bug from another. A slip in a
// function is that function's bug, or its caller's. A function that throws on
// purpose often does so for a helper, and then the helper's caller is to blame.
func (f *fault) depth() int {
	switch f.family {
	case recursion:
		return 1
	case nullAccess, notCallable:
		return 2
	}
	return 3
}

// isFromAxios also knows axios's messages, as its early versions threw a plain Error.
func (f *fault) isFromAxios() bool {
	return f.name == "AxiosError" || f.text == "Network Error" || axiosStatus.MatchString(f.text) && f.name == "Error"
}

var axiosStatus = regexp.MustCompile(`^Request failed with status code \d+$`)

func isMinified(name string) bool { return len(name) <= len("a$b") }
