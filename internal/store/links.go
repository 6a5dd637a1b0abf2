package store

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/clienterrors/clienterrors/ingest"
)

// shortLockWait keeps a long transaction of the app's from holding up reports.
const shortLockWait = "SET LOCAL lock_timeout = '250ms';"

// linkTarget is one of the app's tables that a report may point at.
type linkTarget struct {
	table, column string
	id            func(*ingest.Values) *int32
}

var linkTargets = [...]linkTarget{
	{"assistant_conversation", "conversation_id", func(v *ingest.Values) *int32 { return &v.ConversationID }},
	{"assistant_message", "message_id", func(v *ingest.Values) *int32 { return &v.MessageID }},
	{"assistant_turn", "turn_id", func(v *ingest.Values) *int32 { return &v.TurnID }},
}

// links remembers which of linkTargets were there when last looked for.
type links struct {
	present [len(linkTargets)]atomic.Bool
}

// Link adds the foreign key to each of the app's tables that has appeared.
func (s *Store) Link(ctx context.Context) error {
	return s.writes.AcquireFunc(ctx, func(conn *pgxpool.Conn) error {
		var errs []error
		for i := range linkTargets {
			errs = append(errs, s.links.refresh(ctx, conn.Conn(), i))
		}
		return errors.Join(errs...)
	})
}

func (l *links) refresh(ctx context.Context, conn *pgx.Conn, i int) error {
	t := linkTargets[i]
	var present, keyed bool
	err := conn.QueryRow(ctx, `
		SELECT to_regclass($1) IS NOT NULL,
		       EXISTS (SELECT FROM pg_constraint WHERE conrelid = 'assistant_client_error'::regclass
		               AND contype = 'f' AND confrelid = to_regclass($1))`, t.table).Scan(&present, &keyed)
	if err != nil {
		return err
	}
	l.present[i].Store(present)
	if !present || keyed {
		return nil
	}
	// NOT VALID spares a scan of the table under lock. New rows are checked,
	// and deletes set null, all the same.
	_, err = conn.Exec(ctx, shortLockWait+fmt.Sprintf(`
		ALTER TABLE assistant_client_error ADD CONSTRAINT assistant_client_error_%[1]s_fkey
		FOREIGN KEY (%[1]s) REFERENCES %[2]s (id) ON DELETE SET NULL NOT VALID`, t.column, t.table))
	if err != nil && sqlState(err) != "42710" { // another replica was first
		return fmt.Errorf("adding the foreign key to %s: %w", t.table, err)
	}
	return nil
}

// keepOwn zeroes every id in rows that cannot be proved to be its reporter's,
// and reports whether any is left. With skipLocked it also zeroes those whose
// row the app holds locked, as it does while deleting it.
func (l *links) keepOwn(ctx context.Context, conn *pgx.Conn, rows []ingest.Values, skipLocked bool) (linked bool, err error) {
	for i, t := range linkTargets {
		var ids []string
		for r := range rows {
			if id := *t.id(&rows[r]); id != 0 {
				ids = append(ids, strconv.Itoa(int(id)))
			}
		}
		if len(ids) == 0 {
			continue
		}
		if !l.present[i].Load() {
			// Link, which runs on a timer, tries again and reports any failure.
			_ = l.refresh(ctx, conn, i)
		}
		var owners map[string]string
		if l.present[i].Load() {
			// If the server refuses (the table is locked, dropped or not ours
			// to read), nothing is proved and the report still counts.
			if owners, err = t.owners(ctx, conn, ids, skipLocked); err != nil && sqlState(err) == "" {
				return false, err
			}
		}
		for r := range rows {
			if id := t.id(&rows[r]); rows[r].UserID == "" || owners[strconv.Itoa(int(*id))] != rows[r].UserID {
				*id = 0
			} else {
				linked = true
			}
		}
	}
	return linked, nil
}

// owners asks in one round trip, which only the simple protocol allows for two statements.
func (t linkTarget) owners(ctx context.Context, conn *pgx.Conn, ids []string, skipLocked bool) (map[string]string, error) {
	query := `SELECT id, user_id::text FROM ` + t.table + ` WHERE id IN (` + strings.Join(ids, ",") + `)`
	if skipLocked {
		query += ` FOR KEY SHARE SKIP LOCKED`
	}
	results, err := conn.PgConn().Exec(ctx, shortLockWait+query).ReadAll()
	if err != nil {
		return nil, err
	}
	owners := map[string]string{}
	for _, row := range results[len(results)-1].Rows {
		owners[string(row[0])] = string(row[1])
	}
	return owners, nil
}
