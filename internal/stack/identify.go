package stack

import (
	"cmp"
	"slices"
)

const (
	// maxPeers is how many earlier prints of each key a fresh one is compared with.
	maxPeers = 200
	// maxWitnesses is how many of the latest prints of each release speak for a bug.
	maxWitnesses = 8
)

// Known is a print that has its identity.
type Known struct {
	Identity int64
	Evidence []byte
}

// node is a print, and the bug that it is taken for so far.
type node struct {
	evidence
	bug *bug
	// peers are the earlier nodes that share a key with a fresh one.
	peers []*node
	// rank is its place in the code among the lookalikes bugs of its release.
	rank, lookalikes int
}

// Identify returns the identity of each fresh print's bug: a known one, or a new one.
//
// It joins the likeliest pairs first: within a release, then across builds, then
// those with no frames. Prints at different places of one build never end up
// together, and known identities stay apart.
func Identify(known []Known, fresh []Print) []int64 {
	nodes, ofFresh := gather(known, fresh)
	joinBest(nodes, func(a, b *node) int {
		if !a.placed() || !b.placed() || a.Release != b.Release {
			return 0
		}
		return withinRelease(&a.evidence, &b.evidence)
	})
	rankLookalikes(nodes)
	joinBest(nodes, func(a, b *node) int {
		if !a.placed() || !b.placed() || a.sameBuild(&b.evidence) {
			return 0
		}
		score := acrossReleases(&a.evidence, &b.evidence)
		if score > 0 && a.rank == b.rank {
			if score++; a.lookalikes == b.lookalikes {
				score += 7
			}
		}
		return score
	})
	joinBest(nodes, func(a, b *node) int {
		if a.placed() && b.placed() {
			return 0
		}
		return withoutPlace(&a.evidence, &b.evidence)
	})

	identities := make([]int64, len(fresh))
	for i, n := range ofFresh {
		b := n.bug.root()
		b.identity = cmp.Or(b.identity, sum(fresh[i].Evidence))
		identities[i] = b.identity
	}
	return identities
}

// gather makes one node of each distinct evidence, and returns that of each fresh print too.
func gather(known []Known, fresh []Print) (nodes, ofFresh []*node) {
	byEvidence, byKey, bugs := map[evidence]*node{}, map[int64][]*node{}, map[int64]*bug{}
	add := func(e evidence, b *bug) *node {
		if twin := byEvidence[e]; twin != nil {
			return twin
		}
		n := &node{evidence: e, bug: b}
		b.admit(&n.evidence)
		for _, key := range e.keys() {
			earlier := byKey[key]
			if b.identity == 0 {
				n.peers = append(n.peers, earlier[max(0, len(earlier)-maxPeers):]...)
			}
			byKey[key] = append(earlier, n)
		}
		nodes, byEvidence[e] = append(nodes, n), n
		return n
	}
	for _, k := range known {
		if e, ok := decodeEvidence(k.Evidence); ok {
			bugs[k.Identity] = cmp.Or(bugs[k.Identity], &bug{identity: k.Identity})
			add(e, bugs[k.Identity])
		}
	}
	for _, p := range fresh {
		e, _ := decodeEvidence(p.Evidence) // those that could not be read are one bug
		ofFresh = append(ofFresh, add(e, &bug{}))
	}
	return nodes, ofFresh
}

// joinBest joins the bugs of each pair that scores above 0, the highest first.
func joinBest(nodes []*node, score func(a, b *node) int) {
	type pair struct {
		a, b  *node
		score int
	}
	var pairs []pair
	for _, a := range nodes {
		// One pair for each other bug is enough: its best.
		best := map[*bug]int{}
		for _, b := range a.peers {
			other := b.bug.root()
			if other == a.bug.root() {
				continue
			}
			p := pair{a, b, score(a, b)}
			if i, seen := best[other]; p.score > 0 && !seen {
				best[other], pairs = len(pairs), append(pairs, p)
			} else if seen && p.score > pairs[i].score {
				pairs[i] = p
			}
		}
	}
	slices.SortStableFunc(pairs, func(p, q pair) int { return cmp.Compare(q.score, p.score) })
	for _, p := range pairs {
		a, b := p.a.bug.root(), p.b.bug.root()
		// A report with no frames is no bridge between two bugs that have some.
		if p.a.placed() && p.b.placed() || a.witnesses == nil || b.witnesses == nil {
			a.join(b)
		}
	}
}

// rankLookalikes orders the bugs that have one fault in one script of a release.
// Code seldom changes its order, so the second of three is the second in the next too.
func rankLookalikes(nodes []*node) {
	type kind struct {
		release, fault, script uint32
		engine                 engine
	}
	kinds := map[kind][]*node{}
	for _, n := range nodes {
		k := kind{n.Release, n.Fault, n.Built[0].File, n.Engine}
		kinds[k] = append(kinds[k], n)
	}
	for _, same := range kinds {
		slices.SortStableFunc(same, func(a, b *node) int { return slices.CompareFunc(a.Built[:], b.Built[:], place.compare) })
		ranks := map[*bug]int{}
		for _, n := range same {
			ranks[n.bug.root()] = cmp.Or(ranks[n.bug.root()], len(ranks)+1)
		}
		for _, n := range same {
			n.rank, n.lookalikes = ranks[n.bug.root()], len(ranks)
		}
	}
}
