package apptest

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
	return 2 * right / (2*right + wrong), mistakes
}
