package figures

import (
	"cmp"
	"context"
	"time"

	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/release"
	"github.com/clienterrors/clienterrors/internal/sessions"
)

// shareBuckets is the number of steps in a SessionShare.
const shareBuckets = 24

// SessionShare is a release's share of its app's sessions, in equal steps of time.
type SessionShare struct {
	Start       time.Time `json:"start"`
	StepSeconds int64     `json:"stepSeconds"`
	// Shares are from 0 to 1. A step in which the app had no session has nil.
	Shares []*float64 `json:"shares"`
}

// versionOwners maps each reported version, and each name@ of one, to the apps that have reported it.
//
// Sentry's sessions name no app, though its reports do. So a session with no app belongs to
// the only app that has reported its version or, before any has, other versions of that name.
type versionOwners map[string]collect.Set[string]

func newVersionOwners(reported []release.Release) versionOwners {
	owners := versionOwners{}
	for _, r := range reported {
		for _, key := range []string{r.Version, packageName(r.Version)} {
			if owners[key] == nil {
				owners[key] = collect.Set[string]{}
			}
			owners[key][r.App] = true
		}
	}
	return owners
}

// releaseOf returns the release under which the sessions of that app and version count.
func (o versionOwners) releaseOf(app, version string) grouping.ReleaseKey {
	apps := o[version]
	if len(apps) == 0 {
		apps = o[packageName(version)]
	}
	if app == "" && len(apps) == 1 {
		app = collect.Keys(apps)[0]
	}
	return grouping.ReleaseKey{App: app, Version: version}
}

func (s *releaseSum) addSessions(more sessions.Totals) {
	t := &s.sessions
	t.Started, t.Crashed, t.Callers = t.Started+more.Started, t.Crashed+more.Crashed, t.Callers|more.Callers
	if t.FirstSeen = earlier(t.FirstSeen, more.FirstSeen); more.LastHour.After(t.LastHour) {
		t.LastHour = more.LastHour
	}
}

// addSessionShares fills in the SessionShare of each of the releases, which match sums. The
// steps reach from the first of their sessions to the filter's end.
func (rd *Reader) addSessionShares(ctx context.Context, f releaseFilter, owners versionOwners, sums []*releaseSum, releases []Release) error {
	var first, last time.Time
	for _, s := range sums {
		if first = earlier(first, s.sessions.FirstSeen); s.sessions.LastHour.After(last) {
			last = s.sessions.LastHour
		}
	}
	if first.IsZero() {
		return nil
	}
	if end := cmp.Or(f.Until, time.Now()).Add(-time.Nanosecond); end.After(last) {
		last = earlier(end, time.Now())
	}
	hours := int(last.Sub(first.Truncate(time.Hour)) / time.Hour)
	window := WindowUntil(last, hours/shareBuckets+1, shareBuckets)
	buckets, err := sessions.ReadBuckets(ctx, rd.pool, f.ofSessions(), window.Start, window.Step)
	if err != nil {
		return err
	}

	ofRelease, ofLine := map[grouping.ReleaseKey]*[shareBuckets]int64{}, map[grouping.ReleaseKey]*[shareBuckets]int64{}
	for _, b := range buckets {
		if s := (releaseSum{ReleaseKey: owners.releaseOf(b.App, b.Version)}); b.Index < shareBuckets {
			collect.Entry(ofRelease, s.ReleaseKey)[b.Index] += b.Started
			collect.Entry(ofLine, s.line())[b.Index] += b.Started
		}
	}
	for i, s := range sums {
		if s.sessions.Started == 0 {
			continue
		}
		share := &SessionShare{window.Start.UTC(), int64(window.Step.Seconds()), make([]*float64, shareBuckets)}
		for step, all := range collect.Entry(ofLine, s.line()) {
			if all > 0 {
				share.Shares[step] = new(float64(collect.Entry(ofRelease, s.ReleaseKey)[step]) / float64(all))
			}
		}
		releases[i].SessionShare = share
	}
	return nil
}
