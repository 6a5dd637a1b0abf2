package store

import (
	"cmp"
	"context"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"
)

// exchange sends a query's messages in one write and reads to the end of the
// answer. pgconn's CopyFrom passes its data between three goroutines, and under
// load each pass waits behind every request that is ready to run. A server that
// has refused the statement skips the data.
func exchange(ctx context.Context, conn *pgconn.PgConn, messages []byte) (refusal error) {
	deadline, _ := ctx.Deadline()
	err := conn.Conn().SetWriteDeadline(deadline)
	if err == nil {
		_, err = conn.Conn().Write(messages)
		err = cmp.Or(err, conn.Conn().SetWriteDeadline(time.Time{}))
	}
	for err == nil {
		var message pgproto3.BackendMessage
		message, err = conn.ReceiveMessage(ctx)
		switch message := message.(type) {
		case *pgproto3.ErrorResponse:
			refusal = pgconn.ErrorResponseToPgError(message)
		case *pgproto3.ReadyForQuery:
			return refusal
		}
	}
	abandon(ctx, conn)
	return cmp.Or(refusal, err)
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
