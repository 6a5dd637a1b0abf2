package apptest

import (
	"slices"

	"github.com/clienterrors/clienterrors/internal/grouping/match"
)

// PairwiseF1 scores groups against the true bugs over all pairs of reports, and
// counts the pairs that are wrongly split or merged.
func PairwiseF1(bugs []string, groups []int64) (f1 float64, mistakes map[string]int) {
	mistakes = map[string]int{}
	var right, wrong float64
	for i, bug := range bugs {
		for j, other := range bugs[:i] {
			switch together := groups[i] == groups[j]; {
			case together && bug == other:
				right++
			case together:
				wrong++
				mistakes[min(bug, other)+" merged with "+max(bug, other)]++
			case bug == other:
				wrong++
				mistakes[bug+" split"]++
			}
		}
	}
	if wrong == 0 { // which may be because there is no pair at all
		return 1, mistakes
	}
	return 2 * right / (2*right + wrong), mistakes
}

// IdentifyOneByOne returns the identity of each description when they come in the
// given order, and each is identified before the next comes.
func IdentifyOneByOne(descriptions []match.Description, order []int) []int64 {
	var earlier []int
	identities := make([]int64, len(descriptions))
	for _, i := range order {
		d := descriptions[i]
		var peers []match.Known
		for _, j := range earlier {
			if slices.ContainsFunc(descriptions[j].Keys, func(key int64) bool { return slices.Contains(d.Keys, key) }) {
				peers = append(peers, match.Known{Identity: identities[j], Evidence: descriptions[j].Evidence})
			}
		}
		identities[i], earlier = match.Identify(peers, []match.Description{d})[0], append(earlier, i)
	}
	return identities
}
