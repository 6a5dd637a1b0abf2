package grouping

import (
	"cmp"
	"context"
	"slices"

	"github.com/clienterrors/clienterrors/internal/problem"
	"github.com/clienterrors/clienterrors/internal/sourcemap"
	"github.com/clienterrors/clienterrors/internal/stack"
	"github.com/clienterrors/clienterrors/internal/store"
)

// unreadableTitle names a group whose reports cannot be fingerprinted.
const unreadableTitle = "An error that could not be read"

// identify gives each signature its print and its identity, from its sample. It
// leaves out those whose sample has just been deleted. When regrouping they are
// not compared with outdated signatures, which include their former selves.
func (w *Worker) identify(ctx context.Context, tx *GroupTx, signatures []*Signature, regrouping bool) ([]*Signature, error) {
	samples := make([]int64, len(signatures))
	for i, s := range signatures {
		samples[i] = s.SampleID
	}
	traces := make(map[int64]stack.Trace, len(samples))
	if err := tx.EachTrace(ctx, samples, func(id int64, t stack.Trace) { traces[id] = t }); err != nil {
		return nil, err
	}

	var found []*Signature
	var prints []stack.Print
	var keys []int64
	releases := map[string]*sourcemap.Release{}
	for _, s := range signatures {
		trace, ok := traces[s.SampleID]
		if !ok {
			if err := tx.Recount(ctx, s.SampleID); err != nil {
				return nil, err
			}
			continue
		}
		if !regrouping {
			s.AppVersion = trace.AppVersion
		}
		var err error
		if releases[s.AppVersion] == nil {
			if releases[s.AppVersion], err = w.maps.Release(ctx, s.AppVersion); err != nil {
				return nil, err
			}
		}
		release := releases[s.AppVersion]
		s.Revision = release.Revision
		if s.Print, err = fingerprint(ctx, release, trace); store.Away(err) || ctx.Err() != nil {
			return nil, cmp.Or(err, ctx.Err())
		} else if err != nil {
			w.log.Warn("a report is grouped without its source maps", "report", s.SampleID, "cause", err)
			s.Print = plainPrint(trace)
		}
		found, prints, keys = append(found, s), append(prints, s.Print), append(keys, s.Keys...)
	}

	slices.Sort(keys)
	known, err := tx.KnownPrints(ctx, slices.Compact(keys), !regrouping)
	if err != nil {
		return nil, err
	}
	identities, err := identities(known, prints)
	if err != nil {
		w.log.Error("new errors could not be compared, and get a group each", "cause", err)
	}
	for i, s := range found {
		if s.Identity = s.Signature; err == nil {
			s.Identity = identities[i]
		}
	}
	return found, nil
}

// The three functions below keep one report that trips up the parsers from
// stopping all grouping.

func fingerprint(ctx context.Context, release *sourcemap.Release, t stack.Trace) (_ stack.Print, err error) {
	defer problem.Recover(&err)
	return release.Fingerprint(ctx, t)
}

func plainPrint(t stack.Trace) (p stack.Print) {
	defer problem.Recover(new(error))
	p = stack.Print{Title: unreadableTitle}
	return stack.Fingerprint(t, stack.Frames(t.Stack), stack.Frames(t.ComponentStack))
}

func identities(known []stack.Known, fresh []stack.Print) (_ []int64, err error) {
	defer problem.Recover(&err)
	return stack.Identify(known, fresh), nil
}

// groupsOf returns the group of each identity among signatures that has one,
// going by all stored signatures but the excepted.
func groupsOf(ctx context.Context, tx *GroupTx, signatures []*Signature, except []int64) (map[int64]int32, error) {
	wanted := make([]int64, len(signatures))
	for i, s := range signatures {
		wanted[i] = s.Identity
	}
	return tx.GroupsOfIdentities(ctx, wanted, except)
}

// openMissing opens a group for each identity that groups lacks, and gives every
// signature that of its identity.
func openMissing(ctx context.Context, tx *GroupTx, signatures []*Signature, groups map[int64]int32, news bool) error {
	var missing []int64
	for _, s := range signatures {
		if groups[s.Identity] == 0 {
			groups[s.Identity], missing = opening, append(missing, s.Identity)
		}
	}
	opened, err := tx.OpenGroups(ctx, len(missing), news)
	if err != nil {
		return err
	}
	for i, identity := range missing {
		groups[identity] = opened[i]
	}
	for _, s := range signatures {
		s.Group = groups[s.Identity]
	}
	return tx.SaveSignatures(ctx, signatures)
}

// opening stands for a group that has no id yet.
const opening = -1
