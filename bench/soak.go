package main

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/clienterrors/clienterrors/internal/store"
)

// Soak is the benchmark that shows whether each table levels off at a fixed cap.
type Soak struct {
	Duration    time.Duration `default:"30m" help:"Length of the run."`
	Samples     int           `default:"10" help:"How many times the tables are measured."`
	MaxReports  int           `default:"100000" help:"The cap."`
	Connections int           `default:"8"`
	RareOneIn   int           `default:"200" help:"One report in this many is of one of 676 rare bugs, which thinning spares."`
}

// Run sends a storm with a trickle of rare bugs, and prints the megabytes of each table and of its indexes over time.
func (c *Soak) Run(ctx context.Context) error {
	return withRig(ctx, func(r *rig) error {
		service, _, err := r.serve("--max-reports", fmt.Sprint(c.MaxReports))
		if err != nil {
			return err
		}
		defer service.stop()
		load := traffic{headers: r.bearers, body: c.workload(r.reports)}

		var sent int
		var times, totals []string
		sizes := map[string][]string{}
		for sample := 1; sample <= c.Samples && ctx.Err() == nil; sample++ {
			answers, err := load.send(service.address, c.Connections, c.Duration/time.Duration(c.Samples))
			if err != nil {
				return err
			}
			sent += len(answers)
			times = append(times, (c.Duration * time.Duration(sample) / time.Duration(c.Samples)).Round(time.Second).String())
			totals = append(totals, fmt.Sprint(sent/1000))
			megabytes, err := store.Pairs[string, float64](ctx, r.db, `
				SELECT relname || part, bytes / 1e6::float8 FROM (`+store.OwnRelations+`) own,
				LATERAL (VALUES ('', pg_table_size(oid)), (', indexes', pg_indexes_size(oid))) sizes (part, bytes) WHERE relkind = 'r'`)
			if err != nil {
				return err
			}
			for name, size := range megabytes {
				sizes[name] = append(sizes[name], fmt.Sprintf("%.1f", size))
			}
		}

		printRow := func(name string, cells []string) { fmt.Printf("| %s | %s |\n", name, strings.Join(cells, " | ")) }
		printRow("MB after", times)
		printRow("---", slices.Repeat([]string{"--:"}, len(times)))
		printRow("thousands of reports sent", totals)
		for _, name := range slices.Sorted(maps.Keys(sizes)) {
			if slices.ContainsFunc(sizes[name], func(size string) bool { return size != "0.0" }) {
				printRow(name, sizes[name])
			}
		}
		return nil
	})
}

func (c *Soak) workload(reports []map[string]any) workload {
	common := reportsWith(reports, storm)
	rare := reportsWith(reports[:1], func(report map[string]any) { report["message"] = "Could not load w" + anyLetter + anyLetter })
	return func(body []byte, random *rand.Rand) []byte {
		if random.IntN(c.RareOneIn) == 0 {
			return rare(body, random)
		}
		return common(body, random)
	}
}
