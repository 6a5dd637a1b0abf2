package stack

import "cmp"

// bug is a set of prints that are taken for one bug.
type bug struct {
	// identity is 0 until the set holds a known print.
	identity int64
	// witnesses are some of its prints that have frames, by release.
	witnesses map[uint32][]*evidence
	// scope is that of its prints with no frames.
	scope uint32
	// into is the bug that this one has become part of.
	into *bug
}

func (b *bug) root() *bug {
	for b.into != nil {
		if b.into.into != nil {
			b.into = b.into.into
		}
		b = b.into
	}
	return b
}

func (b *bug) admit(e *evidence) {
	if !e.placed() {
		b.scope = cmp.Or(b.scope, e.Scope)
		return
	}
	if b.witnesses == nil {
		b.witnesses = map[uint32][]*evidence{}
	}
	b.witnesses[e.Release] = append(b.witnesses[e.Release], e)
	if all := b.witnesses[e.Release]; len(all) > maxWitnesses {
		b.witnesses[e.Release] = all[1:]
	}
}

// join makes b part of other, unless they are known to be two bugs.
func (b *bug) join(other *bug) {
	if b == other || b.identity != 0 && other.identity != 0 || b.contradicts(other) {
		return
	}
	for _, witnesses := range b.witnesses {
		for _, e := range witnesses {
			other.admit(e)
		}
	}
	other.identity, other.scope, b.into = cmp.Or(other.identity, b.identity), cmp.Or(other.scope, b.scope), other
}

// contradicts reports whether two bugs have been seen at different places of one build
// or, having no place, in different scopes.
func (b *bug) contradicts(other *bug) bool {
	if b.witnesses == nil && other.witnesses == nil {
		return differ(b.scope, other.scope)
	}
	for release, witnesses := range b.witnesses {
		for _, mine := range witnesses {
			for _, theirs := range other.witnesses[release] {
				if mine.sameBuild(theirs) && samePlace(mine, theirs) == 0 {
					return true
				}
			}
		}
	}
	return false
}
