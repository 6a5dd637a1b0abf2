package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/prometheus/procfs"
	"golang.org/x/sync/errgroup"
)

// Grouping is the benchmark of what grouping costs ingestion.
type Grouping struct {
	Runs        int           `default:"3" help:"Runs of each case; their mean is shown."`
	Duration    time.Duration `default:"20s" help:"Length of one run, which must hold several passes of the worker."`
	Connections int           `default:"256"`
	Workloads   []string      `default:"storm,unique" enum:"storm,unique"`
}

// groupingCost sums up runs. Its times are in seconds.
type groupingCost struct{ reports, took, service, postgres, longestWait float64 }

// Run loads the service as it is and without its triggers, in turn. The second
// leaves the worker nothing to do.
func (c *Grouping) Run(ctx context.Context) error {
	return withRig(ctx, func(r *rig) error {
		fmt.Println("| workload | grouping | per second | service CPU µs each | PostgreSQL CPU µs each | longest wait for a group, s |\n|---|---|--:|--:|--:|--:|")
		for _, name := range c.Workloads {
			load := traffic{headers: r.bearers, body: reportsWith(r.reports, workloads[name])}
			var off, on groupingCost
			for range c.Runs {
				if err := errors.Join(c.once(ctx, r, load, false, &off), c.once(ctx, r, load, true, &on)); err != nil {
					return err
				}
			}
			fmt.Printf("| %s | off | %s |\n| %[1]s | on | %[3]s |\n", name, off, on)
		}
		return nil
	})
}

func (c groupingCost) String() string {
	return fmt.Sprintf("%.0f | %.1f | %.1f | %.1f", c.reports/c.took, c.service/c.reports*1e6, c.postgres/c.reports*1e6, c.longestWait)
}

func (c *Grouping) once(ctx context.Context, r *rig, load traffic, grouping bool, sum *groupingCost) error {
	if err := r.reset(ctx); err != nil {
		return err
	}
	service, _, err := r.serve()
	if err != nil {
		return err
	}
	defer service.stop()
	if !grouping {
		if _, err := r.db.Exec(ctx, `ALTER TABLE assistant_client_error DISABLE TRIGGER USER`); err != nil {
			return err
		}
	}
	if _, err := c.loadUntilGrouped(ctx, r, service, load, 2*time.Second); err != nil {
		return err
	}
	serviceBefore, _, err1 := service.usage()
	postgresBefore, err2 := r.postgresCPU()
	run, err3 := c.loadUntilGrouped(ctx, r, service, load, c.Duration)
	serviceAfter, _, err4 := service.usage()
	postgresAfter, err5 := r.postgresCPU()
	*sum = groupingCost{
		sum.reports + run.reports, sum.took + c.Duration.Seconds(), sum.service + serviceAfter - serviceBefore,
		sum.postgres + postgresAfter - postgresBefore, max(sum.longestWait, run.longestWait),
	}
	return errors.Join(err1, err2, err3, err4, err5)
}

// waitSQL is the age of the oldest report that has no group.
const waitSQL = `
	SELECT coalesce(extract(epoch FROM now() - min(create_date)), 0)::float8
	FROM (SELECT DISTINCT block FROM clienterrors_group_change ORDER BY block LIMIT 2) oldest
	LEFT JOIN clienterrors_group_block USING (block)
	JOIN assistant_client_error ON id BETWEEN block << 8 AND (block << 8) + 255
	WHERE coalesce(group_ids[(id & 255) + 1], 0) = 0`

func (c *Grouping) loadUntilGrouped(ctx context.Context, r *rig, service *process, load traffic, duration time.Duration) (run groupingCost, err error) {
	var group errgroup.Group
	group.Go(func() error {
		times, err := load.send(service.address, c.Connections, duration)
		run.reports = float64(len(times))
		return err
	})
	end := time.Now().Add(duration)
	for wait := 0.0; err == nil && (wait > 0 || time.Now().Before(end)); {
		time.Sleep(500 * time.Millisecond)
		err = r.db.QueryRow(ctx, waitSQL).Scan(&wait)
		run.longestWait = max(run.longestWait, wait)
	}
	err = errors.Join(err, group.Wait())
	return run, err
}

// postgresCPU returns the CPU seconds of all of the server's processes, ended ones too.
func (r *rig) postgresCPU() (seconds float64, err error) {
	backend, err := procfs.NewProc(int(r.db.PgConn().PID()))
	if err != nil {
		return 0, err
	}
	own, statErr := backend.Stat()
	all, listErr := procfs.AllProcs()
	for _, p := range all {
		if stat, err := p.Stat(); err == nil && (stat.PID == own.PPID || stat.PPID == own.PPID) {
			const ticksPerSecond = 100
			seconds += stat.CPUTime() + float64(stat.CUTime+stat.CSTime)/ticksPerSecond
		}
	}
	return seconds, errors.Join(statErr, listErr)
}
