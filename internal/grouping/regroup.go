package grouping

import (
	"context"
	"slices"
)

// regroup fingerprints again the signatures whose source maps have changed, and
// moves those that turn out to be another bug. It reports whether some are left.
func (w *Worker) regroup(ctx context.Context, tx *GroupTx) (more bool, err error) {
	signatures, err := tx.OutdatedSignatures(ctx, passSignatures)
	if err != nil || len(signatures) == 0 {
		return false, err
	}
	more = len(signatures) == passSignatures
	if signatures, err = w.identify(ctx, tx, signatures, true); err != nil {
		return false, err
	}
	ids, was := make([]int64, len(signatures)), make([]int32, len(signatures))
	for i, s := range signatures {
		ids[i], was[i] = s.Signature, s.Group
	}
	groups, err := groupsOf(ctx, tx, signatures, ids)
	if err != nil {
		return false, err
	}
	vacated, err := tx.VacatedGroups(ctx, ids)
	if err != nil {
		return false, err
	}
	keepGroups(signatures, vacated, groups)
	if err := openMissing(ctx, tx, signatures, groups, false); err != nil {
		return false, err
	}

	var moved []*Signature
	var from, to []int32
	for i, s := range signatures {
		if s.Group != was[i] {
			moved, from, to = append(moved, s), append(from, was[i]), append(to, s.Group)
		}
	}
	if err := tx.Inherit(ctx, from, to); err != nil {
		return false, err
	}
	return more, tx.MoveReports(ctx, moved)
}

// keepGroups hands each vacated group, in order, to the identity of its oldest
// signature that has no group yet, so that ids outlive a regrouping.
func keepGroups(signatures []*Signature, vacated []int32, groups map[int64]int32) {
	members := map[int32][]int64{}
	for _, s := range signatures {
		members[s.Group] = append(members[s.Group], s.Identity)
	}
	for _, group := range vacated {
		if i := slices.IndexFunc(members[group], func(identity int64) bool { return groups[identity] == 0 }); i >= 0 {
			groups[members[group][i]] = group
		}
	}
}
