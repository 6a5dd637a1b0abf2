package block

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/clienterrors/clienterrors/internal/store"
)

// Parts says which of a block's optional parts to read.
type Parts int

// The optional parts.
const (
	WithDetails Parts = 1 << iota
	WithSignatures
)

// Span is the range of a block's times, as it is indexed.
const Span = `int8range(first_time, last_time, '[]')`

// HoldsAnyGroup is a condition that a block meets if it holds one of the groups in
// the parameter. With many groups the test costs more than it saves, and is left out.
func HoldsAnyGroup(parameter string) string {
	return `(cardinality(` + parameter + `::int[]) > 8 OR group_ids && ` + parameter + `)`
}

// Read visits the blocks that the end of a query selects. The arguments of
// visit are valid only until it returns, but their texts and origins may be kept.
func Read(ctx context.Context, q store.Querier, parts Parts, visit func(*Block, []Fact), tail string, args ...any) error {
	return ReadFrom(ctx, q, parts, visit, `clienterrors_group_block `+tail, args...)
}

// ReadFrom is Read for a whole FROM clause.
func ReadFrom(ctx context.Context, q store.Querier, parts Parts, visit func(*Block, []Fact), from string, args ...any) error {
	// A block that version 0.1.0 wrote has its facts in group_ids and signatures.
	details, signatures := `NULL::bytea`, `CASE WHEN format = 0 THEN signatures END`
	if parts&WithDetails != 0 {
		details = `details`
	}
	if parts&WithSignatures != 0 {
		signatures = `signatures`
	}
	var b Block
	var facts []Fact
	rows, _ := q.Query(ctx, `
		SELECT block, format, first_time, last_time, CASE WHEN format = 0 THEN group_ids END, facts, `+details+`, `+signatures+` FROM `+from, args...)
	_, err := pgx.ForEachRow(rows, []any{
		&b.Number, &b.Format, &b.First, &b.Last, &b.Groups,
		(*pgtype.DriverBytes)(&b.Facts), (*pgtype.DriverBytes)(&b.Details), (*pgtype.DriverBytes)(&b.Signatures),
	}, func() (err error) {
		if facts, err = b.Unpack(facts[:0]); err == nil {
			visit(&b, facts)
		}
		return err
	})
	return err
}
