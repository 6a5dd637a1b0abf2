package stack

import (
	"cmp"
	"slices"
)

// The engines point at different columns of one expression: this far apart for a
// call, and this far for a property that could not be read.
const (
	callSlack  = 32
	faultSlack = 64
)

// likeness is how alike two faults are, apart from where they happened.
type likeness int

const (
	unlike likeness = iota
	// reworded faults may be one in the words of two engines, or with other values.
	reworded
	alike
)

func (e *evidence) sameEngine(o *evidence) bool { return e.Engine == o.Engine && e.Engine != anyEngine }

// sameBuild is false for two releases, and for one whose script has come with two hashes.
func (e *evidence) sameBuild(o *evidence) bool {
	rebuilt := func(p, q place) bool { return agree(p.Code, q.Code) > 0 && p.File != q.File }
	for i := range e.Built {
		if rebuilt(e.Built[i], o.Built[i]) {
			return false
		}
	}
	return e.Release == o.Release && !rebuilt(e.Component, o.Component)
}

func (e *evidence) likeness(o *evidence) likeness {
	shared, shorter := e.sharedWords(o)
	switch {
	case e.Fault == o.Fault:
		return alike
	case e.Kind != o.Kind:
		return unlike
	case differ(e.Family, o.Family) && e.Family != nullFamily && o.Family != nullFamily:
		return unlike
	case agree(e.Family, o.Family) > 0, e.Native && o.Native && !e.sameEngine(o), shared > 0 && 2*shared >= shorter:
		return reworded
	}
	return unlike
}

// nullFamily is what one engine may call any misuse of undefined.
var nullFamily = hash(nullAccess)

// sharedWords counts the words that two messages share, and those of the shorter one.
func (e *evidence) sharedWords(o *evidence) (shared, shorter int) {
	for i, word := range e.Words {
		if word != 0 && o.Words[i] != 0 {
			shorter++
		}
		if word != 0 && slices.Contains(o.Words[:], word) {
			shared++
		}
	}
	return shared, shorter
}

// differ reports whether two hashes are both known, and not equal.
func differ(a, b uint32) bool { return a != 0 && b != 0 && a != b }

// agree is 1 if two hashes are known and equal, and else 0.
func agree[T uint8 | uint32](a, b T) int {
	if a != 0 && a == b {
		return 1
	}
	return 0
}

// withinRelease scores two prints of one release, where positions are proof.
// It is 0 unless they can be one bug.
func withinRelease(a, b *evidence) int {
	like := a.likeness(b)
	if like == unlike {
		return 0
	}
	if score := samePlace(a, b); score > 0 {
		return int(like)*10_000 + score + routeScore(a, b)
	}
	return 0
}

// samePlace scores how well two stacks of one release lie on each other, and is 0 if
// they do not. Either may end early, as after an await in Firefox. Either may have
// frames on top that the other lacks: an Error's constructors, or a wrapper of fetch.
func samePlace(a, b *evidence) (best int) {
	mapped := a.mapped() && b.mapped()
	p, q := a.Built.list(), b.Built.list()
	if mapped {
		p, q = a.Source.list(), b.Source.list()
	} else if c, d := a.Component, b.Component; c != (place{}) && d != (place{}) && c.distance(d) > faultSlack {
		return 0
	}
	const extraFrames = 2
	for extra := range extraFrames + 1 {
		best = max(best, overlay(a, b, p[min(extra, len(p)):], q, mapped), overlay(a, b, p, q[min(extra, len(q)):], mapped))
	}
	return best
}

func overlay(a, b *evidence, p, q []place, mapped bool) (score int) {
	for i := 0; i < len(p) && i < len(q); i++ {
		slack, distance := callSlack, p[i].distance(q[i])
		switch lines := abs(p[i].Line - q[i].Line); {
		case a.sameEngine(b):
			slack = 0
		case i == 0 && a.Native:
			slack = faultSlack
			if mapped && p[i].File == q[i].File && p[i].Function == q[i].Function && lines <= 3 {
				distance = min(distance, faultSlack-3+lines) // one expression over several lines
			}
		case i > 0 && distance > slack:
			// Safari leaves out the frame of a call in tail position.
			if a.Engine == javaScriptCore && i+1 < len(q) && p[i].distance(q[i+1]) <= slack ||
				b.Engine == javaScriptCore && i+1 < len(p) && q[i].distance(p[i+1]) <= slack {
				return score
			}
		}
		if distance > slack {
			if i < int(min(a.Depth, b.Depth)) {
				return 0
			}
			break
		}
		score += 2*faultSlack - distance
	}
	return score
}

// distance is how many columns apart two places on one line are.
func (p place) distance(q place) int {
	if p.File != q.File || p.Line != q.Line || p.Column == 0 && p.Function != q.Function {
		return 1 << 30
	}
	return abs(p.Column - q.Column)
}

func (p place) compare(q place) int {
	return cmp.Or(cmp.Compare(p.Line, q.Line), cmp.Compare(p.Column, q.Column))
}

func abs(n int32) int { return int(max(n, -n)) }

func routeScore(a, b *evidence) int { return 2*agree(a.Route, b.Route) + 2*agree(a.Section, b.Section) }

// withoutPlace scores two prints of which one at least has no frame of the app.
func withoutPlace(a, b *evidence) int {
	switch {
	case a.Fault != b.Fault || differ(a.Scope, b.Scope):
		return 0
	case a.placed() || b.placed():
		return 10 + routeScore(a, b) + agree(a.Release, b.Release)
	}
	return 100
}
