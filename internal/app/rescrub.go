package app

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/rescrub"
	"github.com/clienterrors/clienterrors/internal/sessions"
	"github.com/clienterrors/clienterrors/internal/store"
)

const progressEvery = 2 * time.Second

// Rescrub is the command that applies today's scrubbing rules to all that is stored.
type Rescrub struct {
	DryRun bool `help:"Count what would change, and change nothing."`
	MaintenanceSettings
}

// Run rescrubs, logs its progress, and prints what it changed.
func (c *Rescrub) Run(ctx context.Context, p *Process) error {
	return c.withExistingStore(ctx, p.Log, func(db *store.Store) error {
		if _, err := c.guardDisk(ctx, db, p.Log, nil); err != nil {
			return err
		}
		cleaner := c.cleaner()
		var shown time.Time
		progress, err := rescrub.Job{Store: db, Cleaner: cleaner, DryRun: c.DryRun, OnProgress: func(progress rescrub.Progress) {
			if time.Since(shown) >= progressEvery {
				p.Log.Info("rescrubbing", "read", progress.Read, "of", progress.Total, "changed", progress.Changed)
				shown = time.Now()
			}
		}}.Run(ctx)
		groups := c.groups(db, p.Log)
		var versions, releases int64
		if err == nil {
			versions, err = grouping.NewEraser(groups).RescrubVersions(ctx, c.DryRun)
		}
		if err == nil {
			releases, err = sessions.Rescrub(ctx, db, cleaner, c.DryRun)
		}
		// This is done even if no report has changed, as an earlier run may have been interrupted.
		if err == nil && !c.DryRun {
			err = groups.ForgetDeleted(ctx)
		}
		switch {
		case err != nil && c.DryRun:
			return fmt.Errorf("could not count; nothing was changed: %w", err)
		case err != nil:
			return fmt.Errorf("stopped after changing %s in %s; run it again for the rest: %w", counted(progress.Changed, "report"), c.name(db), err)
		}

		verb := "Changed"
		if c.DryRun {
			verb = "Would change"
		}
		var summary strings.Builder
		fmt.Fprintf(&summary, "%s %d of %s in %s.\n", verb, progress.Changed, counted(progress.Read, "report"), c.name(db))
		for _, column := range slices.Sorted(maps.Keys(progress.ByField)) {
			fmt.Fprintf(&summary, "  %s: %d\n", column, progress.ByField[column])
		}
		if versions > 0 {
			fmt.Fprintf(&summary, "%s %s in the groups' statuses and histories.\n", verb, counted(versions, "version"))
		}
		if releases > 0 {
			fmt.Fprintf(&summary, "%s %s in the counts of sessions.\n", verb, counted(releases, "release"))
		}
		_, err = fmt.Fprint(p.Stdout, summary.String())
		return err
	})
}
