package webhook

import "time"

// StormCap bounds the group events that reach each route.
type StormCap struct {
	// Events go out singly in any Window. The rest are told in a summary, of
	// which there is one a Window at most.
	Events int
	Window time.Duration
	// Reserve is how many of those places are kept for regressions, and how many are kept from any one caller.
	Reserve int
	// A summary waits for a Lull in the storm, but no longer than MaxWait. It names up to Named groups.
	Lull, MaxWait time.Duration
	Named         int
}

var stormCap = StormCap{Events: 20, Window: 5 * time.Minute, Reserve: 5, Lull: 10 * time.Second, MaxWait: time.Minute, Named: 100}

// A candidate is a group event that wants one of a route's places.
type candidate struct {
	regression bool
	// caller is the user whose report caused it. All signed-out visitors are one caller.
	caller string
	// lone means that its group has hit nobody but that caller.
	lone bool
}

// places counts a route's places that are taken.
type places struct {
	StormCap
	taken, byOtherThanRegressions int
	byCaller                      map[string]int
}

func newPlaces(limit StormCap) *places { return &places{StormCap: limit, byCaller: map[string]int{}} }

// fits reports whether c may have a place. Regressions may have them all, and other events all
// but the reserve. What one caller alone is behind leaves a reserve of either kind to the others.
func (p *places) fits(c candidate) bool {
	room, taken := p.Events, p.taken
	if !c.regression {
		room, taken = p.Events-p.Reserve, p.byOtherThanRegressions
	}
	callerHasRoom := !c.restsOnCaller() || p.byCaller[c.caller] < room-p.Reserve
	return p.taken < p.Events && taken < room && callerHasRoom
}

// restsOnCaller reports whether one caller alone is behind the event. That is so of a regression, since
// one report makes it, however many users the bug once hit.
func (c candidate) restsOnCaller() bool { return c.lone || c.regression }

func (p *places) take(c candidate) {
	p.taken++
	if !c.regression {
		p.byOtherThanRegressions++
	}
	if c.restsOnCaller() {
		p.byCaller[c.caller]++
	}
}
