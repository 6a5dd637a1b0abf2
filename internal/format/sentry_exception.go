package format

import (
	"slices"
	"strings"
)

// No more than these could fit in a stored stack, so no more are held.
const (
	maxExceptions = 16
	maxFrames     = 128
)

// defaultSentryScope is the scope of an event that no global handler caught.
const defaultSentryScope = "sentry"

type sentryException struct {
	name, message string
	frames        []callSite
	// mechanism says how the SDK caught it.
	mechanism string
	// synthetic is set when the SDK made it up, as nothing thrown was an Error.
	synthetic bool
	hasParent bool
}

// readExceptions returns the outermost exception, and then its causes.
func readExceptions(r *reader) []sentryException {
	var exceptions []sentryException
	eachValue(r, func(r *reader) {
		if r.kind() == '{' {
			exceptions = appendKeepingLast(exceptions, readException(r), maxExceptions)
		}
	})
	// The outermost comes last, unless the links between them say otherwise.
	if n := len(exceptions); n > 0 && (!exceptions[n-1].hasParent || exceptions[0].hasParent) {
		slices.Reverse(exceptions)
	}
	return exceptions
}

func readException(r *reader) (e sentryException) {
	for name := range r.members() {
		switch string(name) {
		case "type":
			e.name = visible(r.text())
		case "value":
			e.message = visible(r.text())
		case "stacktrace":
			e.frames = readFrames(r)
		case "mechanism":
			e.readMechanism(r)
		}
	}
	return e
}

func (e *sentryException) readMechanism(r *reader) {
	for name := range r.members() {
		switch string(name) {
		case "type":
			e.mechanism = r.text()
		case "synthetic":
			e.synthetic = r.isTrue()
		case "parent_id":
			_, e.hasParent = r.number()
		}
	}
}

// undisguise removes the Error that the SDK dresses a thrown string in, so that
// the report reads as our own SDK's does.
func (e *sentryException) undisguise() {
	if value, ok := strings.CutPrefix(e.message, "Non-Error promise rejection captured with value: "); ok && visible(value) != "" {
		e.name, e.message = "", value
	}
	if e.synthetic && e.name == "Error" && e.message != "" {
		e.name = ""
	}
}

// scope names the handler that our own SDK would have caught the error in.
func (e *sentryException) scope(inComponent bool) string {
	switch {
	case inComponent:
		return "error-boundary"
	case strings.HasSuffix(e.mechanism, "onunhandledrejection"):
		return "unhandledrejection"
	case strings.HasSuffix(e.mechanism, "onerror"), strings.Contains(e.mechanism, "browserapierrors"), e.mechanism == "instrument":
		return "window.error"
	default:
		return defaultSentryScope
	}
}

// readFrames reads a stack trace, which lists the oldest call first, and returns
// it top first.
func readFrames(r *reader) (frames []callSite) {
	for name := range r.members() {
		if string(name) != "frames" {
			continue
		}
		for range r.elements() {
			if frame := readFrame(r); len(frame.file)+len(frame.function) > 0 {
				frames = appendKeepingLast(frames, frame, maxFrames)
			}
		}
	}
	slices.Reverse(frames)
	return frames
}

func readFrame(r *reader) (frame callSite) {
	var absolute []byte
	for name := range r.members() {
		switch string(name) {
		case "function":
			if frame.function = r.bytes(); string(frame.function) == "?" {
				frame.function = nil
			}
		case "filename":
			frame.file = r.bytes()
		case "abs_path":
			absolute = r.bytes()
		case "lineno":
			frame.line = r.integer()
		case "colno":
			frame.column = r.integer()
		}
	}
	if len(absolute) > 0 {
		frame.file = absolute
	}
	return frame
}

// appendKeepingLast appends item, and forgets the oldest items so as to hold at
// least the last n and at most twice as many.
func appendKeepingLast[T any](list []T, item T, n int) []T {
	if len(list) == 2*n {
		list = slices.Delete(list, 0, n)
	}
	return append(list, item)
}
