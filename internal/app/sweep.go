package app

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/sourcemap"
	"github.com/clienterrors/clienterrors/internal/store"
	"github.com/clienterrors/clienterrors/retention"
)

// groupingTimeout ends a sweep's grouping, which a storm could keep going for ever.
const groupingTimeout = time.Minute

// Sweep is the command that makes one retention pass.
type Sweep struct {
	DryRun bool `help:"Count what would be deleted, and delete nothing."`
	RetentionSetting
	AlertEnvironmentsSetting
	MaintenanceSettings
}

// Run deletes the old reports, then those past the cap, and prints what it deleted.
func (c *Sweep) Run(ctx context.Context, p *Process) error {
	return c.withExistingStore(ctx, p.Log, func(db *store.Store) error {
		groups := grouping.New(grouping.Config{
			Store: db, Maps: sourcemap.NewResolver(db), Cleaner: c.cleaner(), AlertEnvironments: c.alertEnvironments(), Log: p.Log,
		})
		sweep, verb := c.sweeper(db, groups).Sweep, "Deleted"
		if c.DryRun {
			sweep, verb = c.sweeper(db, groups).DryRun, "Would delete"
		}
		result, err := sweep(ctx)
		switch {
		case err != nil && c.DryRun:
			return fmt.Errorf("could not count; nothing was deleted: %w", err)
		case err != nil:
			return fmt.Errorf("stopped after deleting %s from %s; the next sweep carries on: %w", counted(result.Reports, "report"), c.name(db), err)
		case result.Busy:
			_, err = fmt.Fprintf(p.Stdout, "Another sweep is running on %s, so this one did nothing.\n", c.name(db))
			return err
		}
		_, err = fmt.Fprintf(p.Stdout, "%s %s created before %s, and %s, from %s.\n", verb, counted(result.Reports, "report"),
			result.Cutoff.Format(time.RFC3339), counted(result.SourceMaps, "unused source map"), c.name(db))
		if err == nil {
			err = c.thin(ctx, p, db, groups, result.Cutoff)
		}
		if errors.Is(err, retention.ErrAboveDefault) {
			p.Log.Warn(err.Error(), "default", defaultMaxReports)
			return nil
		}
		return err
	})
}

// thin applies the cap to the reports that are not older than cutoff.
func (c *Sweep) thin(ctx context.Context, p *Process, db *store.Store, groups *grouping.Engine, cutoff time.Time) error {
	limit := c.reportCap(db, groups)
	excess, err := limit.Excess(ctx, cutoff)
	if err != nil || excess == 0 {
		return err
	}
	if c.DryRun {
		_, err = fmt.Fprintf(p.Stdout, "Would thin up to %s, to keep %d.\n", counted(excess, "report"), limit.Limit)
		return err
	}

	// Only reports that have a group are thinned, and no service may be running to group them.
	groupingCtx, cancel := context.WithTimeout(ctx, groupingTimeout)
	defer cancel()
	if err := groups.CatchUp(groupingCtx); err != nil {
		p.Log.Warn("some reports have no group yet, and are not thinned", "cause", err)
	}
	thinned, err := limit.Enforce(ctx)
	if err != nil {
		return fmt.Errorf("stopped after thinning %s; the next sweep carries on: %w", counted(thinned, "report"), err)
	}
	_, err = fmt.Fprintf(p.Stdout, "Thinned %s from the largest groups, to keep %d.\n", counted(thinned, "report"), limit.Limit)
	return err
}
