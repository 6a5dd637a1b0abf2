package store

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/ingest"
)

// claim asks who owns some rows of one of the app's tables.
type claim struct {
	target int
	ids    []string
	owners map[int64]string
}

// keepOwn zeroes every id in rows that cannot be proved to be its reporter's,
// and reports whether any is left. With skipLocked it also zeroes those whose
// row the app holds locked, as it does while deleting it.
func (l *links) keepOwn(ctx context.Context, conn *pgx.Conn, rows []ingest.Values, skipLocked bool) (linked bool, err error) {
	var claims []*claim
	for i, t := range linkTargets {
		var ids []string
		for r := range rows {
			if id := *t.id(&rows[r]); id != 0 {
				ids = append(ids, strconv.Itoa(int(id)))
			}
		}
		if len(ids) > 0 {
			claims = append(claims, &claim{i, ids, map[int64]string{}})
		}
	}
	l.noticeNew(ctx, conn, claims)
	if err := findOwners(ctx, conn, slices.DeleteFunc(slices.Clone(claims), l.absent), skipLocked); err != nil {
		return false, err
	}
	for _, c := range claims {
		for r := range rows {
			if id := linkTargets[c.target].id(&rows[r]); rows[r].UserID == "" || c.owners[*id] != rows[r].UserID {
				*id = 0
			} else {
				linked = true
			}
		}
	}
	return linked, nil
}

func (l *links) absent(c *claim) bool { return !l.present[c.target].Load() }

// noticeNew lets a table count as soon as it is there. Link, on its timer, reports any failure.
func (l *links) noticeNew(ctx context.Context, conn *pgx.Conn, claims []*claim) {
	var names []string
	for _, c := range claims {
		if l.absent(c) {
			names = append(names, linkTargets[c.target].table)
		}
	}
	if len(names) == 0 {
		return
	}
	var appeared bool
	err := conn.QueryRow(ctx, `SELECT count(to_regclass(name)) > 0 FROM unnest($1::text[]) name`, names).Scan(&appeared)
	if err == nil && appeared {
		_ = l.refresh(ctx, conn)
	}
}

// findOwners asks in one round trip, which only the simple protocol allows for several
// statements. A table that the server refuses (it is locked, dropped or not ours to read)
// proves nothing, and the reports still count.
func findOwners(ctx context.Context, conn *pgx.Conn, claims []*claim, skipLocked bool) error {
	for len(claims) > 0 {
		statements := make([]string, len(claims))
		for i, c := range claims {
			statements[i] = `SELECT id::integer, user_id::text FROM ` + linkTargets[c.target].table +
				` WHERE id = ANY ('{` + strings.Join(c.ids, ",") + `}'::integer[])`
			if skipLocked {
				statements[i] += ` FOR KEY SHARE SKIP LOCKED`
			}
		}
		results, err := conn.PgConn().Exec(ctx, shortLockWait+strings.Join(statements, ";")).ReadAll()
		if err != nil && SQLState(err) == "" {
			return err
		}
		for _, result := range results {
			if !result.CommandTag.Select() {
				continue
			}
			for _, row := range result.Rows {
				id, _ := strconv.ParseInt(string(row[0]), 10, 32)
				claims[0].owners[id] = string(row[1])
			}
			claims = claims[1:]
		}
		claims = claims[min(1, len(claims)):] // the one that was refused
	}
	return nil
}
