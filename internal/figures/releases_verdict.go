package figures

import (
	"context"
	"fmt"
	"time"

	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/grouping/block"
	"github.com/clienterrors/clienterrors/internal/sessions"
)

const (
	// maxSpanScans is how many confirmed releases one answer compares by their reports, and how many others.
	maxSpanScans = 8
	// A span is at least shortestSpan, unless the release before was replaced sooner.
	shortestSpan, longestSpan = time.Hour, 24 * time.Hour
	// Releases that started less than sideBySide apart ran side by side. Neither replaced the other.
	sideBySide = time.Minute
	// leastUserCap is how many of one user's reports always count in a span.
	leastUserCap = 10
)

// judge returns the releases with their figures and verdicts.
func (rd *Reader) judge(ctx context.Context, f releaseFilter, sums []*releaseSum) (releases []Release, err error) {
	releases = make([]Release, len(sums))
	scans := map[bool]int{}
	for i, s := range sums {
		r := &releases[i]
		*r = Release{
			App: collect.OrNil(s.App), AppVersion: s.Version, Figures: s.figures, Confirmed: s.confirmed(),
			Sessions: s.sessions.Started, CrashFreeRate: s.sessions.CrashFreeRate(),
		}
		before := s.before
		if before == nil {
			r.Judgement = sessions.Undecided("There is no release before %s to compare it with.", s.Version)
			continue
		}
		r.Previous = &ReleaseBefore{before.Version, before.figures.Count, before.figures.Users}
		switch {
		case s.confirmed() && !before.confirmed() && !before.onlyAnonymous():
			r.Judgement = sessions.Undecided("Only one caller has been seen on %s, so %s is not compared with it.", before.Version, s.Version)
		case !s.confirmed() && before.confirmed() && !s.onlyAnonymous():
			r.Judgement = sessions.Undecided("Only one caller has been seen on %s, so it is not compared with %s yet.", s.Version, before.Version)
		case s.sessions.Started > 0 && before.sessions.Started > 0:
			r.Judgement = sessions.Compare(s.Version, s.sessions.Counts, before.Version, before.sessions.Counts)
		case scans[r.Confirmed] == maxSpanScans:
			r.Judgement = sessions.Undecided("Without sessions, only the latest releases are compared. Filter by %s to compare it.", s.Version)
		default:
			scans[r.Confirmed]++
			if r.Judgement, err = rd.compareReports(ctx, f, s); err != nil {
				return nil, err
			}
		}
	}
	return releases, nil
}

// onlyAnonymous reports whether nothing tells how many callers are behind s.
func (s *releaseSum) onlyAnonymous() bool { return s.figures.Users == 0 && s.sessions.Started == 0 }

// lifetime returns when s was first and last seen within the filter.
func (s *releaseSum) lifetime() (first, last time.Time) {
	first, last = s.sessions.FirstSeen, s.sessions.LastHour
	if s.figures.Count > 0 {
		if first = earlier(first, *s.figures.FirstSeen); s.figures.LastSeen.After(last) {
			last = *s.figures.LastSeen
		}
	}
	return first, last
}

// compareReports compares the reports of a release's first hours with those that the
// release before it had in as many hours before it was replaced.
func (rd *Reader) compareReports(ctx context.Context, f releaseFilter, s *releaseSum) (sessions.Judgement, error) {
	var now, oldestReport time.Time
	var ignoredGroups []int32
	err := rd.pool.QueryRow(ctx, `
		SELECT now(), coalesce(min(first_seen), now()), array_agg(id) FILTER (WHERE status = 'ignored')
		FROM clienterrors_group WHERE reports > 0`).Scan(&now, &oldestReport, &ignoredGroups)
	if err != nil {
		return sessions.Judgement{}, fmt.Errorf("reading the ignored groups: %w", err)
	}
	if s.everSince.Before(f.Since) || s.everSince.Add(sideBySide).Before(oldestReport) {
		return sessions.Undecided("Without sessions, %s is judged by its first hours, and those are outside this period.", s.Version), nil
	}
	start, _ := s.lifetime()
	startBefore, lastBefore := s.before.lifetime()
	age, lead := earlier(now, f.Until).Sub(start), start.Sub(startBefore)
	replaced := lead >= sideBySide
	if replaced {
		lastBefore = start
	}
	length := min(max(age, shortestSpan), max(lastBefore.Sub(startBefore), sideBySide), longestSpan)
	if replaced {
		startBefore = start.Add(-length)
	}

	own, before, meanwhile := newSpan(start, length), newSpan(startBefore, length), newSpan(start, length)
	ignored := collect.Set[int32]{}
	for _, group := range ignoredGroups {
		ignored[group] = true
	}
	f.App, f.Since, f.Until = s.App, earlier(start, startBefore), earlier(f.Until, time.UnixMicro(max(own.end, before.end)))
	f.byMinute = true
	spans := map[grouping.ReleaseKey]*[]*span{s.ReleaseKey: {own}, s.before.ReleaseKey: {before, meanwhile}}
	err = scanReleases(ctx, rd, f, spans, func(spans *[]*span, fact *block.Fact) {
		if !ignored[fact.Group] {
			for _, span := range *spans {
				span.add(fact)
			}
		}
	})
	// While the release before is still at half of its old rate, it still has much of the traffic.
	sharesTraffic := replaced && 2*meanwhile.reports() > before.reports()
	return sessions.CompareReports(s.Version, s.before.Version, sessions.Spans{
		Length: length, Reports: own.reports(), Before: before.reports(), Partial: age < length || sharesTraffic,
	}), err
}

// A span counts the reports between two times, which are in microseconds.
type span struct {
	start, end int64
	all        int64
	byUser     map[int32]int32
}

func newSpan(start time.Time, length time.Duration) *span {
	return &span{start: start.UnixMicro(), end: start.Add(length).UnixMicro(), byUser: map[int32]int32{}}
}

func (s *span) add(fact *block.Fact) {
	if fact.Time < s.start || fact.Time >= s.end {
		return
	}
	if s.all += fact.Reports(); fact.User != 0 {
		s.byUser[fact.User]++
	}
}

// reports counts the user who has the most reports as if they had no more than the next, so
// that one user cannot decide a verdict.
func (s *span) reports() int64 {
	var most, next int32
	for _, n := range s.byUser {
		most, next = max(most, n), max(next, min(most, n))
	}
	return s.all - int64(max(most-max(next, leastUserCap), 0))
}
