package sessions

import "time"

// These bound what a replica holds in memory, and the rows that it adds in an hour.
const (
	maxCallers    = 100_000
	maxReleases   = 500
	maxSignatures = 1000
	maxRecentIDs  = 50_000
)

// Limit is the most that one caller counts for in an hour.
type Limit struct{ Sessions, Crashed, NewReleases int64 }

// LimitFor returns the Limit that goes with a caller's reports a minute. A team that
// raises those has callers which stand for many people, such as a proxy.
func LimitFor(reportsPerMinute int) Limit {
	sessions := max(60, 2*int64(reportsPerMinute))
	return Limit{Sessions: sessions, Crashed: sessions / 6, NewReleases: sessions / 6}
}

// A usage is what one caller has counted for in this hour.
type usage struct {
	sessions, crashed, newReleases int64
	// spent is set once the caller has gone past either limit. Then neither their sessions
	// nor their crashes count, so what did count is a fair sample of their crash rate.
	spent bool
}

// allowances decides how much of each update counts in the current hour.
type allowances struct {
	limit      Limit
	hour       time.Time
	callers    map[int64]usage
	releases   map[Release]Callers
	signatures map[rowKey]bool
}

// turnTo starts a new hour if need be. The releases that have several callers keep their
// places, so that made-up ones cannot shut them out.
func (a *allowances) turnTo(hour time.Time) {
	if hour.Equal(a.hour) {
		return
	}
	kept := map[Release]Callers{}
	for release, callers := range a.releases {
		if callers.Several() {
			kept[release] = 0
		}
	}
	*a = allowances{limit: a.limit, hour: hour, callers: map[int64]usage{}, releases: kept, signatures: map[rowKey]bool{}}
}

// grant returns the part of an update that counts.
func (a *allowances) grant(caller int64, u Update) Update {
	used := a.callers[caller]
	if _, known := a.releases[u.Release]; !known {
		if used.spent || used.newReleases >= a.limit.NewReleases || len(a.releases) >= maxReleases {
			return Update{}
		}
		used.newReleases++
	} else if used.spent {
		return Update{}
	}
	share := min(shareThatFits(u.Started, a.limit.Sessions-used.sessions), shareThatFits(u.Crashed, a.limit.Crashed-used.crashed))
	if used.spent = share < 1; used.spent {
		u.Started, u.Crashed = int64(share*float64(u.Started)+0.5), int64(share*float64(u.Crashed)+0.5)
	}
	used.sessions, used.crashed = used.sessions+u.Started, used.crashed+u.Crashed
	if len(a.callers) >= maxCallers {
		clear(a.callers) // among so many, one caller's second allowance changes little
	}
	a.callers[caller] = used
	a.releases[u.Release] |= bitOf(caller)

	if key := (rowKey{Release: u.Release, signature: u.Signature}); u.Signature != 0 && !a.signatures[key] {
		if len(a.signatures) < maxSignatures {
			a.signatures[key] = true
		} else {
			u.Signature = 0
		}
	}
	return u
}

// shareThatFits returns the part of wanted, from 0 to 1, for which there is room.
func shareThatFits(wanted, room int64) float64 {
	if wanted <= room {
		return 1
	}
	return float64(room) / float64(wanted)
}

// bitOf returns the bit that a caller's hash sets. It takes the remainder by a prime,
// so that all bits of the hash have a say.
func bitOf(caller int64) Callers { return 1 << (uint64(caller) % 61) }

// recentIDs remembers at least the last maxRecentIDs ids.
type recentIDs struct{ young, old map[int64]struct{} }

// add reports whether id is new.
func (r *recentIDs) add(id int64) bool {
	_, isYoung := r.young[id]
	if _, isOld := r.old[id]; isYoung || isOld {
		return false
	}
	if r.young == nil || len(r.young) >= maxRecentIDs {
		r.young, r.old = map[int64]struct{}{}, r.young
	}
	r.young[id] = struct{}{}
	return true
}
