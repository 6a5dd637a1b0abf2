// Package stack reads the text of a report: the frames of its stack, the lasting
// parts of its message, and the request and route that it is about.
//
// Signature hashes these on the write path, which sorts reports into sets that are
// surely one bug. Package match then decides which of those sets are one bug too.
package stack

import (
	"strings"

	"github.com/clienterrors/clienterrors/scrub/frame"
)

// Trace is the scrubbed text of a report that grouping depends on.
type Trace struct {
	Scope, ErrorName, Message, Stack, ComponentStack, AppVersion string
	// Route tells apart errors that say nothing about where they come from.
	Route string
	// Browser tells which engine worded the message. It is not part of the signature.
	Browser string
	// App names one of the team's apps. Two apps never share a group.
	App string
	// ErrorCode is the error's code, digest or HTTP status.
	ErrorCode string
	// Fingerprint is the app's own choice of a group for the report.
	Fingerprint []string
	// Tags are read only for the variables of a fingerprint.
	Tags map[string]string
	// Noise is why the report is no bug of the app, or "". See package noise.
	Noise string
	// FailedRequests are the breadcrumbs "METHOD path status" of the requests that
	// failed just before the error, the newest first.
	FailedRequests []string
	// DebugIDs maps a script's URL, as it stands in Stack, to its debug id.
	DebugIDs map[string]string
}

// FromBrowser reports whether the browser wrote the report itself, about a crash or
// a CSP violation. Its exact message is then its whole identity.
func (t *Trace) FromBrowser() bool { return t.Scope == "csp-violation" || t.Scope == "crash" }

// HasFrames reports whether the error's own stack has any frame.
func (t *Trace) HasFrames() bool {
	for line := range strings.Lines(t.Stack) {
		if strings.HasPrefix(line, causePrefix) {
			break
		}
		if _, ok := frame.Parse(line); ok {
			return true
		}
	}
	return false
}

// IsCodeFault reports whether the engine threw the error at a slip in the code, such
// as reading a property of undefined. Its frames then say all about it, and a request
// that failed before it is no part of its identity.
func (t *Trace) IsCodeFault(m *Message) bool {
	switch t.ErrorName {
	case "TypeError", "ReferenceError", "RangeError", "InternalError":
		return !m.Network && m.Status == 0 && t.HasFrames()
	}
	return false
}
