package store

import (
	"errors"
	"io"
	"net"

	"github.com/jackc/pgx/v5/pgconn"
)

const readOnly = "25006"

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
	return connecting || network || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, pgconn.ErrConnClosed)
}
