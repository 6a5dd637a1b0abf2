package grouping

import (
	"context"
	"encoding/binary"
	"strings"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/internal/grouping/tally"
	"github.com/clienterrors/clienterrors/internal/stack"
)

// Rows that the app inserts may hold anything that their columns allow, so what
// is read from them is bounded and repaired.
const (
	maxLabelBytes = 1200
	maxTraceBytes = 16000
	// The year 9999, in microseconds since the Unix epoch.
	maxTime = 253370764800e6
)

// currentFacts reads the reports in blocks, which are sorted, in the order of ids.
func (t *GroupTx) currentFacts(ctx context.Context, blocks []int64, counted []tally.Fact) ([]tally.Fact, map[int64]*tally.Sieve, error) {
	facts, sieves := make([]tally.Fact, 0, len(blocks)*tally.BlockSize), map[int64]*tally.Sieve{}
	for _, block := range blocks {
		sieves[block] = new(tally.Sieve)
	}
	query := `SELECT id::bigint, signature, create_date::timestamptz, ` +
		t.texts("user_id", "app_version", "browser", "os", "route", "scope", "error_name", "message") + `
		FROM assistant_client_error WHERE id BETWEEN $1::bigint AND $2::bigint ORDER BY id`
	// Every report passes through here, so its fields are taken as they come.
	read := func(rows pgx.Rows) error {
		for rows.Next() {
			raw := rows.RawValues()
			f := tally.Fact{ID: int64Of(raw[0]), Signature: int64Of(raw[1]), User: validText(raw[3], maxLabelBytes)}
			f.Time = min(max(int64Of(raw[2]), -postgresEpoch), maxTime-postgresEpoch) + postgresEpoch
			for facet := range f.Values {
				f.Values[facet] = validText(raw[4+facet], maxLabelBytes)
			}
			facts = append(facts, f)
			Sift(sieves[f.ID>>tally.BlockBits], raw[10], raw[4], raw[7], raw[8], raw[9])
		}
		return rows.Err()
	}
	var batch pgx.Batch
	for i := 0; i < len(blocks); i++ {
		first := blocks[i]
		for i+1 < len(blocks) && blocks[i+1] == blocks[i]+1 {
			i++
		}
		batch.Queue(query, first<<tally.BlockBits, blocks[i]<<tally.BlockBits+tally.BlockSize-1).Query(read)
	}
	if err := t.tx.SendBatch(ctx, &batch).Close(); err != nil {
		return nil, nil, err
	}
	return facts, sieves, t.sign(ctx, counted, facts)
}

// sign works out the signatures of the reports that the app inserted itself.
func (t *GroupTx) sign(ctx context.Context, counted, current []tally.Fact) error {
	var ids []int64
	unsigned := map[int64]*tally.Fact{}
	for before, f := range tally.Pairs(counted, current) {
		switch {
		case f == nil || f.Signature != 0:
		case before != nil && before.Time == f.Time && before.Values == f.Values:
			f.Signature = before.Signature
		default:
			ids, unsigned[f.ID] = append(ids, f.ID), f
		}
	}
	return t.EachTrace(ctx, ids, func(id int64, trace stack.Trace) { unsigned[id].Signature = stack.Signature(trace) })
}

// EachTrace visits those of the reports that still exist.
func (t *GroupTx) EachTrace(ctx context.Context, ids []int64, visit func(id int64, trace stack.Trace)) error {
	if len(ids) == 0 {
		return nil
	}
	rows, _ := t.tx.Query(ctx, `
		SELECT id::bigint, `+t.texts("scope", "error_name", "app_version", "message", "stack", "component_stack", "route", "browser")+`
		FROM assistant_client_error WHERE id = ANY ((SELECT $1::bigint[])::bigint[])`, ids)
	defer rows.Close()
	for rows.Next() {
		raw := rows.RawValues()
		visit(int64Of(raw[0]), stack.Trace{
			Scope: validText(raw[1], maxLabelBytes), ErrorName: validText(raw[2], maxLabelBytes),
			AppVersion: validText(raw[3], maxLabelBytes), Message: validText(raw[4], maxTraceBytes),
			Stack: validText(raw[5], maxTraceBytes), ComponentStack: validText(raw[6], maxTraceBytes),
			Route: validText(raw[7], maxLabelBytes), Browser: validText(raw[8], maxLabelBytes),
		})
	}
	return rows.Err()
}

// texts selects text columns. An SQL_ASCII database may hold bytes that are not
// UTF-8, and would fail the whole query rather than send them as text.
func (t *GroupTx) texts(columns ...string) string {
	if t.tx.Conn().PgConn().ParameterStatus("server_encoding") == "SQL_ASCII" {
		return "convert_to(" + strings.Join(columns, "::text, 'SQL_ASCII'), convert_to(") + "::text, 'SQL_ASCII')"
	}
	return strings.Join(columns, "::text, ") + "::text"
}

func validText(raw []byte, maxBytes int) string {
	if raw = raw[:min(len(raw), maxBytes)]; utf8.Valid(raw) {
		return string(raw)
	}
	return strings.ToValidUTF8(string(raw), "\uFFFD")
}

// int64Of reads a bigint or a timestamp in binary form; a null is 0.
func int64Of(raw []byte) int64 {
	if raw == nil {
		return 0
	}
	return int64(binary.BigEndian.Uint64(raw))
}

// postgresEpoch is the time from which a binary timestamp counts, in Unix microseconds.
const postgresEpoch = 946684800e6
