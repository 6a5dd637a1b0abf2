package stack

import (
	"regexp"
	"strings"

	"github.com/clienterrors/clienterrors/scrub/frame"
)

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
	// URL leads to Line in the app's repository, where SOURCE_URL gives one.
	URL string `json:"url,omitempty"`
	// Context is the source around Line. It is only for those who may read all reports.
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

// wasmFunction is all that names a WebAssembly function in a build without symbols.
var wasmFunction = regexp.MustCompile(`wasm-function\[\d+\]`)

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
			if f.Function == "" {
				f.Function = wasmFunction.FindString(line)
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
	// This is the quicker search, since a stack has many line breaks and few capitals.
	if !strings.Contains(text, causePrefix) {
		return text, "", false
	}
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

// IsV8 reports whether a stack is in the form of Chromium, not of Firefox or Safari.
func IsV8(text string) bool {
	return strings.HasPrefix(strings.TrimLeft(skipMessage(text), " \t"), "at ")
}

// MaxDepth is how many frames grouping looks at. It stays clear of the place
// where a long stack is cut, which moves with the length of the message.
const MaxDepth = 20

// ownFrames returns the top frames of a stack, without its message and its causes.
func ownFrames(text string) string {
	text, _, _ = cutCause(text)
	text = skipMessage(text)
	end, depth := 0, 0
	for line := range strings.Lines(text) {
		end += len(line)
		if depth++; depth == MaxDepth {
			break
		}
	}
	return strings.TrimRight(text[:end], "\n")
}
