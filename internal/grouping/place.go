package grouping

import (
	"context"
	"time"

	"github.com/clienterrors/clienterrors/internal/grouping/tally"
)

// passSignatures bounds the reports that one pass fingerprints.
const passSignatures = 5000

// place finds groups for reports whose signature is new: an existing one, one of
// their own or, once the budget for their kind is spent, the overflow group.
func (w *Worker) place(ctx context.Context, tx *GroupTx, turn *turn, reports []*tally.Fact) error {
	candidates := turn.rank(reports)
	chosen, postponed := turn.shortlist(candidates)

	// A signature that is in here with no group waits for the next pass.
	placed := make(map[int64]int32, len(chosen)+len(postponed))
	for _, c := range postponed {
		placed[c.Signature] = 0
	}
	signatures, candidateOf := make([]*Signature, len(chosen)), make(map[int64]candidate, len(chosen))
	for i, c := range chosen {
		signatures[i] = &Signature{Signature: c.Signature, SampleID: c.ID, FirstSeen: time.UnixMicro(c.Time)}
		placed[c.Signature], candidateOf[c.Signature] = 0, c
	}
	signatures, err := w.identify(ctx, tx, signatures, false)
	if err != nil {
		return err
	}
	groups, err := groupsOf(ctx, tx, signatures, nil)
	if err != nil {
		return err
	}

	var admitted []*Signature
	opens := map[int64]bool{}
	for _, s := range signatures {
		if joins := groups[s.Identity] != 0 || opens[s.Identity]; turn.admit(candidateOf[s.Signature], joins) {
			admitted, opens[s.Identity] = append(admitted, s), true
		} else {
			delete(placed, s.Signature)
		}
	}
	if err := openMissing(ctx, tx, admitted, groups, true); err != nil {
		return err
	}
	for _, s := range admitted {
		placed[s.Signature] = s.Group
	}

	var overflow int32
	for _, f := range reports {
		var ok bool
		if f.Group, ok = placed[f.Signature]; ok {
			continue
		}
		if overflow == 0 {
			if overflow, err = tx.OverflowGroup(ctx); err != nil {
				return err
			}
		}
		f.Group = overflow
		turn.refuse(f.Signature)
	}
	return tx.RescueReports(ctx, admitted)
}
