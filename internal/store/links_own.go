package store

import (
	"context"
	"slices"
	"strconv"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/clienterrors/clienterrors/ingest"
)

// A claim holds the ids of one of the app's tables that a batch names, and their owners once known.
type claim struct {
	target int
	// ids is an array in PostgreSQL's text form.
	ids    []byte
	owners map[int64]string
}

// dropUnownedLinks zeroes every id in rows that cannot be proved to be its reporter's.
func (l *links) dropUnownedLinks(ctx context.Context, conn *pgx.Conn, rows []ingest.Values) error {
	var claims []*claim
	for i, t := range linkTargets {
		var ids []byte
		for r := range rows {
			if id := *t.id(&rows[r]); id != 0 {
				ids = strconv.AppendInt(append(ids, ','), id, 10)
			}
		}
		if len(ids) > 0 {
			ids[0] = '{'
			claims = append(claims, &claim{i, append(ids, '}'), make(map[int64]string, len(rows))})
		}
	}
	l.noticeNew(ctx, conn, claims)
	if err := findOwners(ctx, conn, slices.DeleteFunc(slices.Clone(claims), l.absent)); err != nil {
		return err
	}
	for _, c := range claims {
		for r := range rows {
			if id := linkTargets[c.target].id(&rows[r]); rows[r].UserID == "" || c.owners[*id] != rows[r].UserID {
				*id = 0
			}
		}
	}
	return nil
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

// findOwners asks all tables in one round trip. A table that the server refuses (it is
// locked, dropped or not ours to read) proves nothing, and the reports are still stored.
func findOwners(ctx context.Context, conn *pgx.Conn, claims []*claim) error {
	for len(claims) > 0 {
		var batch pgconn.Batch
		batch.ExecParams(`SELECT set_config('lock_timeout', '`+appLockWait+`', true)`, nil, nil, nil, nil)
		for _, c := range claims {
			// The subquery hides the ids from the planner, which would weigh each of them.
			batch.ExecParams(`SELECT id::integer, user_id::text FROM `+linkTargets[c.target].table+` WHERE id = ANY ((SELECT $1::integer[])::integer[])`,
				[][]byte{c.ids}, nil, nil, nil)
		}
		results, err := conn.PgConn().ExecBatch(ctx, &batch).ReadAll()
		if err != nil && SQLState(err) == "" {
			return err
		}
		for _, result := range results[min(1, len(results)):] {
			if !result.CommandTag.Select() {
				break
			}
			for _, row := range result.Rows {
				id, _ := strconv.ParseInt(string(row[0]), 10, 64)
				claims[0].owners[id] = string(row[1])
			}
			claims = claims[1:]
		}
		claims = claims[min(1, len(claims)):] // the one that was refused
	}
	return nil
}
