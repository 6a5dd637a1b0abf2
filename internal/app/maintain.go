package app

import (
	"context"
	"fmt"
	"time"

	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/sourcemap"
	"github.com/clienterrors/clienterrors/internal/store"
	"github.com/clienterrors/clienterrors/retention"
)

// Migrate is the command that applies migrations.
type Migrate struct{ DatabaseSettings }

// Run brings the schema up to date.
func (c *Migrate) Run(ctx context.Context, p *Process) error {
	return c.withStore(ctx, p.Log, func(*store.Store) error {
		_, err := fmt.Fprintln(p.Stdout, "The schema is up to date.")
		return err
	})
}

// Sweep is the command that makes one retention pass.
type Sweep struct {
	DryRun bool `help:"Count what would be deleted, and delete nothing."`
	RetentionSetting
	DatabaseSettings
}

// Run sweeps and prints what it deleted.
func (c *Sweep) Run(ctx context.Context, p *Process) error {
	return c.withStore(ctx, p.Log, func(db *store.Store) error {
		sweep, verb := c.sweeper(db).Sweep, "Deleted"
		if c.DryRun {
			sweep, verb = c.sweeper(db).DryRun, "Would delete"
		}
		result, err := sweep(ctx)
		switch {
		case err != nil && c.DryRun:
			return fmt.Errorf("could not count; nothing was deleted: %w", err)
		case err != nil:
			return fmt.Errorf("stopped after deleting %s; the next sweep carries on: %w", counted(result.Reports, "report"), err)
		case result.Busy:
			_, err = fmt.Fprintln(p.Stdout, "Another sweep is running, so this one did nothing.")
		default:
			_, err = fmt.Fprintf(p.Stdout, "%s %s created before %s, and %s.\n",
				verb, counted(result.Reports, "report"), result.Cutoff.Format(time.RFC3339), counted(result.SourceMaps, "unused source map"))
		}
		return err
	})
}

// Erase is the command that deletes all that is stored about a user.
type Erase struct {
	User string `arg:"" help:"The user id."`
	DatabaseSettings
}

// Run erases and prints how much.
func (c *Erase) Run(ctx context.Context, p *Process) error {
	return c.withStore(ctx, p.Log, func(db *store.Store) error {
		deleted, err := grouping.NewStore(db).Erase(ctx, c.User)
		if err != nil {
			return fmt.Errorf("stopped after deleting %s; run it again for the rest: %w", counted(deleted, "report"), err)
		}
		_, err = fmt.Fprintf(p.Stdout, "Deleted %s of that user, and all that was derived from them.\n", counted(deleted, "report"))
		return err
	})
}

func (s RetentionSetting) sweeper(db *store.Store) retention.Sweeper {
	return retention.Sweeper{Store: db, Groups: grouping.NewStore(db), Maps: sourcemap.NewStore(db), Days: s.RetentionDays}
}

func counted(n int64, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
