// Package match decides which reports are one bug.
package match

import "github.com/clienterrors/clienterrors/internal/stack"

// Version is the version of the rules by which a Description is made. A stored
// description of another version must be made again from its report.
const Version = 2

// A Description holds what grouping needs to know about the reports of one signature.
type Description struct {
	// Title is the error's name and the first line of its message.
	Title string
	// Culprit is the function and file that the error comes from. Caller is what
	// called it, and tells apart two groups that have one title and one culprit.
	Culprit, Caller string
	// Build identifies the build of the scripts that the error comes from. See Rebuilt.
	Build []int64
	// Keys find the descriptions to compare this one with: those that share a key.
	Keys []int64
	// Evidence is what Identify compares. It holds hashes and positions, and no text.
	Evidence []byte
}

// Known is the evidence of a signature whose bug has been identified.
type Known struct {
	Identity int64
	Evidence []byte
}

// Describe describes a report, given the frames of its stack and of its component stack.
func Describe(t stack.Trace, frames, components []stack.Frame) Description {
	p := stack.Fingerprint(t, frames, components)
	return Description{Title: p.Title, Culprit: p.Culprit, Keys: p.Keys, Evidence: p.Evidence}
}

// Identify returns the identity of each fresh description's bug: a known one, or a new one.
func Identify(known []Known, fresh []Description) []int64 {
	earlier, prints := make([]stack.Known, len(known)), make([]stack.Print, len(fresh))
	for i, k := range known {
		earlier[i] = stack.Known(k)
	}
	for i, d := range fresh {
		prints[i].Evidence = d.Evidence
	}
	return stack.Identify(earlier, prints)
}
