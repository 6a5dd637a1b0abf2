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
	WithTexts
	WithIDs
	WithTags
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
	var b Block
	selected, targets := `block, format, first_time, last_time, facts`, []any{&b.Number, &b.Format, &b.First, &b.Last, (*pgtype.DriverBytes)(&b.Facts)}
	for _, optional := range []struct {
		part   Parts
		column string
		target *[]byte
	}{
		{WithDetails, "details", &b.Details}, {WithSignatures, "signatures", &b.Signatures},
		{WithTexts, "texts", &b.Texts}, {WithIDs, "ids", &b.IDs}, {WithTags, "tags", &b.Tags},
	} {
		if parts&optional.part != 0 {
			selected, targets = selected+", "+optional.column, append(targets, (*pgtype.DriverBytes)(optional.target))
		}
	}
	var facts []Fact
	rows, _ := q.Query(ctx, `SELECT `+selected+` FROM `+from, args...)
	_, err := pgx.ForEachRow(rows, targets, func() (err error) {
		if facts, err = b.Unpack(facts[:0]); err == nil {
			visit(&b, facts)
		}
		return err
	})
	return err
}
