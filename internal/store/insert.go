package store

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/clienterrors/clienterrors/ingest"
)

const (
	foreignKeyViolation = "23503"
	uniqueViolation     = "23505"
	deadlockDetected    = "40P01"
	lockNotAvailable    = "55P03"

	// insertAttempts bounds the repairs of one batch.
	insertAttempts = 5
)

// Insert commits rows, less those whose reportId is stored already, and with
// only those ids of the app's tables that the reporter owns.
//
// Nearly every batch is one plain COPY. What would make it fail (a repeat, a
// linked row that was just deleted) is looked for only once it has. An attempt
// whose outcome is unknown is never repeated, so no row is stored twice.
func (s *Store) Insert(ctx context.Context, rows []*ingest.Row) error {
	values := make([]ingest.Values, len(rows))
	for i, row := range rows {
		values[i] = row.Values()
	}
	conn, err := s.writes.Acquire(ctx)
	if err != nil {
		return err
	}
	defer conn.Release()

	skipLocked := false
	for range insertAttempts {
		var linked bool
		if linked, err = s.links.keepOwn(ctx, conn.Conn(), values, skipLocked); err != nil {
			return err
		}
		prelude := ""
		if linked {
			prelude = shortLockWait
		}
		err = s.copyRows(ctx, conn.Conn().PgConn(), prelude, values)

		switch SQLState(err) {
		case uniqueViolation:
			var lookupErr error
			if values, lookupErr = withoutRepeats(ctx, conn.Conn(), values); lookupErr != nil || len(values) == 0 {
				return lookupErr
			}
		case lockNotAvailable:
			skipLocked = true
		case foreignKeyViolation, deadlockDetected:
		default:
			if conn.Conn().IsClosed() {
				s.writes.Reset() // the server is gone, and the idle connections with it
			}
			return blameRow(err)
		}
	}
	return blameRow(err)
}

// blameRow marks an error that some row's content caused. The server's message
// may quote that content, so it is left out.
func blameRow(err error) error {
	if pgErr, ok := errors.AsType[*pgconn.PgError](err); ok {
		switch pgErr.Code[:2] {
		case "22", "23", "54", "P0": // data, constraint, limit, raised by a trigger
			return fmt.Errorf("%w: SQLSTATE %s %s", ingest.ErrRowRejected, pgErr.Code, pgErr.ConstraintName)
		}
	}
	return err
}

// withoutRepeats drops the rows whose user and reportId are in the table, or
// earlier in rows.
func withoutRepeats(ctx context.Context, conn *pgx.Conn, rows []ingest.Values) ([]ingest.Values, error) {
	type identity struct {
		user   string
		report [16]byte
	}
	ids := make([][16]byte, len(rows))
	for i := range rows {
		ids[i] = rows[i].ReportID
	}
	seen := map[identity]bool{}
	var stored identity
	found, _ := conn.Query(ctx, `SELECT coalesce(user_id, ''), report_id FROM assistant_client_error WHERE report_id = ANY ($1)`, ids)
	_, err := pgx.ForEachRow(found, []any{&stored.user, &stored.report}, func() error {
		seen[stored] = true
		return nil
	})
	return slices.DeleteFunc(rows, func(v ingest.Values) bool {
		id := identity{v.UserID, v.ReportID}
		repeat := seen[id]
		seen[id] = v.ReportID != [16]byte{}
		return repeat
	}), err
}
