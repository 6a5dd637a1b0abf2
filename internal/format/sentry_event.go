package format

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/stack"
)

// sentryEvent is all that is read of an event. Its user, cookies and variables are
// stepped over, and so are all headers but the user agent, and all extras but an error's code.
type sentryEvent struct {
	// fields holds what the event gives as it is stored, its tags included.
	fields ingest.Report

	message, release, environment, url, transaction, logger string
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
		case "level":
			e.fields.Level = r.text()
		case "logger":
			e.logger = r.text()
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
			e.readRequest(r)
		case "contexts", "extra":
			e.readContexts(r)
		}
	}
}

// readRequest takes the page's URL, and the browser's user agent, which a tunnel does not pass on in its own request.
func (e *sentryEvent) readRequest(r *reader) {
	for name := range r.members() {
		switch string(name) {
		case "url":
			e.url = r.text()
		case "headers":
			e.fields.UserAgent = readUserAgent(r)
		}
	}
}

// readUserAgent reads headers, which are an object or a list of pairs.
func readUserAgent(r *reader) (userAgent string) {
	take := func(name []byte) {
		if bytes.EqualFold(name, []byte("User-Agent")) {
			userAgent = r.text()
		}
	}
	for name := range r.members() {
		take(name)
	}
	for range r.elements() {
		var name []byte
		for i := range r.elements() {
			if i == 0 {
				name = r.bytes()
			} else {
				take(name)
			}
		}
	}
	return userAgent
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

// noMessage is the message of an event that has only a stack.
const noMessage = "An event with no message"

// tagFingerprintVariables keeps, as tags, the parts of the event that its fingerprint
// names and that are not stored otherwise.
func (e *sentryEvent) tagFingerprintVariables(report *ingest.Report) {
	for _, element := range report.Fingerprint {
		switch name := stack.FingerprintVariable(element); name {
		case "transaction":
			report.Tags.Add(name, e.transaction)
		case "logger":
			report.Tags.Add(name, e.logger)
		case "level":
			report.Tags.Add(name, cmp.Or(report.Level, "error"))
		}
	}
}

// report has no Message if the event says nothing.
func (e *sentryEvent) report() ingest.Report {
	report := e.fields
	report.AppVersion = cmp.Or(report.AppVersion, e.release)
	report.Environment = cmp.Or(e.environment, report.Environment)
	report.Route = cmp.Or(report.Route, e.url, e.transaction)
	report.DebugIDs = e.linkDebugIDs()
	e.tagFingerprintVariables(&report)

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
		report.Message = cmp.Or(report.Message, noMessage)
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
