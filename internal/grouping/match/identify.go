package match

import (
	"cmp"
	"slices"
)

// MaxPeers is how many earlier signatures of each key a fresh one is compared with.
const MaxPeers = 200

// Known is the evidence of a signature whose bug has been identified.
type Known struct {
	Identity int64
	Evidence []byte
}

// A node is the evidence of one or more signatures, and the bug that it is taken for so far.
type node struct {
	evidence
	bug *bug
	// peers are the earlier nodes that share a key with a fresh one.
	peers []*node
}

// Identify returns the identity of each fresh description's bug: a known one, or a new
// one. known holds the stored signatures that share a key with any of them, oldest first.
//
// It joins the likeliest pairs first: within a release, then across builds, then those
// with no frames. Errors at different places of one build never end up together, and
// known identities stay apart.
func Identify(known []Known, fresh []Description) []int64 {
	nodes, freshNodes := buildNodes(known, fresh)
	joinBestPairs(nodes, scoreByPosition)
	joinBestPairs(nodes, scoreByLastingTraits)
	joinBestPairs(nodes, func(a, b *node) int {
		if a.HasAppFrames && b.HasAppFrames {
			return 0
		}
		return scoreFrameless(&a.evidence, &b.evidence)
	})

	identities := make([]int64, len(fresh))
	for i, n := range freshNodes {
		b := n.bug.root()
		b.identity = cmp.Or(b.identity, hash64(fresh[i].Evidence))
		identities[i] = b.identity
	}
	return identities
}

func scoreByPosition(a, b *node) int {
	if !a.HasAppFrames || !b.HasAppFrames || a.Release != b.Release {
		return 0
	}
	return scoreWithinRelease(&a.evidence, &b.evidence)
}

func scoreByLastingTraits(a, b *node) int {
	if !a.HasAppFrames || !b.HasAppFrames || compareBuilds(&a.evidence, &b.evidence) == sameBuild {
		return 0
	}
	return scoreAcrossBuilds(&a.evidence, &b.evidence)
}

// buildNodes makes one node of each distinct evidence. It also returns the node of each fresh description.
func buildNodes(known []Known, fresh []Description) (nodes, freshNodes []*node) {
	byEvidence, byKey, bugs := map[evidence]*node{}, map[int64][]*node{}, map[int64]*bug{}
	add := func(e evidence, b *bug) *node {
		if twin := byEvidence[e]; twin != nil {
			return twin
		}
		n := &node{evidence: e, bug: b}
		b.add(&n.evidence)
		for _, key := range e.keys() {
			earlier := byKey[key]
			if b.identity == 0 {
				n.peers = append(n.peers, earlier[max(0, len(earlier)-MaxPeers):]...)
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
	for _, d := range fresh {
		// Descriptions with no evidence all share one node here. The caller gives each its own identity.
		e, _ := decodeEvidence(d.Evidence)
		freshNodes = append(freshNodes, add(e, &bug{}))
	}
	return nodes, freshNodes
}

type pair struct {
	a, b  *node
	score int
}

// joinBestPairs joins the bugs of each pair that scores above 0, the highest first.
func joinBestPairs(nodes []*node, score func(a, b *node) int) {
	var pairs []pair
	for _, n := range nodes {
		pairs = appendBestPairs(pairs, n, score)
	}
	slices.SortStableFunc(pairs, func(p, q pair) int { return cmp.Compare(q.score, p.score) })
	for _, p := range pairs {
		if a, b := p.a.bug.root(), p.b.bug.root(); p.mayJoin(a, b) {
			a.join(b)
		}
	}
}

// appendBestPairs appends the best pair that a node makes with each other bug.
func appendBestPairs(pairs []pair, n *node, score func(a, b *node) int) []pair {
	indexOf := map[*bug]int{}
	for _, peer := range n.peers {
		other := peer.bug.root()
		if other == n.bug.root() || n.Traits.conflict(&peer.Traits) {
			continue
		}
		p := pair{n, peer, score(n, peer)}
		if i, seen := indexOf[other]; !seen && p.score > 0 {
			indexOf[other], pairs = len(pairs), append(pairs, p)
		} else if seen && p.score > pairs[i].score {
			pairs[i] = p
		}
	}
	return pairs
}

// mayJoin keeps a pair of which little is known from joining bugs of which more is known.
// A pair that lacks a map never joins two bugs that their maps tell apart. One that lacks
// frames of the app never joins two bugs that both have frames. If only the message
// matches and the routes differ, neither bug may have frames.
func (p pair) mayJoin(a, b *bug) bool {
	switch {
	case p.a.isMapped() && p.b.isMapped():
		return true
	case p.a.HasAppFrames && p.b.HasAppFrames:
		return !a.differsInSource(b)
	case p.score < byDefault:
		return !a.hasFrames() && !b.hasFrames()
	}
	return !a.hasFrames() || !b.hasFrames()
}
