// Package release puts an app's releases in order. It does no I/O.
//
// There is one rule. Releases come in the order in which they were first seen, except
// that one whose number is lower than another's goes before that one. Numbers that are
// far apart, hashes and the team's own words order nothing.
package release

import (
	"cmp"
	"slices"
	"time"
)

// A Release is one version of one app.
type Release struct {
	App, Version string
	FirstSeen    time.Time
}

// placed is a release on its way to its place.
type placed struct {
	Release
	index  int
	number Number
	// date is when the release was first seen, or else any that is known to be later.
	date time.Time
}

// Sort puts the latest release first. Releases of different apps go by their dates.
func Sort[T any](items []T, describe func(T) Release) {
	releases := make([]placed, len(items))
	for i, item := range items {
		r := describe(item)
		releases[i] = placed{r, i, Parse(r.Version), r.FirstSeen}
	}
	slices.SortFunc(releases, func(a, b placed) int {
		return cmp.Or(cmp.Compare(a.App, b.App), cmp.Compare(b.number.form(), a.number.form()),
			compareParts(b.number.parts, a.number.parts), cmp.Compare(b.number.suffix, a.number.suffix),
			compareParts(b.number.rank, a.number.rank), b.FirstSeen.Compare(a.FirstSeen), cmp.Compare(b.Version, a.Version))
	})
	backdate(releases)
	slices.SortStableFunc(releases, func(a, b placed) int { return b.date.Compare(a.date) })

	unsorted := slices.Clone(items)
	for i, r := range releases {
		items[i] = unsorted[r.index]
	}
}

// backdate gives each release the earliest date among those whose numbers are higher. It
// takes each app's releases together, the highest number first.
func backdate(releases []placed) {
	// These are the earliest dates so far of the numbering, and of its releases with higher parts.
	var ofNumbering, ofHigherParts *placed
	for i := range releases {
		r := &releases[i]
		if i == 0 || r.App != releases[i-1].App || !r.number.sameNumbering(releases[i-1].number) {
			ofNumbering, ofHigherParts = r, nil
			continue
		}
		above := &releases[i-1]
		if !r.number.SameParts(above.number) {
			ofHigherParts = ofNumbering
		}
		r.backdateTo(ofHigherParts)
		if _, known := r.number.Compare(above.number); known {
			r.backdateTo(above)
		}
		if r.date.Before(ofNumbering.date) {
			ofNumbering = r
		}
	}
}

func (r *placed) backdateTo(later *placed) {
	if later != nil && later.date.Before(r.date) {
		r.date = later.date
	}
}
