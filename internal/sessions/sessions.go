// Package sessions counts the visits to each release and those that crashed, and says
// whether a release is worse than the one before it. It keeps only counts.
package sessions

import (
	"hash/fnv"
	"math/bits"
)

// Release names a version of an app in one environment. Any part may be empty.
type Release struct{ App, Environment, Version string }

// Update is what one request, or one item of it, says about a release's sessions.
type Update struct {
	Release
	// Started and Crashed are numbers of sessions.
	Started, Crashed int64
	// ID, if set, names the one session or report, so that a repeat counts once.
	ID string
	// Signature is that of the report of the crash, or 0 if that is not known.
	Signature int64
}

// Callers tells one caller from many without saying who they are. Each caller sets
// one of its bits, so it can be merged across hours and replicas.
type Callers int64

// AtLeast returns a lower bound on the number of callers.
func (c Callers) AtLeast() int { return bits.OnesCount64(uint64(c)) }

// Several reports whether more than one person is behind c. One may call both signed in
// and signed out, so that takes three callers.
func (c Callers) Several() bool { return c.AtLeast() >= 3 }

// hash is the same on all replicas. It never returns 0.
func hash(kind, text string) int64 {
	h := fnv.New64a()
	h.Write([]byte(kind + text))
	return int64(max(h.Sum64(), 1))
}
