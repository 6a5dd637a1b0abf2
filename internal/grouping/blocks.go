package grouping

import (
	"context"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/clienterrors/clienterrors/internal/grouping/tally"
)

// countedFacts returns what was last counted in blocks, in the order of ids.
func (t *GroupTx) countedFacts(ctx context.Context, blocks []int64) (facts []tally.Fact, err error) {
	var b tally.Block
	rows, _ := t.tx.Query(ctx, `
		SELECT block, group_ids, keys, details FROM clienterrors_group_block WHERE block = ANY ($1) ORDER BY block`, blocks)
	_, err = pgx.ForEachRow(rows, []any{&b.Number, &b.Groups, &b.Keys, &b.Details}, func() error {
		facts = b.AppendFacts(facts)
		return nil
	})
	return facts, err
}

// scanCounted visits the facts, without their texts, of the blocks that an SQL
// tail selects.
func (t *GroupTx) scanCounted(ctx context.Context, visit func(*tally.Fact), tail string, args ...any) error {
	var b tally.Block
	var facts []tally.Fact
	rows, _ := t.tx.Query(ctx, `SELECT block, group_ids, keys FROM clienterrors_group_block `+tail, args...)
	_, err := pgx.ForEachRow(rows, []any{&b.Number, &b.Groups, (*pgtype.DriverBytes)(&b.Keys)}, func() error {
		facts = b.AppendFacts(facts[:0])
		for i := range facts {
			visit(&facts[i])
		}
		return nil
	})
	return err
}

// saveBlocks replaces the blocks of sieves with their part of facts.
func (t *GroupTx) saveBlocks(ctx context.Context, sieves map[int64]*tally.Sieve, facts []tally.Fact) error {
	var batch pgx.Batch
	batch.Queue(`DELETE FROM clienterrors_group_block WHERE block = ANY ($1)`, slices.Collect(maps.Keys(sieves)))
	for len(facts) > 0 {
		number, size := facts[0].ID>>tally.BlockBits, 1
		for size < len(facts) && facts[size].ID>>tally.BlockBits == number {
			size++
		}
		b := tally.Pack(number, facts[:size])
		batch.Queue(`
			INSERT INTO clienterrors_group_block (block, first_time, last_time, group_ids, keys, details, sieve)
			VALUES ($1, $2, $3, $4, $5, $6, $7)`, b.Number, b.First, b.Last, b.Groups, b.Keys, b.Details, BitsOf(sieves[number]))
		facts = facts[size:]
	}
	return t.tx.SendBatch(ctx, &batch).Close()
}
