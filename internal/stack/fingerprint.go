package stack

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// Print describes the reports of one signature.
type Print struct {
	// Title and Culprit name a group: its error, and the function and file it comes from.
	Title, Culprit string
	// Keys find the prints to compare this one with: those that share a key.
	Keys []int64
	// Evidence is what Identify compares. It holds hashes and positions, and no text.
	Evidence []byte
}

// Fingerprint describes a report, given the frames of its stack and of its component stack.
func Fingerprint(t Trace, frames, components []Frame) Print {
	f := readFault(t)
	e := newEvidence(t, f)
	var blamed []Frame
	if !t.fromBrowser() {
		reported, mapped := built.blame(f, frames, components), source.blame(f, frames, components)
		if reported == nil && !reactError.MatchString(f.message) { // which is surely a library's
			reported = doubtful.blame(f, frames, components)
		}
		e.Built, e.Source = built.places(reported), source.places(mapped)
		e.Component = built.places(built.component(components))[0]
		e.Release = cmp.Or(e.Release, e.Built[0].File)
		blamed = slices.Concat(mapped, reported)
	}
	return Print{Title: title(f), Culprit: culprit(blamed), Keys: e.keys(), Evidence: e.encode()}
}

func title(f fault) string {
	line, _, _ := strings.Cut(strings.TrimSpace(f.message), "\n")
	if f.name == "" || f.name == line {
		return line
	}
	return f.name + ": " + line
}

func culprit(frames []Frame) string {
	if len(frames) == 0 {
		return ""
	}
	f := frames[0]
	function, file := lastingName(f.Function), strings.TrimPrefix(path.Base("/"+Path(f.File)), "/")
	if f.Original != nil {
		function, file = f.Original.Function, f.Original.File
	}
	if function == "" || file == "" {
		return function + file
	}
	return function + " (" + file + ")"
}
