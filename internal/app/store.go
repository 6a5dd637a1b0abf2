package app

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"path/filepath"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/clienterrors/clienterrors/internal/localpg"
	"github.com/clienterrors/clienterrors/internal/store"
	"github.com/clienterrors/clienterrors/retention"
)

const sameSettingsHint = "run this as the user that runs serve, with the same CLIENTERRORS_DATA_DIR or CLIENTERRORS_DATABASE_URL"

func (s DataDirSetting) dataDir() string { return cmp.Or(s.DataDir, localpg.DefaultDir()) }

// requireBuiltIn returns an error unless the data directory holds a database.
func (s DataDirSetting) requireBuiltIn() error {
	if !localpg.Exists(s.dataDir()) {
		return fmt.Errorf("there is no database in %s: %s", s.dataDir(), sameSettingsHint)
	}
	return nil
}

// name says in words which database db is.
func (s DatabaseSettings) name(db *store.Store) string {
	if s.DatabaseURL != "" {
		return db.String()
	}
	dir, _ := filepath.Abs(s.dataDir()) // opening the database has done the same
	return "the built-in database in " + dir
}

// withStore runs work on the migrated database, which is the built-in one if
// no other is set. It creates that one, and the tables, where they are missing.
func (s DatabaseSettings) withStore(ctx context.Context, log *slog.Logger, work func(*store.Store) error) error {
	return s.withConnection(ctx, log, func(db *store.Store) error { return s.migrateThen(ctx, log, db, work) })
}

// withExistingStore is withStore for the commands that change what is stored. On a
// new, empty database they would succeed and leave the real one as it was.
func (s DatabaseSettings) withExistingStore(ctx context.Context, log *slog.Logger, work func(*store.Store) error) error {
	if s.DatabaseURL == "" {
		if err := s.requireBuiltIn(); err != nil {
			return err
		}
	}
	return s.withConnection(ctx, log, func(db *store.Store) error {
		if found, err := db.HasReportsTable(ctx); err != nil {
			return err
		} else if !found {
			return fmt.Errorf("%s has no reports table, so the service has never run on it: %s", s.name(db), sameSettingsHint)
		}
		return s.migrateThen(ctx, log, db, work)
	})
}

func (s DatabaseSettings) withConnection(ctx context.Context, log *slog.Logger, work func(*store.Store) error) error {
	url := s.DatabaseURL
	if url == "" {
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
		return s.blameSetting(err)
	}
	defer db.Close()
	return work(db)
}

func (s DatabaseSettings) migrateThen(ctx context.Context, log *slog.Logger, db *store.Store, work func(*store.Store) error) error {
	if err := db.Migrate(ctx); err != nil {
		return s.blameSetting(err)
	}
	if err := db.Link(ctx); err != nil {
		log.Warn(linkWarning, "cause", err)
	}
	return work(db)
}

func (s DatabaseSettings) blameSetting(err error) error {
	if s.DatabaseURL == "" {
		return fmt.Errorf("the built-in database in CLIENTERRORS_DATA_DIR: %w", err)
	}
	return fmt.Errorf("CLIENTERRORS_DATABASE_URL: %w", err)
}

// guardDisk makes db refuse writes before its disk is full. It returns nil for an
// external database, whose disk cannot be seen from here. reg may be nil.
func (s DatabaseSettings) guardDisk(ctx context.Context, db *store.Store, log *slog.Logger, reg prometheus.Registerer) (*retention.DiskGuard, error) {
	if s.DatabaseURL != "" {
		return nil, nil
	}
	guard, err := retention.NewDiskGuard(ctx, db, localpg.Disk(s.dataDir()), log, reg)
	if err == nil {
		db.CheckSpace = guard.Check
	}
	return guard, err
}
