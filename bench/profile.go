package main

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"time"

	"golang.org/x/sync/errgroup"
)

// Profile records where the service spends its time under a mix of workloads.
type Profile struct {
	Out       string   `default:"service.pprof" help:"The file to write."`
	Kind      string   `default:"profile" enum:"profile,heap" help:"CPU (profile) or heap."`
	Seconds   int      `default:"20"`
	Workloads []string `default:"storm,unique" enum:"storm,unique,full"`
}

// Run loads the service and asks it for its profile.
func (c *Profile) Run(ctx context.Context) error {
	return withRig(ctx, func(r *rig) error {
		service, ops, err := r.serve()
		if err != nil {
			return err
		}
		defer service.stop()
		var bodies []workload
		for _, name := range c.Workloads {
			bodies = append(bodies, reportsWith(r.reports, workloads[name]))
		}
		mixed := func(body []byte, random *rand.Rand) []byte { return bodies[random.IntN(len(bodies))](body, random) }

		var group errgroup.Group
		group.Go(func() error {
			_, err := traffic{headers: r.bearers, body: mixed}.send(service.address, 64, time.Duration(c.Seconds)*time.Second)
			return err
		})
		group.Go(func() error {
			return download(fmt.Sprintf("%s/debug/pprof/%s?seconds=%d", ops, c.Kind, c.Seconds), c.Out)
		})
		return group.Wait()
	})
}

func download(url, file string) error {
	answer, err := http.Get(url)
	if err != nil {
		return err
	}
	defer answer.Body.Close()
	data, err := io.ReadAll(answer.Body)
	if err != nil {
		return err
	}
	return os.WriteFile(file, data, 0o644)
}
