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

import "github.com/clienterrors/clienterrors/internal/stack"

// Version is the version of the rules by which a Description is made. Identify ignores
// evidence of any other version, so that must be made again from its report.
const Version = 2

// A Description holds what grouping needs to know about the reports of one signature.
type Description struct {
	// Title is the error's name and the first line of its message.
	Title string
	// Culprit is the function and file that the error comes from.
	Culprit string
	// Caller tells apart two groups that have one title and one culprit. It names what
	// called the culprit, and the code, request or route that the error goes by.
	Caller string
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
	f := readFault(&t)
	var b blame
	if !t.FromBrowser() {
		b = findBlame(&f, frames, components)
	}
	r := readRequest(&t, &f, b.placed)
	e := newEvidence(&t, &f, &b, &r)
	d := Description{
		Title: title(&f), Culprit: culprit(&b), Caller: caller(&t, &f, &b, &r),
		Mapped: len(b.mapped) > 0, Build: buildOf(&t, &f, &b),
	}
	if t.FingerprintAlone() {
		e = evidence{Version: Version, Partition: e.Partition}
	}
	d.Keys, d.Evidence = e.keys(), e.encode()
	return d
}
