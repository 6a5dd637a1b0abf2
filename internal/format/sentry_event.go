package format

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/clienterrors/clienterrors/ingest"
)

// sentryEvent is all that is read of an event. Its user, headers, cookies
// and variables are stepped over, and so is all of its extras but an error's code.
type sentryEvent struct {
	// fields holds what the event gives as it is stored, its tags included.
	fields ingest.Report

	message, release, environment, url, transaction string
	// codes holds the code, digest or status of each context that has one, by the context's name.
	codes      map[string]string
	exceptions []sentryException
	// frames is the stack of an event that has no exception.
	frames []callSite
	// images holds the debug id of each script, by its URL.
	images map[string]uuid.UUID
}

func (e *sentryEvent) read(r *reader) {
	for name := range r.members() {
		switch string(name) {
		case "event_id":
			e.fields.ReportID = readUUID(r)
		case "timestamp":
			e.fields.OccurredAt = sentryTime(r.text())
		case "release":
			e.release = r.text()
		case "environment":
			e.environment = visible(r.text())
		case "fingerprint":
			e.fields.Fingerprint = readFingerprint(r)
		case "breadcrumbs":
			e.fields.Breadcrumbs = readSentryBreadcrumbs(r)
		case "transaction":
			e.transaction = r.text()
		case "message", "logentry":
			e.message = cmp.Or(visible(readLogEntry(r)), e.message)
		case "exception":
			e.exceptions = readExceptions(r)
		case "stacktrace":
			e.frames = readFrames(r)
		case "debug_meta":
			e.images = readDebugImages(r)
		case "threads":
			eachValue(r, e.readThread)
		case "tags":
			readTags(r, &e.fields)
		case "request":
			e.url = textAt(r, "url")
		case "contexts", "extra":
			e.readContexts(r)
		}
	}
}

// readContexts takes React's component stack, and the codes that may be the error's.
func (e *sentryEvent) readContexts(r *reader) {
	const mostCodes = 32
	for context := range r.members() {
		var code, digest, status string
		for name := range r.members() {
			switch string(name) {
			case "componentStack":
				if string(context) == "react" {
					e.fields.ComponentStack = r.text()
				}
			case "code":
				code = r.text()
			case "digest":
				digest = r.text()
			case "status", "statusCode", "status_code":
				if r.kind() == '0' {
					status = r.text()
				}
			}
		}
		if code = cmp.Or(code, digest, status); code != "" && len(e.codes) < mostCodes {
			if e.codes == nil {
				e.codes = map[string]string{}
			}
			e.codes[string(context)] = code
		}
	}
}

// readThread takes the stack of the thread that sent the event.
func (e *sentryEvent) readThread(r *reader) {
	var frames []callSite
	var sender bool
	for name := range r.members() {
		switch string(name) {
		case "stacktrace":
			frames = readFrames(r)
		case "current", "crashed":
			sender = sender || r.isTrue()
		}
	}
	if sender {
		e.frames = frames
	}
}

// report has no Message if the event says nothing.
func (e *sentryEvent) report() ingest.Report {
	report := e.fields
	report.AppVersion = cmp.Or(report.AppVersion, e.release)
	report.Environment = cmp.Or(e.environment, report.Environment)
	report.Route = cmp.Or(report.Route, e.url, e.transaction)
	report.DebugIDs = e.linkDebugIDs()

	var outer sentryException
	var causes []trace
	for i, exception := range e.exceptions {
		switch {
		case i == 0:
			outer = exception
		case strings.HasPrefix(exception.name, "React ErrorBoundary "):
			report.ComponentStack = cmp.Or(report.ComponentStack, stackText(trace{frames: exception.frames}))
		default:
			causes = append(causes, trace{heading(exception.name, exception.message), exception.frames})
		}
	}
	// With a cause, the SDK says on the innermost exception how the error was caught.
	for _, exception := range e.exceptions {
		if outer.scope(false) == defaultSentryScope {
			outer.mechanism = exception.mechanism
		}
	}
	// An integration puts an error's properties in a context under its name, and the
	// SDK puts those of a thrown object in the extra __serialized__.
	report.ErrorCode = cmp.Or(report.ErrorCode, e.codes[outer.name], e.codes["__serialized__"], e.codes["response"])
	outer.undisguise()
	if len(outer.frames) == 0 {
		outer.frames = e.frames
	}

	message := cmp.Or(outer.message, e.message)
	report.Scope = cmp.Or(report.Scope, outer.scope(report.ComponentStack != ""))
	report.ErrorName = outer.name
	report.Message = cmp.Or(message, outer.name)
	if len(outer.frames) > 0 || len(causes) > 0 {
		report.Stack = stackText(slices.Insert(causes, 0, trace{heading(outer.name, message), outer.frames})...)
	}
	return report
}

// readLogEntry reads a message: a string, or an object with the formatted text
// or with a template and its parameters.
func readLogEntry(r *reader) string {
	if r.kind() != '{' {
		return r.text()
	}
	const mostParams = 32
	var formatted, template string
	var params []string
	for name := range r.members() {
		switch string(name) {
		case "formatted":
			formatted = r.text()
		case "message":
			template = r.text()
		case "params":
			for range r.elements() {
				if len(params) < mostParams {
					params = append(params, r.text())
				}
			}
		}
	}
	parts := strings.SplitN(template, "%s", len(params)+1)
	for i := 1; i < len(parts); i++ {
		parts[i] = params[i-1] + parts[i]
	}
	return cmp.Or(formatted, strings.Join(parts, ""))
}

// sentryTime reads epoch seconds or RFC 3339, in which no zone means UTC.
func sentryTime(text string) time.Time {
	if seconds, err := strconv.ParseFloat(text, 64); err == nil && seconds > 0 {
		return epochMilliTime(seconds * 1000).Round(time.Millisecond)
	}
	return cmp.Or(isoTime(text), isoTime(text+"Z"))
}

// textAt returns the text at a path through nested objects.
func textAt(r *reader, path ...string) (text string) {
	if len(path) == 0 {
		return r.text()
	}
	for name := range r.members() {
		if string(name) == path[0] {
			text = textAt(r, path[1:]...)
		}
	}
	return text
}

// eachValue calls read on each element of a list, which the protocol lets come
// bare or as {"values": list}.
func eachValue(r *reader, read func(*reader)) {
	list := func() {
		for range r.elements() {
			read(r)
		}
	}
	list()
	for name := range r.members() {
		if string(name) == "values" {
			list()
		}
	}
}
