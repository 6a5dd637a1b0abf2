package match

import (
	"cmp"
	"slices"
)

// maxRecentEvidence is how many of a bug's latest signatures in each release are kept for comparison.
const maxRecentEvidence = 8

// A bug is a set of signatures that are taken for one bug so far. Bugs form a
// disjoint-set forest: when two are joined, one points to the other.
type bug struct {
	// identity is 0 until the set holds a known signature.
	identity int64
	parent   *bug
	// recentEvidence is that of some of its signatures that have frames of the app, by release.
	recentEvidence map[uint32][]*evidence
	// traits holds the values of each trait. Only a bug that was identified by earlier
	// rules can have more than one.
	traits [traitCount]valueSet
	// scopes are those of its signatures with no frames, and sections those of all.
	scopes, sections valueSet
	// hasMoreThanRoute is set once it has a signature of which more is known than its route.
	hasMoreThanRoute bool
}

// A valueSet holds hashes, and never 0.
type valueSet map[uint32]bool

func (s *valueSet) add(value uint32) {
	if value == 0 {
		return
	}
	if *s == nil {
		*s = valueSet{}
	}
	(*s)[value] = true
}

func (s *valueSet) addAll(other valueSet) {
	for value := range other {
		s.add(value)
	}
}

// excludes reports whether both sets have values, and none in common.
func (s valueSet) excludes(other valueSet) bool {
	for value := range s {
		if other[value] {
			return false
		}
	}
	return len(s) > 0 && len(other) > 0
}

func (b *bug) root() *bug {
	for b.parent != nil {
		if b.parent.parent != nil {
			b.parent = b.parent.parent
		}
		b = b.parent
	}
	return b
}

func (b *bug) hasFrames() bool { return b.recentEvidence != nil }

func (b *bug) add(e *evidence) {
	for i, value := range e.Traits {
		b.traits[i].add(value)
	}
	b.sections.add(uint32(e.Section))
	b.hasMoreThanRoute = b.hasMoreThanRoute || !e.ByRoute
	if e.HasAppFrames {
		b.addRecent(e)
	} else {
		b.scopes.add(e.Scope)
	}
}

func (b *bug) addRecent(e *evidence) {
	if b.recentEvidence == nil {
		b.recentEvidence = map[uint32][]*evidence{}
	}
	earlier := b.recentEvidence[e.Release]
	b.recentEvidence[e.Release] = append(earlier[max(0, len(earlier)+1-maxRecentEvidence):], e)
}

// join makes b part of other, unless they are known to be two bugs.
func (b *bug) join(other *bug) {
	bothKnown := b.identity != 0 && other.identity != 0
	if b == other || bothKnown || b.contradicts(other) {
		return
	}
	for _, recentEvidence := range b.recentEvidence {
		for _, e := range recentEvidence {
			other.addRecent(e)
		}
	}
	for i := range b.traits {
		other.traits[i].addAll(b.traits[i])
	}
	other.scopes.addAll(b.scopes)
	other.sections.addAll(b.sections)
	other.hasMoreThanRoute = other.hasMoreThanRoute || b.hasMoreThanRoute
	other.identity, b.parent = cmp.Or(other.identity, b.identity), other
}

// contradicts keeps a signature that matches two bugs from becoming a bridge between them.
func (b *bug) contradicts(other *bug) bool {
	for i := range b.traits {
		if b.traits[i].excludes(other.traits[i]) {
			return true
		}
	}
	if (!b.hasMoreThanRoute || !other.hasMoreThanRoute) && b.sections.excludes(other.sections) {
		return true
	}
	if !b.hasFrames() && !other.hasFrames() {
		return b.scopes.excludes(other.scopes)
	}
	return b.isElsewhere(other) && other.isElsewhere(b)
}

// isElsewhere reports whether b has been seen at a place that is not other's, in a
// build in which other has been seen too.
func (b *bug) isElsewhere(other *bug) bool {
	for release, recentEvidence := range b.recentEvidence {
		theirs := other.recentEvidence[release]
		for _, mine := range recentEvidence {
			hasSameFrames := func(e *evidence) bool {
				return e.Reported == mine.Reported && e.Mapped == mine.Mapped && e.Component == mine.Component
			}
			isApart := func(e *evidence) bool { return apartInOneBuild(mine, e) }
			if !slices.ContainsFunc(theirs, hasSameFrames) && slices.ContainsFunc(theirs, isApart) {
				return true
			}
		}
	}
	return false
}

// differsInSource reports whether both bugs have been seen with source maps, and never at the same code.
func (b *bug) differsInSource(other *bug) bool {
	mine := b.mappedEvidence()
	if len(mine) == 0 {
		return false
	}
	theirs := other.mappedEvidence()
	for _, e := range mine {
		if slices.ContainsFunc(theirs, func(their *evidence) bool { return sameSource(e, their) }) {
			return false
		}
	}
	return len(theirs) > 0
}

func (b *bug) mappedEvidence() (mapped []*evidence) {
	for _, recentEvidence := range b.recentEvidence {
		for _, e := range recentEvidence {
			if e.isMapped() {
				mapped = append(mapped, e)
			}
		}
	}
	return mapped
}

// sameSource reports whether two mapped errors can be one bug.
func sameSource(a, b *evidence) bool {
	if compareBuilds(a, b) == sameBuild {
		return positionScore(a, b) > 0
	}
	return scoreAcrossBuilds(a, b) > 0
}

func apartInOneBuild(a, b *evidence) bool {
	builds := compareBuilds(a, b)
	return builds != otherBuild && positionScore(a, b) == 0 && (builds == sameBuild || scoreAcrossBuilds(a, b) <= 0)
}
