package app

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"

	"github.com/clienterrors/clienterrors/internal/localpg"
	"github.com/clienterrors/clienterrors/internal/store"
)

func (s DataDirSetting) dataDir() string { return cmp.Or(s.DataDir, localpg.DefaultDir()) }

// withStore runs work on the migrated database, which is the built-in one if
// no other is set.
func (s DatabaseSettings) withStore(ctx context.Context, log *slog.Logger, work func(*store.Store) error) error {
	url, setting := s.DatabaseURL, "CLIENTERRORS_DATABASE_URL"
	if url == "" {
		setting = "the built-in database in CLIENTERRORS_DATA_DIR"
		server, err := localpg.Open(ctx, s.dataDir(), log)
		if err != nil {
			return err
		}
		defer func() {
			if err := server.Close(); err != nil {
				log.Error("stopping the built-in database", "cause", err)
			}
		}()
		url = server.URL()
	}

	db, err := store.Open(ctx, url)
	if s.DatabaseURL != "" && store.Away(err) {
		err = fmt.Errorf("%w\nThe last cause above is the one to fix. Check that PostgreSQL runs there, and the URL's user, password, database and sslmode", err)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", setting, err)
	}
	defer db.Close()
	if err := db.Migrate(ctx); err != nil {
		return fmt.Errorf("%s: %w", setting, err)
	}
	if err := db.Link(ctx); err != nil {
		log.Warn(linkWarning, "cause", err)
	}
	return work(db)
}
