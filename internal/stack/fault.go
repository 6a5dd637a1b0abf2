package stack

import (
	"cmp"
	"regexp"
	"strings"
)

// fault is what went wrong, apart from where, and from how an engine words it.
type fault struct {
	name, message string
	// family is empty for a message that the app or a library wrote.
	family, property, object string
	engine                   engine
}

var (
	// heading is what window.onerror and String(error) put before a message.
	heading = regexp.MustCompile(`^(?:Uncaught (?:\(in promise\) )?|uncaught exception: )?(?:(\w*(?:Error|Exception)): )?`)
	// members finds the last two names of an expression such as "e.order.total(...)".
	members = regexp.MustCompile(`(?:\.([\w$]+))?\.([\w$]+)(?:\(\.\.\.\)|\))?$`)
	// reactError is followed by a link and advice that change with React's version.
	reactError = regexp.MustCompile(`^Minified React error #\d+`)
)

func readFault(t Trace) fault {
	f := fault{name: t.ErrorName, message: t.Message}
	if t.fromBrowser() {
		return f
	}
	if found := heading.FindStringSubmatch(f.message); len(found[0]) < len(f.message) {
		f.name, f.message = cmp.Or(f.name, found[1]), f.message[len(found[0]):]
	}
	switch {
	case domError.MatchString(f.name):
		f.family = f.name
	case reactError.MatchString(f.message):
		f.family = reactError.FindString(f.message)
	case f.name == "" || f.name == "ChunkLoadError" || engineError.MatchString(f.name):
		for _, w := range wordings {
			if found := w.pattern.FindStringSubmatch(f.message); found != nil {
				f.read(w, found)
				break
			}
		}
	}
	return f
}

func (f *fault) read(w wording, found []string) {
	f.family, f.engine = w.family, w.engine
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
	if strings.ContainsAny(f.property, "0123456789") || f.family == notCalled && isMinified(f.property) {
		f.property = "" // an index, an id or a renamed export
	}
}

// lastMembers leaves out the variable that an expression starts with, which a minifier renames.
func lastMembers(expression string) (object, property string) {
	if found := members.FindStringSubmatch(expression); found != nil {
		return found[1], found[2]
	}
	return "", ""
}

func isMinified(name string) bool { return len(name) <= 3 }
