package stack

import "strings"

// Unwrapped returns the error that decides which bug a report is. That is the report's
// own, unless React has caught an error, recovered, and reported it as the cause of one
// of its own. React's is the same for every bug, so then the cause takes its place.
func (t Trace) Unwrapped() Trace {
	for isReactsOwn(t.Message) {
		_, cause, found := cutCause(t.Stack)
		if !found {
			break
		}
		heading, _, _ := strings.Cut(cause, "\n")
		name, message, _ := strings.Cut(heading, ": ")
		if strings.Contains(name, " ") { // it is a thrown text, which has no name
			name, message = "", heading
		}
		if message == "" {
			message = name
		}
		t.ErrorName, t.Message, t.Stack = name, message, cause
	}
	return t
}

// isReactsOwn knows the errors of React's production build, and the wrappers of its development build.
func isReactsOwn(message string) bool {
	message = strings.TrimPrefix(strings.TrimPrefix(message, "Uncaught "), "Error: ")
	return hasAnyPrefix(message, "Minified React error #", "There was an error while hydrating", "There was an error during concurrent rendering")
}
