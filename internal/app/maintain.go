package app

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/sourcemap"
	"github.com/clienterrors/clienterrors/internal/store"
	"github.com/clienterrors/clienterrors/retention"
)

// MaintenanceSettings are those of the commands that change stored reports. The
// groups' titles are then derived again, from text that must be scrubbed.
type MaintenanceSettings struct {
	ScrubSetting
	DatabaseSettings
}

// groups returns what such a command needs of grouping.
func (s MaintenanceSettings) groups(db *store.Store, log *slog.Logger) *grouping.Engine {
	return grouping.New(grouping.Config{Store: db, Cleaner: s.cleaner(), Log: log})
}

// Migrate is the command that applies migrations.
type Migrate struct{ DatabaseSettings }

// Run brings the schema up to date.
func (c *Migrate) Run(ctx context.Context, p *Process) error {
	return c.withStore(ctx, p.Log, func(db *store.Store) error {
		if _, err := db.BuildIndexes(ctx); err != nil {
			return err
		}
		_, err := fmt.Fprintf(p.Stdout, "The schema is up to date in %s.\n", c.name(db))
		return err
	})
}

// Sweep is the command that makes one retention pass.
type Sweep struct {
	DryRun bool `help:"Count what would be deleted, and delete nothing."`
	RetentionSetting
	MaintenanceSettings
}

// Run sweeps and prints what it deleted.
func (c *Sweep) Run(ctx context.Context, p *Process) error {
	return c.withExistingStore(ctx, p.Log, func(db *store.Store) error {
		sweeper := c.sweeper(db, c.groups(db, p.Log))
		sweep, verb := sweeper.Sweep, "Deleted"
		if c.DryRun {
			sweep, verb = sweeper.DryRun, "Would delete"
		}
		result, err := sweep(ctx)
		switch {
		case err != nil && c.DryRun:
			return fmt.Errorf("could not count; nothing was deleted: %w", err)
		case err != nil:
			return fmt.Errorf("stopped after deleting %s from %s; the next sweep carries on: %w", counted(result.Reports, "report"), c.name(db), err)
		case result.Busy:
			_, err = fmt.Fprintf(p.Stdout, "Another sweep is running on %s, so this one did nothing.\n", c.name(db))
		default:
			_, err = fmt.Fprintf(p.Stdout, "%s %s created before %s, and %s, from %s.\n", verb, counted(result.Reports, "report"),
				result.Cutoff.Format(time.RFC3339), counted(result.SourceMaps, "unused source map"), c.name(db))
		}
		return err
	})
}

// Erase is the command that deletes all that is stored about a user.
type Erase struct {
	User string `arg:"" help:"The user id."`
	MaintenanceSettings
}

// Run erases and prints how much.
func (c *Erase) Run(ctx context.Context, p *Process) error {
	return c.withExistingStore(ctx, p.Log, func(db *store.Store) error {
		deleted, err := c.groups(db, p.Log).Erase(ctx, c.User)
		switch {
		case err != nil:
			return fmt.Errorf("stopped after deleting %s from %s; run it again for the rest: %w", counted(deleted, "report"), c.name(db), err)
		case deleted == 0:
			_, err = fmt.Fprintf(p.Stdout, "That user has no reports in %s. If you expected some, check the user id and the database.\n", c.name(db))
		default:
			_, err = fmt.Fprintf(p.Stdout, "Deleted %s of that user, and all that was derived from them, from %s.\n", counted(deleted, "report"), c.name(db))
		}
		return err
	})
}

func (s RetentionSetting) sweeper(db *store.Store, derived retention.Derived) retention.Sweeper {
	return retention.Sweeper{Store: db, Derived: derived, Maps: sourcemap.NewStore(db), Days: s.RetentionDays}
}

func counted(n int64, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
