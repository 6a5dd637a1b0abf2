package webhook

import (
	"context"
	"math"
	"slices"
	"time"
)

const (
	spikeCheckEvery = 10 * time.Second
	// A spike starts when the last hour has spikeFactor times the group's usual
	// reports, and at least minSpike.
	spikeFactor, minSpike = 5, 20
	// A spike is over when the rate has been under half of that for spikeCalm. The gap
	// between the two levels keeps a rate that hovers from being announced again.
	spikeCalm = 2 * time.Hour
	// historyHours are those from which the usual rate is taken.
	historyHours = 7 * hoursInDay
	hoursInDay   = 24
	// minHistory makes sure that a group has one whole hour of history, as its first is only a part.
	minHistory = 2
	// regressionNews is how long after group.regressed or group.reopened a spike is part of the same news.
	regressionNews = 5 * time.Minute
)

// A Spike is a group's rise above its usual rate.
type Spike struct {
	// Reports have come from Since until the spike was noticed.
	Reports      int64     `json:"reports"`
	Since        time.Time `json:"since"`
	UsualPerHour int64     `json:"usualPerHour"`
}

// activity is a group's reports in each clock hour, counting only the environments that alert.
type activity struct {
	groupID           int64
	current, previous int64
	// history starts with the hour before the previous one, and goes back to the
	// group's first hour or for historyHours.
	history []int64
}

// lastHour estimates the reports of the last 60 minutes, as a sliding window counter does.
func (a activity) lastHour(now time.Time) float64 {
	elapsed := now.Sub(now.Truncate(time.Hour)).Hours()
	return float64(a.current) + float64(a.previous)*(1-elapsed)
}

// usualPerHour is the busiest hour of the group's median day. A daily rush is
// therefore usual, while one earlier spike does not hide the next. A rate that has
// held for half of the last day is usual too.
func (a activity) usualPerHour() int64 {
	var peaks []int64
	for day := range slices.Chunk(a.history, hoursInDay) {
		peaks = append(peaks, slices.Max(day))
	}
	return max(median(peaks), median(a.history[:min(len(a.history), hoursInDay)]))
}

// median takes the higher of two middle values.
func median(values []int64) int64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// level returns the group's rate as a share of the rate at which a spike starts.
// It is 0 for a group that is too young to have a usual rate.
func (a activity) level(now time.Time) float64 {
	if len(a.history) < minHistory {
		return 0
	}
	return math.Round(a.lastHour(now)) / float64(max(minSpike, spikeFactor*a.usualPerHour()))
}

func (a activity) spike(now time.Time) Spike {
	since := now.UTC().Truncate(time.Hour)
	if a.previous > 0 {
		since = since.Add(-time.Hour)
	}
	return Spike{Reports: a.current + a.previous, Since: since, UsualPerHour: a.usualPerHour()}
}

// checkSpikes queues an event for each group that has started to spike.
func (s *Sender) checkSpikes(ctx context.Context) error {
	if !s.active() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	outbox, err := s.store.Outbox(ctx)
	if err != nil {
		return err
	}
	busy, err := s.figures.BusyGroups(ctx, outbox.Now, minSpike/2, 2+historyHours)
	if err != nil {
		return err
	}
	spiking, high := map[int64]Spike{}, []int64{}
	for _, b := range busy {
		group := activity{groupID: b.GroupID, current: b.Hours[0], previous: b.Hours[1], history: b.Hours[2:]}
		level := group.level(outbox.Now)
		if level >= 0.5 {
			high = append(high, group.groupID)
		}
		if level >= 1 {
			spiking[group.groupID] = group.spike(outbox.Now)
		}
	}
	return s.store.recordSpikes(ctx, spiking, high)
}
