package stack

import "encoding/binary"

// Print describes the reports of one signature.
type Print struct {
	// Title and Culprit name a group: its error, and the function and file it comes from.
	Title, Culprit string
	// Keys find the prints to compare this one with: those that share a key.
	Keys []int64
	// Evidence is what Identify compares. It holds hashes and positions, and no text.
	Evidence []byte
}

// Known is a print that has its identity.
type Known struct {
	Identity int64
	Evidence []byte
}

// Fingerprint describes a report, given the frames of its stack and of its component stack.
func Fingerprint(t Trace, _, _ []Frame) Print {
	key := nonZero(hash(t.ErrorName, string(skeleton(nil, t))))
	return Print{Title: t.Message, Keys: []int64{key}, Evidence: binary.AppendVarint(nil, key)}
}

// Identify returns the identity of each fresh print's bug: a known one, or a new one.
func Identify(_ []Known, fresh []Print) []int64 {
	identities := make([]int64, len(fresh))
	for i, p := range fresh {
		identities[i] = p.Keys[0]
	}
	return identities
}
