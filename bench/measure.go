package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

// Timing holds the flags that size a benchmark.
type Timing struct {
	Runs     int           `default:"3" help:"Runs of each case; the median is shown."`
	Duration time.Duration `default:"6s" help:"Length of one run."`
}

// figures are the outcome of one run.
type figures struct {
	perSecond, p50, p99, cpuMicros, peakMB, diskBytes float64
}

const figuresHeading = "per second | p50 ms | p99 ms | CPU µs each | peak MB | bytes on disk"

func (f figures) String() string {
	if f.peakMB == 0 {
		return fmt.Sprintf("%.0f | | | | |", f.perSecond)
	}
	return fmt.Sprintf("%.0f | %.1f | %.1f | %.0f | %.0f | %.0f", f.perSecond, f.p50, f.p99, f.cpuMicros, f.peakMB, f.diskBytes)
}

// median returns the run with the median rate, and the highest peak of any.
func median(runs []figures) figures {
	runs = slices.SortedFunc(slices.Values(runs), func(a, b figures) int { return cmp.Compare(a.perSecond, b.perSecond) })
	middle := runs[len(runs)/2]
	for _, run := range runs {
		middle.peakMB = max(middle.peakMB, run.peakMB)
	}
	return middle
}

// measure warms server up and loads it. The rate is of rows in the table if
// stores is set, and otherwise of answers.
func (r *rig) measure(ctx context.Context, server *process, t traffic, stores bool, connections int, duration time.Duration) (figures, error) {
	if _, err := t.send(server.address, connections, time.Second); err != nil {
		return figures{}, err
	}
	rowsBefore, err1 := r.rows(ctx)
	cpuBefore, _, err2 := server.usage()
	start := time.Now()
	times, err3 := t.send(server.address, connections, duration)
	took := time.Since(start)
	cpu, peak, err4 := server.usage()
	rows, err5 := r.rows(ctx)
	size, err6 := r.diskBytes(ctx)
	if err := errors.Join(err1, err2, err3, err4, err5, err6); err != nil {
		return figures{}, err
	}
	if stores && rows-rowsBefore != len(times) {
		return figures{}, fmt.Errorf("%d reports were answered, but %d stored", len(times), rows-rowsBefore)
	}
	n, perRow := float64(len(times)), 0.0
	if stores {
		perRow = float64(size) / float64(rows)
	}
	return figures{n / took.Seconds(), times.milliseconds(50), times.milliseconds(99), (cpu - cpuBefore) / n * 1e6, peak, perRow}, nil
}
