package app

import (
	"context"
	"fmt"
	"log/slog"

	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/store"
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

func counted(n int64, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
