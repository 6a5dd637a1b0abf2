package store

import (
	"context"
	"encoding/binary"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/clienterrors/clienterrors/ingest"
)

// These are fixed parts of COPY's binary format.
const (
	copyHeader   = "PGCOPY\n\xff\r\n\x00" + "\x00\x00\x00\x00" + "\x00\x00\x00\x00"
	copyTrailer  = "\xff\xff"
	copyNull     = "\xff\xff\xff\xff"
	jsonbVersion = 1
)

// The setting and the rows travel as one implicit transaction in one round trip.
// A database or role that turns synchronous_commit off is overruled.
var copySQL = `SET LOCAL synchronous_commit = on; COPY assistant_client_error (` + insertedColumns + `) FROM STDIN (FORMAT binary)`

var insertedColumns = func() string {
	var names []string
	for _, column := range ingest.Columns {
		names = append(names, column.Column)
	}
	return strings.Join(names, ", ")
}()

var (
	postgresEpoch = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC).UnixMicro()
	copyBuffers   = sync.Pool{New: func() any { return new([]byte) }}
)

// copyRows commits rows, which may be none, with COPY after the statements in prelude.
func (s *Store) copyRows(ctx context.Context, conn *pgconn.PgConn, prelude string, rows []ingest.Values) error {
	buffer := copyBuffers.Get().(*[]byte)
	defer copyBuffers.Put(buffer)
	data, _ := (&pgproto3.Query{String: prelude + copySQL}).Encode((*buffer)[:0])
	queryEnd := len(data)
	data = append(data, "d...."+copyHeader...) // a CopyData message, with space for its length
	for i := range rows {
		data = s.appendRow(data, &rows[i])
	}
	data = append(data, copyTrailer...)
	binary.BigEndian.PutUint32(data[queryEnd+1:], uint32(len(data)-queryEnd-1))
	*buffer, _ = (&pgproto3.CopyDone{}).Encode(data)

	return exchange(ctx, conn, *buffer, queryEnd)
}

// appendRow appends v in COPY's binary format: the number of columns, and then
// each with its length.
func (s *Store) appendRow(b []byte, v *ingest.Values) []byte {
	b = binary.BigEndian.AppendUint16(b, uint16(len(ingest.Columns)))
	for _, column := range ingest.Columns {
		b = append(b, copyNull...)
		start := len(b)
		if b = s.appendValue(b, column, column.ColumnPointer(v)); len(b) > start {
			binary.BigEndian.PutUint32(b[start-len(copyNull):], uint32(len(b)-start))
		}
	}
	return b
}

// appendValue appends the value that pointer points to, or nothing if that is null.
func (s *Store) appendValue(b []byte, column *ingest.Field, pointer any) []byte {
	switch value := pointer.(type) {
	case *string:
		return append(b, *value...)
	case *int64:
		if *value != 0 && s.isInteger(column.Column) {
			return binary.BigEndian.AppendUint32(b, uint32(*value))
		} else if *value != 0 {
			return binary.BigEndian.AppendUint64(b, uint64(*value))
		}
	case *time.Time:
		if !value.IsZero() {
			return binary.BigEndian.AppendUint64(b, uint64(value.UnixMicro()-postgresEpoch))
		}
	case *uuid.UUID:
		if *value != uuid.Nil {
			return append(b, value[:]...)
		}
	case *ingest.Breadcrumbs:
		if len(*value) > 0 {
			return value.AppendJSON(b)
		}
	case *ingest.Fingerprint:
		return appendJSONB(b, value, len(*value))
	case *ingest.Tags:
		return appendJSONB(b, value, len(*value))
	case *ingest.DebugIDs:
		return appendJSONB(b, value, len(*value))
	}
	return b
}

func appendJSONB(b []byte, value any, items int) []byte {
	if items == 0 {
		return b
	}
	text, _ := json.Marshal(value) // scrubbed strings are valid UTF-8, so this cannot fail
	return append(append(b, jsonbVersion), text...)
}

// isInteger reports whether a column of whole numbers has four bytes, and not eight.
func (s *Store) isInteger(name string) bool {
	if c, found := s.columns[name]; found {
		return c.Type == "int4"
	}
	return isLinkColumn(name) // the migrations have made it since
}
