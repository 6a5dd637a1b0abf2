// Package stack reads stack traces and decides which reports are one bug.
//
// Signature sorts reports on the write path into sets that are surely one bug.
// Fingerprint describes one such set, with source maps where there are any, and
// Identify compares the descriptions and gives each the identity of its bug.
package stack

import (
	"strings"

	"github.com/clienterrors/clienterrors/scrub/frame"
)

// Trace is the scrubbed text of a report that grouping depends on.
type Trace struct {
	Scope, ErrorName, Message, Stack, ComponentStack, AppVersion string
	// Route and Browser only help to choose between bugs that look alike.
	Route, Browser string
	// App names one of the team's apps. Two apps never share a group.
	App string
	// ErrorCode is the error's code, digest or HTTP status.
	ErrorCode string
	// Fingerprint is the app's own choice of a group for the report.
	Fingerprint []string
	// FailedRequest is the breadcrumb "METHOD path status" of the request that
	// failed just before the error, if one did.
	FailedRequest string
	// DebugIDs maps a script's URL, as it stands in Stack, to its debug id.
	DebugIDs map[string]string
}

// Frame is one call site. Lines and columns count from 1; 0 is unknown.
type Frame struct {
	Function string `json:"function"`
	File     string `json:"file"`
	Line     int    `json:"line"`
	Column   int    `json:"column"`
	// InApp is false for libraries, browser extensions and built-in functions.
	InApp bool `json:"inApp"`
	// Original is the place in the source, where a source map gives one.
	Original *Original `json:"original"`
	// MissingMap names the source map that would give Original.
	MissingMap *MissingMap `json:"missingMap,omitempty"`
	// CausedBy is set on the first frame of a cause, to that error's name and message.
	CausedBy string `json:"causedBy,omitempty"`
}

// Original is a place in the app's source.
type Original struct {
	File     string `json:"file"`
	Line     int    `json:"line"`
	Column   int    `json:"column"`
	Function string `json:"function"`
	// Context is the source around Line. It is for admins alone.
	Context []SourceLine `json:"context,omitempty"`
}

// SourceLine is one numbered line of source text.
type SourceLine struct {
	Line int    `json:"line"`
	Text string `json:"text"`
}

// MissingMap says what to upload: the map of File, under AppVersion. AppVersion
// is empty when the report names no version, and then no map can apply.
type MissingMap struct {
	File       string `json:"file"`
	AppVersion string `json:"appVersion"`
	App        string `json:"app,omitempty"`
	DebugID    string `json:"debugId,omitempty"`
	// Reason says in a sentence why no stored map applies. It is empty when none was uploaded.
	Reason string `json:"reason,omitempty"`
}

const causePrefix = "Caused by: "

// Frames reads the frames of a stack, top first, followed by those of its causes.
func Frames(text string) []Frame {
	frames := []Frame{}
	for cause := ""; ; {
		own, rest, more := cutCause(text)
		for line := range strings.Lines(skipMessage(own)) {
			f, ok := frame.Parse(line)
			if !ok {
				continue
			}
			if f.File == "unknown" { // React's host elements in Firefox
				f.File = ""
			}
			frames = append(frames, Frame{
				Function: f.Function, File: f.File, Line: f.Line, Column: f.Column,
				InApp: f.File != "" && !IsLibrary(f.File), CausedBy: cause,
			})
			cause = ""
		}
		if !more {
			return frames
		}
		cause, _, _ = strings.Cut(rest, "\n")
		text = rest[len(cause):]
	}
}

// cutCause splits a stack at its first cause.
func cutCause(text string) (own, rest string, found bool) {
	if rest, found = strings.CutPrefix(text, causePrefix); found {
		return "", rest, true
	}
	return strings.Cut(text, "\n"+causePrefix)
}

// skipMessage returns a stack from its first frame on, without the message that V8 puts first.
func skipMessage(text string) string {
	for line := range strings.Lines(text) {
		if _, ok := frame.Parse(line); ok {
			break
		}
		text = text[len(line):]
	}
	return text
}

// isV8 reports whether a stack is in the form of Chromium, not of Firefox or Safari.
func isV8(text string) bool {
	return strings.HasPrefix(strings.TrimLeft(skipMessage(text), " \t"), "at ")
}

// maxDepth is how many frames grouping looks at. It stays clear of the place
// where a long stack is cut, which moves with the length of the message.
const maxDepth = 20

// ownFrames returns the top frames of a stack, without its message and its causes.
func ownFrames(text string) string {
	text, _, _ = cutCause(text)
	text = skipMessage(text)
	end, depth := 0, 0
	for line := range strings.Lines(text) {
		end += len(line)
		if depth++; depth == maxDepth {
			break
		}
	}
	return strings.TrimRight(text[:end], "\n")
}
