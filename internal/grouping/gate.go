package grouping

import (
	"cmp"
	"slices"
	"time"

	"github.com/clienterrors/clienterrors/internal/grouping/tally"
	"github.com/clienterrors/clienterrors/internal/stack"
)

const (
	// More new signatures than crowd from one user or one place in the code, or
	// than surge in one pass, are each a sign of a flood.
	crowd = 10
	surge = 50
	// crowdMemory is how long the groups that were opened count towards a crowd.
	crowdMemory = time.Hour
	// extraLooks is how many signatures are fingerprinted in a pass with no budget
	// to open a group, in case they belong to one that is there.
	extraLooks = 200
	// refusedSlots is the size of the memory of refused signatures: 4 MiB.
	refusedSlots = 1 << 19
)

// gate decides which new signatures are stored. It bounds what a flood of
// unique errors can make, and lets a real bug through in the middle of one.
type gate struct {
	budget budget
	// refused lets a signature that comes back count as repeated. Newer ones
	// overwrite older ones.
	refused []int64
	// opened counts the groups that single reports opened since openedSince.
	opened      crowds
	openedSince time.Time
}

// crowds counts signatures by user and by the site where they were thrown.
type crowds struct {
	users map[string]int
	sites map[int32]int
}

func newCrowds() crowds { return crowds{map[string]int{}, map[int32]int{}} }

func (c crowds) add(f *tally.Fact) {
	c.users[f.User]++
	c.sites[stack.Site(f.Signature)]++
}

// candidate is a new signature, with its first report in a pass.
type candidate struct {
	*tally.Fact
	reports, signs int
}

// turn is one pass at the gate, which has no effect on it until commit.
type turn struct {
	gate    *gate
	budget  budget
	openers []*tally.Fact
	refused []int64
}

func newGate(now time.Time) *gate {
	return &gate{budget: budget{at: now}, refused: make([]int64, refusedSlots), opened: newCrowds(), openedSince: now}
}

func (g *gate) slot(signature int64) *int64 {
	return &g.refused[(signature>>1^signature>>32)&(refusedSlots-1)]
}

func (g *gate) begin(now time.Time) *turn {
	g.budget.refill(now)
	if now.Sub(g.openedSince) > crowdMemory {
		g.opened, g.openedSince = newCrowds(), now
	}
	return &turn{gate: g, budget: g.budget}
}

func (g *gate) commit(t *turn) {
	g.budget = t.budget
	for _, f := range t.openers {
		g.opened.add(f)
	}
	for _, signature := range t.refused {
		*g.slot(signature) = signature
	}
}

// rank returns the signatures of reports, the likeliest to be real bugs first.
func (t *turn) rank(reports []*tally.Fact) []candidate {
	var all []candidate
	index, now := make(map[int64]int32, len(reports)/4), newCrowds()
	for _, f := range reports {
		if i, ok := index[f.Signature]; ok {
			all[i].reports++
			continue
		}
		c := candidate{Fact: f, reports: 1}
		if *t.gate.slot(f.Signature) == f.Signature {
			c.reports++
		}
		index[f.Signature], all = int32(len(all)), append(all, c)
		now.add(f)
	}

	var often []candidate
	var once [flooding + 1][]candidate
	for _, c := range all {
		site := stack.Site(c.Signature)
		for _, sign := range [...]bool{
			now.users[c.User]+t.gate.opened.users[c.User] > crowd,
			now.sites[site]+t.gate.opened.sites[site] > crowd,
			len(all) > surge,
		} {
			if sign {
				c.signs++
			}
		}
		if c.reports > 1 {
			often = append(often, c)
		} else {
			once[c.signs] = append(once[c.signs], c)
		}
	}
	slices.SortStableFunc(often, func(a, b candidate) int { return cmp.Or(a.signs-b.signs, b.reports-a.reports) })
	return slices.Concat(append([][]candidate{often}, once[:]...)...)
}

// shortlist picks the ranked candidates that are worth a fingerprint: those to
// take now, and those that the budget covers but one pass does not.
func (t *turn) shortlist(ranked []candidate) (chosen, postponed []candidate) {
	trial, looks := t.budget, extraLooks
	for _, c := range ranked {
		switch covered := trial.spend(c, false); {
		case covered && len(chosen) >= passSignatures:
			postponed = append(postponed, c)
		case covered:
			chosen = append(chosen, c)
		case len(postponed) > 0 && c.reports > 1: // those before it may join groups, and leave it the budget
			postponed = append(postponed, c)
		case looks > 0:
			chosen = append(chosen, c)
			looks--
		}
	}
	return chosen, postponed
}

// admit reports whether c may be stored, to open a group unless it joins one.
func (t *turn) admit(c candidate, joins bool) bool {
	ok := t.budget.spend(c, joins)
	if ok && !joins && c.reports == 1 {
		t.openers = append(t.openers, c.Fact)
	}
	return ok
}

func (t *turn) refuse(signature int64) { t.refused = append(t.refused, signature) }
