package store

import (
	"errors"
	"io"
	"net"

	"github.com/jackc/pgx/v5/pgconn"
)

// These are the SQLSTATE codes that the store acts on.
const (
	featureNotSupported   = "0A000"
	numberOutOfRange      = "22003"
	sequenceExhausted     = "2200H"
	notNullViolation      = "23502"
	foreignKeyViolation   = "23503"
	uniqueViolation       = "23505"
	readOnly              = "25006"
	invalidSchemaName     = "3F000"
	deadlockDetected      = "40P01"
	insufficientPrivilege = "42501"
	duplicateObject       = "42710"
	noIndexForOnConflict  = "42P10"
	lockNotAvailable      = "55P03"
)

// ErrDiskFull means that writes are refused, since the database's disk is nearly full.
var ErrDiskFull = errors.New("the database's disk is nearly full")

// SQLState returns the SQLSTATE of err, or "" if it did not come from the server.
func SQLState(err error) string {
	if pgErr, ok := errors.AsType[*pgconn.PgError](err); ok {
		return pgErr.Code
	}
	return ""
}

// Away reports whether err means that the database cannot serve for now, as
// opposed to a fault in a query.
func Away(err error) bool {
	if state := SQLState(err); state != "" {
		switch state[:2] {
		case "08", "53", "57", "58": // connection, resources, shutdown, system
			return true
		}
		if state == readOnly {
			return true
		}
	}
	_, connecting := errors.AsType[*pgconn.ConnectError](err)
	_, network := errors.AsType[*net.OpError](err)
	return connecting || network || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, pgconn.ErrConnClosed) || errors.Is(err, ErrDiskFull)
}
