package store

import (
	"context"
	"encoding/binary"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/clienterrors/clienterrors/ingest"
)

// The setting and the rows travel as one implicit transaction in one round
// trip. A database or role that turns synchronous_commit off is overruled.
const (
	copySQL = `SET LOCAL synchronous_commit = on;
		COPY assistant_client_error (user_id, scope, message, error_name, stack, component_stack, request_id, route,
			part_type, render_type, app_version, browser, os, conversation_id, message_id, turn_id,
			occurred_at, signature, report_id) FROM STDIN (FORMAT binary)`
	copyColumns = 19

	copyHeader  = "PGCOPY\n\xff\r\n\x00" + "\x00\x00\x00\x00" + "\x00\x00\x00\x00"
	copyTrailer = "\xff\xff"
	copyNull    = "\xff\xff\xff\xff"
)

var (
	postgresEpoch = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC).UnixMicro()
	copyBuffers   = sync.Pool{New: func() any { return new([]byte) }}
)

// copyRows commits rows with COPY, after the statements in prelude.
func (s *Store) copyRows(ctx context.Context, conn *pgconn.PgConn, prelude string, rows []ingest.Values) error {
	buffer := copyBuffers.Get().(*[]byte)
	defer copyBuffers.Put(buffer)
	data, _ := (&pgproto3.Query{String: prelude + copySQL}).Encode((*buffer)[:0])
	queryEnd := len(data)
	data = append(data, "d...."+copyHeader...) // a CopyData message, with room for its length
	for i := range rows {
		data = s.appendRow(data, &rows[i])
	}
	data = append(data, copyTrailer...)
	binary.BigEndian.PutUint32(data[queryEnd+1:], uint32(len(data)-queryEnd-1))
	*buffer, _ = (&pgproto3.CopyDone{}).Encode(data)

	return exchange(ctx, conn, *buffer, queryEnd)
}

// appendRow appends v in COPY's binary format, in the order of copySQL.
func (s *Store) appendRow(b []byte, v *ingest.Values) []byte {
	b = binary.BigEndian.AppendUint16(b, copyColumns)
	for _, text := range [...]string{
		v.UserID, v.Scope, v.Message, v.ErrorName, v.Stack, v.ComponentStack, v.RequestID, v.Route,
		v.PartType, v.RenderType, v.AppVersion, v.Browser, v.OS,
	} {
		b = appendField(b, text, text == "")
	}
	var number [8]byte
	for i, id := range [...]int32{v.ConversationID, v.MessageID, v.TurnID} {
		value := binary.BigEndian.AppendUint64(number[:0], uint64(id))
		if !s.wideIDs[i] {
			value = value[4:]
		}
		b = appendField(b, value, id == 0)
	}
	b = appendField(b, binary.BigEndian.AppendUint64(number[:0], uint64(v.OccurredAt.UnixMicro()-postgresEpoch)), v.OccurredAt.IsZero())
	b = appendField(b, binary.BigEndian.AppendUint64(number[:0], uint64(v.Signature)), v.Signature == 0)
	return appendField(b, v.ReportID[:], v.ReportID == [16]byte{})
}

func appendField[T string | []byte](b []byte, value T, null bool) []byte {
	if null {
		return append(b, copyNull...)
	}
	return append(binary.BigEndian.AppendUint32(b, uint32(len(value))), value...)
}
