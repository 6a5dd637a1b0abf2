package figures

import (
	"time"

	"github.com/clienterrors/clienterrors/internal/grouping/block"
)

// Figures sum up some reports.
type Figures struct {
	Count int64 `json:"count"`
	// Users counts the distinct users, and Anonymous the reports that have none.
	Users     int64 `json:"users"`
	Anonymous int64 `json:"anonymous"`
	// These are nil if Count is 0.
	FirstSeen *time.Time `json:"firstSeen"`
	LastSeen  *time.Time `json:"lastSeen"`

	// Thinned is how many of Count are no longer stored.
	Thinned int64 `json:"thinned"`
	// CountIsLowerBound is set if some thinned reports are left out, as it is not known whether they meet the filter.
	CountIsLowerBound bool `json:"countIsLowerBound"`
	// UsersIsLowerBound is set if thinned reports had users, who are no longer known.
	UsersIsLowerBound bool `json:"usersIsLowerBound"`
}

// A sum adds up facts into Figures.
type sum struct {
	reports, anonymous, thinned int64
	first, last                 int64
	users                       numberSet
	// leastUsers is a number of users that the reports are known to have.
	leastUsers                           int64
	countIsLowerBound, usersIsLowerBound bool
}

func (s *sum) add(f *block.Fact) {
	if f.Thinned != nil {
		s.addThinned(f.Time, f.Thinned)
		return
	}
	s.include(1, f.Time, f.Time)
	if f.User == 0 {
		s.anonymous++
	} else {
		s.users.add(f.User)
	}
}

func (s *sum) addThinned(first int64, t *block.Thinned) {
	s.usersIsLowerBound = s.usersIsLowerBound || !t.Anonymous
	if t.Doubtful {
		s.countIsLowerBound = true
		return
	}
	s.include(t.Reports, first, t.Last)
	s.thinned, s.leastUsers = s.thinned+t.Reports, max(s.leastUsers, t.Users)
	if t.Anonymous {
		s.anonymous += t.Reports
	}
}

func (s *sum) include(reports, first, last int64) {
	if s.reports == 0 {
		s.first = first
	}
	s.reports, s.first, s.last = s.reports+reports, min(s.first, first), max(s.last, last)
}

// useTotals gives the sum the users of a group's totals if it covers all of that group's reports.
// Those are the better bound, since they were counted before the reports were thinned.
func (s *sum) useTotals(reports, users int64) {
	if s.thinned > 0 && s.reports == reports {
		s.leastUsers = max(s.leastUsers, users)
	}
}

func (s *sum) distinctUsers() int64 { return max(s.users.size(), s.leastUsers) }

func (s *sum) figures() Figures {
	f := Figures{
		Count: s.reports, Users: s.distinctUsers(), Anonymous: s.anonymous,
		Thinned: s.thinned, CountIsLowerBound: s.countIsLowerBound, UsersIsLowerBound: s.usersIsLowerBound,
	}
	if s.reports > 0 {
		f.FirstSeen, f.LastSeen = new(time.UnixMicro(s.first).UTC()), new(time.UnixMicro(s.last).UTC())
	}
	return f
}

// Window is a run of equal buckets of time. The zero Window has none.
type Window struct {
	Start   time.Time
	Step    time.Duration
	Buckets int
}

// WindowUntil returns the window whose last bucket ends with the hour of end.
func WindowUntil(end time.Time, stepHours, buckets int) Window {
	step := time.Duration(stepHours) * time.Hour
	return Window{end.Truncate(time.Hour).Add(time.Hour - time.Duration(buckets)*step), step, buckets}
}

// bucketOf returns a function that gives a fact's bucket, or -1 if it is outside the window.
// Thinned reports whose times are only known to the day may fit no bucket either.
func (w Window) bucketOf() func(*block.Fact) int {
	start, step := w.Start.UnixMicro(), w.Step.Microseconds()
	end := start + step*int64(w.Buckets)
	return func(f *block.Fact) int {
		if f.Time < start || f.Time >= end {
			return -1
		}
		bucket := (f.Time - start) / step
		if f.Thinned != nil && (f.Thinned.Last-start)/step != bucket {
			return -1
		}
		return int(bucket)
	}
}
