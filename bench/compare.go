package main

import (
	"context"
	"fmt"
	"os"
	"slices"
)

// The contenders, in the order in which they are shown.
const (
	ours  = "clienterrors"
	peer  = "Bento"
	alone = "PostgreSQL alone"
)

var workloads = map[string]func(map[string]any){"storm": storm, "unique": unique, "full": full}

// Compare is the benchmark of stored reports per second.
type Compare struct {
	Timing
	Peer        string   `type:"existingfile" help:"A Bento binary, to run beside the others."`
	Connections []int    `default:"1,64,256"`
	Workloads   []string `default:"storm,unique" enum:"storm,unique,full"`
	Only        []string `help:"The contenders to run, by name."`
	Chart       string   `help:"Write an SVG chart to this file."`
}

// result is one contender's median in one case.
type result struct {
	workload    string
	connections int
	contender   string
	figures
}

// Run runs the contenders in turn, so that the machine's moods fall on all alike.
func (c *Compare) Run(ctx context.Context) error {
	contenders := slices.DeleteFunc([]string{ours, peer, alone}, func(name string) bool {
		return name == peer && c.Peer == "" || len(c.Only) > 0 && !slices.Contains(c.Only, name)
	})
	return withRig(ctx, func(r *rig) error {
		var results []result
		fmt.Printf("| workload | connections | contender | %s | lead |\n|---|--:|---|--:|--:|--:|--:|--:|--:|--:|\n", figuresHeading)
		for _, name := range c.Workloads {
			body := reportsWith(r.reports, workloads[name])
			for _, connections := range c.Connections {
				runs := map[string][]figures{}
				for range c.Runs {
					for _, contender := range contenders {
						f, err := c.once(ctx, r, contender, body, connections)
						if err != nil {
							return fmt.Errorf("%s, %s, %d connections: %w", contender, name, connections, err)
						}
						runs[contender] = append(runs[contender], f)
					}
				}
				for _, contender := range contenders {
					results = append(results, result{name, connections, contender, median(runs[contender])})
					fmt.Printf("| %s | %d | %s | %s | %s |\n", name, connections, contender, median(runs[contender]), lead(runs, contender))
				}
			}
		}
		if c.Chart == "" {
			return nil
		}
		return os.WriteFile(c.Chart, chart(results), 0o644)
	})
}

// lead is the service's rate over the contender's, in the median round. The two runs
// of a round are close in time, so it is steadier than a ratio of medians.
func lead(runs map[string][]figures, contender string) string {
	if contender == ours || runs[ours] == nil {
		return ""
	}
	var ratios []float64
	for round, run := range runs[contender] {
		ratios = append(ratios, runs[ours][round].perSecond/run.perSecond)
	}
	slices.Sort(ratios)
	return fmt.Sprintf("%.2f×", ratios[len(ratios)/2])
}

func (c *Compare) once(ctx context.Context, r *rig, contender string, body workload, connections int) (figures, error) {
	if err := r.reset(ctx); err != nil {
		return figures{}, err
	}
	if contender == alone {
		return r.postgresAlone(ctx, body, connections, c.Duration)
	}
	server, err := c.start(ctx, r, contender, connections)
	if err != nil {
		return figures{}, err
	}
	defer server.stop()
	return r.measure(ctx, server, traffic{headers: r.bearers, body: body}, true, connections, c.Duration)
}

func (c *Compare) start(ctx context.Context, r *rig, contender string, connections int) (*process, error) {
	if contender == ours {
		service, _, err := r.serve()
		return service, err
	}
	if err := r.bareTable(ctx); err != nil {
		return nil, err
	}
	address := freeAddress()
	env := []string{"LISTEN=" + address, "DATABASE_URL=" + r.url}
	// These are the fastest settings found for Bento at each number of connections.
	env = append(env, "JWT_SECRET="+secret, "GOGC=400",
		fmt.Sprint("BATCH=", max(1, connections/2)), fmt.Sprint("PERIOD=", max(1, connections/64), "ms"))
	return startProcess(address, env, c.Peer, "-c", "bench/bento.yaml")
}
