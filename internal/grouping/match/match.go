// Package match decides which reports are one bug: the same fault at the same place.
//
// Describe reduces a report to its evidence, which holds what went wrong (fault.go),
// the app's frames that it is blamed on (blame.go) and the request that it is about
// (request.go). Identify then compares evidence in three rounds: by position within
// one build (position.go), by what outlives a build (releases.go), and by request or
// route for errors with no frame of the app's own (frameless.go).
//
// The package does no I/O. Its caller maps the frames and stores the results.
package match

import (
	"slices"

	"github.com/clienterrors/clienterrors/internal/noise"
	"github.com/clienterrors/clienterrors/internal/stack"
)

// Version is the version of the rules by which a Description is made. Identify ignores
// evidence of any other version, so that must be made again from its report.
const Version = 3

// A Description holds what grouping needs to know about the reports of one signature.
type Description struct {
	// Title says in one line what happened.
	Title string
	// Culprit is the function and file that the error comes from.
	Culprit string
	// Caller tells apart two groups that have one title and one culprit. It names what
	// called the culprit, and the code, request or route that the error goes by.
	Caller string
	// GroupedBy says in plain sentences what the bug's reports have in common. It holds no reported text.
	GroupedBy string
	// Noise is the reason why the reports are no bug of the app, or "".
	Noise string
	// Mapped is set if a source map gave the culprit.
	Mapped bool
	// Build identifies the builds of the scripts that the error comes from. See Rebuilt.
	Build []int64
	// Keys find the descriptions to compare this one with: those that share a key.
	Keys []int64
	// Evidence is what Identify compares. It holds hashes and positions, and no text.
	Evidence []byte
}

// Describe describes a report, given the frames of its stack and of its component stack.
func Describe(t stack.Trace, frames, components []stack.Frame) Description {
	if kind, isNoise := noise.KindOf(t.Noise); isNoise {
		return describeNoise(t.App, kind)
	}
	t, frames = unwrap(t, frames)
	f := readFault(&t)
	var b blame
	// A chunk that is missing is one bug, whichever code asked for it.
	if !t.FromBrowser() && f.family != scriptNotLoaded {
		b = findBlame(&f, frames, components)
	}
	r := readRequest(&t, &f, b.placed)
	e := newEvidence(&t, &f, &b, &r)
	d := Description{
		Title: title(&f), Culprit: culprit(&b), Caller: caller(&t, &f, &b, &r), GroupedBy: explain(&t, &f, &b, &e),
		Mapped: len(b.mapped) > 0, Build: buildOf(&t, &f, &b),
	}
	if t.FingerprintAlone() {
		e = evidence{Version: Version, Partition: e.Partition}
	}
	d.Keys, d.Evidence = e.keys(), e.encode()
	return d
}

// describeNoise gives all of an app's noise of one kind the same evidence, and so one group.
func describeNoise(app string, kind noise.Kind) Description {
	e := evidence{Version: Version, Partition: partitionOf(app, "noise", kind.Reason)}
	return Description{
		Title: kind.Title, GroupedBy: "These reports are taken for noise, and need not be one error. " + kind.Explanation,
		Noise: kind.Reason, Keys: e.keys(), Evidence: e.encode(),
	}
}

// unwrap returns the error that decides which bug a report is, and its part of the report's frames.
func unwrap(t stack.Trace, frames []stack.Frame) (stack.Trace, []stack.Frame) {
	cause := t.Unwrapped()
	if cause.Stack == t.Stack {
		return t, frames
	}
	ofCause := stack.Frames(cause.Stack)
	wrappers := len(stack.Frames(t.Stack)) - len(ofCause)
	if len(ofCause) == 0 || wrappers < 0 || wrappers >= len(frames) {
		return cause, nil
	}
	frames = slices.Clone(frames[wrappers:])
	frames[0].CausedBy = ofCause[0].CausedBy // the error itself is no longer a cause
	return cause, frames
}
