package main

import (
	"context"
	"encoding/json"
	"math/rand/v2"
	"os/exec"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"
)

// postgresAlone measures the ceiling: ready-made rows copied into the service's
// own table, with no HTTP, sign-in, scrubbing or grouping. As many rows are in
// flight as that many connections could have, over at most two sessions.
func (r *rig) postgresAlone(ctx context.Context, body workload, connections int, duration time.Duration) (figures, error) {
	migrate := exec.CommandContext(ctx, r.binary, "migrate")
	migrate.Env = r.env()
	if err := migrate.Run(); err != nil {
		return figures{}, err
	}
	rows, random := make([][]any, 1<<14), rand.New(rand.NewPCG(1, 1))
	for i := range rows {
		var v struct{ Scope, Message, ErrorName, Stack, ComponentStack, Route, AppVersion string }
		if err := json.Unmarshal(body(nil, random), &v); err != nil {
			return figures{}, err
		}
		rows[i] = []any{userName(random.IntN(userCount)), v.Scope, v.Message, v.ErrorName, v.Stack[:min(len(v.Stack), 4000)], v.ComponentStack, v.Route, v.AppVersion, int64(i%50 + 1)}
	}
	columns := []string{"user_id", "scope", "message", "error_name", "stack", "component_stack", "route", "app_version", "signature"}

	sessions := min(2, connections)
	batch, start := connections/sessions, time.Now()
	var group errgroup.Group
	for range sessions {
		group.Go(func() error {
			conn, err := pgx.Connect(ctx, r.url)
			if err != nil {
				return err
			}
			defer conn.Close(ctx)
			for err == nil && time.Since(start) < duration {
				from := rand.IntN(len(rows) - batch)
				_, err = conn.CopyFrom(ctx, pgx.Identifier{"assistant_client_error"}, columns, pgx.CopyFromRows(rows[from:from+batch]))
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return figures{}, err
	}
	took := time.Since(start)
	n, err := r.rows(ctx)
	return figures{perSecond: float64(n) / took.Seconds()}, err
}
