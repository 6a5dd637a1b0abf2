package store

import (
	"cmp"
	"context"
	"net"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"
)

const viaPooler = "via pooler"

// notePooler marks a connection whose other end is not the process that answers it.
func notePooler(ctx context.Context, conn *pgx.Conn) error {
	var pid int64
	err := conn.QueryRow(ctx, `SELECT pg_backend_pid()`, pgx.QueryExecModeSimpleProtocol).Scan(&pid)
	conn.PgConn().CustomData()[viaPooler] = pid != int64(conn.PgConn().PID())
	return err
}

// exchange sends a COPY's messages, of which the query ends at queryEnd, and reads
// to the end of the answer.
//
// It is here to prevent a fault, and is no faster than pgconn's CopyFrom. That sends
// its data at once, after which PgBouncer's builds since 1.25.2 can hang. So a pooler
// gets the data only when it asks. PostgreSQL itself gets all in one write.
func exchange(ctx context.Context, conn *pgconn.PgConn, messages []byte, queryEnd int) (refusal error) {
	var held []byte
	if conn.CustomData()[viaPooler] == true {
		messages, held = messages[:queryEnd], messages[queryEnd:]
	}
	err := send(ctx, conn.Conn(), messages)
	for err == nil {
		var message pgproto3.BackendMessage
		message, err = conn.ReceiveMessage(ctx)
		switch message := message.(type) {
		case *pgproto3.CopyInResponse:
			if held != nil {
				err = send(ctx, conn.Conn(), held)
			}
		case *pgproto3.ErrorResponse:
			refusal = pgconn.ErrorResponseToPgError(message)
		case *pgproto3.ReadyForQuery:
			return refusal
		}
	}
	abandon(ctx, conn)
	return cmp.Or(refusal, err)
}

func send(ctx context.Context, conn net.Conn, data []byte) error {
	deadline, _ := ctx.Deadline()
	if err := conn.SetWriteDeadline(deadline); err != nil {
		return err
	}
	_, err := conn.Write(data)
	return cmp.Or(err, conn.SetWriteDeadline(time.Time{}))
}

// abandon ends a connection in the middle of a query. Unless that is cancelled,
// a server process that waits for a lock would stay behind.
func abandon(ctx context.Context, conn *pgconn.PgConn) {
	if conn.IsClosed() {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), closeTimeout)
	defer cancel()
	_ = conn.CancelRequest(ctx)
	_ = conn.Close(ctx)
}
