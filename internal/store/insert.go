package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/clienterrors/clienterrors/ingest"
)

const (
	// insertAttempts bounds the repairs of one batch.
	insertAttempts = 5
	// firstLockWait is how long a batch waits for a row that the app holds locked.
	// Each later attempt waits ten times as long, in case the lock is of another kind.
	firstLockWait = 5 * time.Millisecond
)

var valueLists = sync.Pool{New: func() any { return new([]ingest.Values) }}

// Insert commits rows, less those whose reportId is stored already, and with
// only those ids of the app's tables that the reporter owns.
func (s *Store) Insert(ctx context.Context, rows []*ingest.Row) error {
	if err := s.CheckSpace(ctx); err != nil {
		return err
	}
	pooled := valueLists.Get().(*[]ingest.Values)
	values := (*pooled)[:0]
	for _, row := range inLockOrder(rows) {
		values = append(values, row.Values())
	}
	defer func() {
		clear(values)
		*pooled = values
		valueLists.Put(pooled)
	}()
	return s.writes.AcquireFunc(ctx, func(conn *pgxpool.Conn) error {
		err := s.insert(ctx, conn.Conn(), values)
		if conn.Conn().IsClosed() {
			s.writes.Reset() // the server is gone, and the idle connections with it
		}
		return explainRefusal(ctx, conn.Conn(), err)
	})
}

// inLockOrder returns the rows in the order of their reportIds. A row waits for another
// batch that holds its reportId, so two batches in different orders could deadlock.
func inLockOrder(rows []*ingest.Row) []*ingest.Row {
	return slices.SortedStableFunc(slices.Values(rows), (*ingest.Row).Compare)
}

// insert first tries one plain COPY, which nearly always works. If that fails on a repeated
// reportId, or on a locked or deleted row of the app's tables, it handles that case and
// tries again. An attempt whose outcome is unknown is never repeated, so no row is stored twice.
func (s *Store) insert(ctx context.Context, conn *pgx.Conn, values []ingest.Values) (err error) {
	lockWait, conflicted := firstLockWait, false
	for range insertAttempts {
		if err := s.links.dropUnownedLinks(ctx, conn, values); err != nil {
			return fmt.Errorf("checking ids of the app's tables: %w", err)
		}
		if err := s.links.dropLocked(ctx, conn, values); err != nil {
			return fmt.Errorf("looking for locked rows of the app's tables: %w", err)
		}
		prelude := ""
		if hasLinks(values) {
			prelude = fmt.Sprintf("SET LOCAL lock_timeout = %d;", lockWait.Milliseconds())
		}

		var rules *tableRules
		if rules, err = s.currentRules(ctx, conn); err != nil {
			return err
		}
		if rules.mayLogRows || conflicted {
			err = insertWithoutLoggingRows(ctx, conn, prelude, rules.repeatIndex, values)
		} else {
			err = s.copyRows(ctx, conn.PgConn(), prelude, values)
		}
		if err != nil {
			s.rules.Store(nil) // they may have changed
		}

		switch SQLState(err) {
		case uniqueViolation, foreignKeyViolation, deadlockDetected, noIndexForOnConflict:
			conflicted = true
		case lockNotAvailable:
			s.links.suspect(values)
			lockWait *= 10
		default:
			return err
		}
	}
	return err
}

// explainRefusal tells a fault of the table from one that some row's content caused.
// The server's message may quote that content, so it is left out.
func explainRefusal(ctx context.Context, conn *pgx.Conn, err error) error {
	pgErr, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		return err
	}
	switch pgErr.Code {
	case sequenceExhausted, numberOutOfRange, notNullViolation:
		if _, fault := checkTable(ctx, conn); fault != nil {
			return fault
		}
	case featureNotSupported:
		return fmt.Errorf("%w; if that is row-level security, run: ALTER TABLE assistant_client_error NO FORCE ROW LEVEL SECURITY", err)
	}
	switch pgErr.Code[:2] {
	case "22", "23", "54", "P0": // data, constraint, limit, raised by a trigger
		return fmt.Errorf("%w: SQLSTATE %s %s", ingest.ErrRowRejected, pgErr.Code, pgErr.ConstraintName)
	}
	return err
}

// Probe returns an error unless a report could be stored now. It writes nothing,
// but its COPY fails as a real one would: on a standby, under a table lock or
// row-level security, or without the privilege. It also fails once a later release has upgraded the database.
func (s *Store) Probe(ctx context.Context) error {
	if err := s.CheckSpace(ctx); err != nil {
		return err
	}
	return s.writes.AcquireFunc(ctx, func(conn *pgxpool.Conn) error {
		if err := s.copyRows(ctx, conn.Conn().PgConn(), "", nil); err != nil {
			return explainRefusal(ctx, conn.Conn(), err)
		}
		if _, err := checkTable(ctx, conn.Conn()); err != nil {
			return err
		}
		return checkSchemaVersion(ctx, conn)
	})
}
