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

// Run erases, and prints what it has removed and which mentions of the user it has left.
func (c *Erase) Run(ctx context.Context, p *Process) error {
	return c.withExistingStore(ctx, p.Log, func(db *store.Store) error {
		eraser := grouping.NewEraser(c.groups(db, p.Log))
		erased, err := eraser.Erase(ctx, c.User)
		if err != nil {
			return fmt.Errorf("stopped after deleting %s from %s; run it again for the rest: %w", counted(erased.Reports, "report"), c.name(db), err)
		}
		if _, err := fmt.Fprint(p.Stdout, describeErased(erased, c.name(db))); err != nil {
			return err
		}
		left, err := eraser.Mentions(ctx, c.User)
		if err != nil {
			return fmt.Errorf("the user is erased, but %w", err)
		}
		_, err = fmt.Fprintf(p.Stdout, "The id is still mentioned in %s and in %s of other people. Those texts are not changed.\n",
			counted(left.Notes, "note"), counted(left.Reports, "report"))
		return err
	})
}

func describeErased(erased grouping.Erased, database string) string {
	text := fmt.Sprintf("Deleted %s of that user, and all that was derived from them, from %s.\n", counted(erased.Reports, "report"), database)
	switch {
	case erased == grouping.Erased{}:
		return fmt.Sprintf("That user has no reports in %s. If you expected some, check the user id and the database.\n", database)
	case erased.HistoryEntries > 0:
		text += fmt.Sprintf("Removed their name from %s in the groups' histories, and unassigned %s.\n",
			counted(erased.HistoryEntries, "action"), counted(erased.Assignments, "group"))
	}
	return text
}

func counted(n int64, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
