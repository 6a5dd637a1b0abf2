package grouping

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/grouping/block"
	"github.com/clienterrors/clienterrors/internal/store"
)

const (
	// batchBlocks bounds the blocks that are in memory at once. With their texts, each may take 200 kB.
	batchBlocks = 16
	// TransactionBlocks is the first of the limits at which a transaction starts no further batch.
	// transactionWaiting limits the reports that have no group yet: each is counted a
	// second time when it gets one, so grouping them comes first.
	TransactionBlocks  = 1024
	transactionTime    = time.Second
	transactionUsers   = 50_000
	transactionWaiting = 10_000
)

// A batch is some blocks, as they were last counted and as they are now.
type batch struct {
	*transaction
	// blocks are those whose reports may have changed, in ascending order. In those of
	// regroupedBlocks only the groups have, so their reports need not be read again.
	blocks, regroupedBlocks []int64
	// The facts are in the order of their ids.
	counted, current []block.Fact
	// userIDs has the user of each report that was read.
	userIDs []string
	// contents holds what the current facts point to.
	contents     []block.Content
	bloomFilters map[int64]*block.BloomFilter
	// rewritten are the blocks in which some report was updated or deleted.
	rewritten []int64
	// format0 are the blocks that version 0.1.0 wrote.
	format0 []int64
}

// count updates the figures from as many of the blocks as its limits allow, in order,
// and returns the remaining ones. A transaction calls it once, as its last step.
func (t *transaction) count(ctx context.Context, blocks []int64) (left []int64, err error) {
	b := &batch{transaction: t}
	for left = blocks; len(left) > 0; {
		size := min(len(left), batchBlocks)
		b.blocks, left = slices.Sorted(slices.Values(left[:size])), left[size:]
		err := runSteps(ctx, []step{
			{"deleting surplus reports", b.deleteSurplus},
			{"clearing the marks of changed blocks", b.clearChangeMarks},
			{"reading what was counted", b.readCounted},
			{"reading the reports", b.readCurrent},
			{"reading the blocks of version 0.1.0", b.readFormat0},
			{"scrubbing the rows that the app wrote", b.scrubAppWrittenRows},
			{"numbering users", b.numberUsers},
			{"tracking apps and environments", b.trackLabels},
			{"reading the blocks that are only regrouped", b.addRegrouped},
			{"finding the groups of signatures", b.assignGroups},
			{"saving blocks", b.saveBlocks},
			{"checking sample reports", b.checkSamples},
			{"counting the blocks of version 0.1.0", b.countFormat0},
		})
		if err != nil {
			return nil, err
		}
		b.countThinned()
		b.compare()
		if len(blocks)-len(left) >= TransactionBlocks || t.isFull() {
			break
		}
	}
	return left, runSteps(ctx, []step{
		{"saving the counts of thinned reports", t.saveThinned},
		{"saving hourly counts", t.saveHours},
		{"saving apps and environments", t.saveLabels},
		{"saving users", t.saveUsers},
		{"saving signatures", t.saveSignatureCounts},
		{"saving the users of releases", t.saveReleaseUsers},
		{"saving groups", t.saveTotals},
		{"replacing deleted samples", t.replaceSamples},
		{"deleting what has no reports", t.deleteUnused},
		{"naming groups", t.nameGroups},
		{"looking for regressions and news", t.reviewStatuses},
	})
}

// isFull reports whether the transaction has reached its limit on time or one on memory.
func (t *transaction) isFull() bool {
	return time.Since(t.began) > transactionTime || len(t.userNumbers) > transactionUsers || t.waiting > transactionWaiting || t.thinning.isFull()
}

// clearChangeMarks deletes the marks before the reports are read. A change that commits
// in between is then counted now and looked at again, never missed.
func (b *batch) clearChangeMarks(ctx context.Context) error {
	isRewritten, err := store.Pairs[int64, bool](ctx, b, `
		WITH taken AS (DELETE FROM clienterrors_group_change WHERE block = ANY ($1) RETURNING block, cause)
		SELECT block, bool_or(cause = 'rewrite') FROM taken WHERE cause <> 'regroup' GROUP BY block`, b.blocks)
	all := b.blocks
	b.blocks, b.rewritten, b.regroupedBlocks = nil, nil, nil
	for _, number := range all {
		rewritten, changed := isRewritten[number]
		if !changed {
			b.regroupedBlocks = append(b.regroupedBlocks, number)
			continue
		}
		if b.blocks = append(b.blocks, number); rewritten {
			b.rewritten = append(b.rewritten, number)
		}
	}
	return err
}

// recount counts blocks again after the groups of their reports have changed.
// It starts on them at once, and returns those that it left to the worker.
func (t *transaction) recount(ctx context.Context, blocks []int64) (left []int64, err error) {
	slices.Sort(blocks)
	blocks = slices.Compact(blocks)
	slices.Reverse(blocks)
	if left, err = t.count(ctx, blocks); err != nil || len(left) == 0 {
		return nil, err
	}
	if err := t.exec(ctx, `INSERT INTO clienterrors_group_change SELECT unnest($1::bigint[]), 'regroup'`, left); err != nil {
		return nil, err
	}
	return left, t.pauseCounting(ctx, 0)
}

// countAll counts blocks in as many transactions as it takes. Unless the deadline
// is zero, it starts none after that.
func (e *Engine) countAll(ctx context.Context, blocks []int64, deadline time.Time) error {
	for len(blocks) > 0 && (deadline.IsZero() || time.Now().Before(deadline)) {
		err := e.write(ctx, func(t *transaction) error {
			// The worker may have counted some of them meanwhile.
			marked, err := store.Column[int64](ctx, t, `
				SELECT DISTINCT block FROM clienterrors_group_change JOIN unnest($1::bigint[]) block USING (block) ORDER BY block`, blocks)
			if err == nil {
				blocks, err = t.count(ctx, marked)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *batch) readCounted(ctx context.Context) error {
	b.counted = b.counted[:0]
	return block.Read(ctx, b, block.WithDetails|block.WithSignatures, func(_ *block.Block, facts []block.Fact) {
		b.counted = append(b.counted, facts...)
	}, `WHERE block = ANY ($1) ORDER BY block`, b.blocks)
}

// addRegrouped adds the facts of regroupedBlocks, without their details, as both counted and current.
func (b *batch) addRegrouped(ctx context.Context) error {
	if len(b.regroupedBlocks) == 0 {
		return nil
	}
	err := block.Read(ctx, b, block.WithSignatures, func(_ *block.Block, facts []block.Fact) {
		b.counted, b.current = append(b.counted, facts...), append(b.current, facts...)
	}, `WHERE block = ANY ($1) ORDER BY block`, b.regroupedBlocks)
	if len(b.blocks) > 0 {
		slices.SortFunc(b.counted, byID)
		slices.SortFunc(b.current, byID)
	}
	return err
}

// assignGroups gives each current fact the group of its signature. A fact whose
// signature has yet to be identified is left with none.
func (b *batch) assignGroups(ctx context.Context) error {
	unread := collect.Set[int64]{}
	for i := range b.current {
		if _, read := b.signatureGroups[b.current[i].Signature]; !read {
			unread[b.current[i].Signature] = true
		}
	}
	found, err := store.Pairs[int64, int32](ctx, b, `
		SELECT signature, coalesce((SELECT coalesce(merged_into, id) FROM clienterrors_group WHERE id = group_id), 0)
		FROM clienterrors_group_signature JOIN unnest((SELECT $1::bigint[])) signature USING (signature)`, collect.Keys(unread))
	if err != nil {
		return err
	}
	maps.Copy(b.signatureGroups, found)

	var unknown []*block.Fact
	for before, f := range block.Pairs(b.counted, b.current) {
		if f == nil {
			continue
		}
		group, known := b.signatureGroups[f.Signature]
		switch {
		case known:
			f.Group = group
		case before != nil && before.Signature == f.Signature && b.isOverflow(before.Group):
			f.Group = b.overflow
		default:
			unknown = append(unknown, f)
		}
	}
	return b.admit(ctx, unknown)
}

// admit stores the signatures of those facts that the flood limiter lets through,
// and puts the other facts in the overflow group.
func (t *transaction) admit(ctx context.Context, unknown []*block.Fact) error {
	if len(unknown) == 0 {
		return nil
	}
	admitted := t.engine.limiter.admit(unknown, time.Now())
	for _, c := range admitted {
		t.signatureGroups[c.Signature] = 0
	}
	for _, f := range unknown {
		if _, known := t.signatureGroups[f.Signature]; known {
			continue
		}
		if err := t.openOverflow(ctx); err != nil {
			return err
		}
		f.Group = t.overflow
	}
	return t.exec(ctx, `
		INSERT INTO clienterrors_group_signature (signature, sample_id, app, app_version, budget, first_seen, due)
		SELECT *, now(), 'new' FROM unnest($1::bigint[], $2::bigint[], $3::text[], $4::text[], $5::smallint[])`,
		collect.Pluck(admitted, func(c candidate) int64 { return c.Signature }),
		collect.Pluck(admitted, func(c candidate) int64 { return c.ID }),
		collect.Pluck(admitted, func(c candidate) string { return c.Origin.App }),
		collect.Pluck(admitted, func(c candidate) string { return c.Origin.Version }),
		collect.Pluck(admitted, func(c candidate) int16 { return int16(c.bucket) }))
}

func (t *transaction) isOverflow(group int32) bool { return group != 0 && group == t.overflow }

func (t *transaction) openOverflow(ctx context.Context) error {
	if t.overflow != 0 {
		return nil
	}
	return t.QueryRow(ctx, `INSERT INTO clienterrors_group (overflow, unannounced) VALUES (true, $1) RETURNING id`, eventNew).Scan(&t.overflow)
}

func (b *batch) saveBlocks(ctx context.Context) error {
	var statements pgx.Batch
	statements.Queue(`DELETE FROM clienterrors_group_block WHERE block = ANY ($1)`, b.blocks)
	for facts := b.current; len(facts) > 0; {
		size := 1
		for size < len(facts) && block.Of(facts[size].ID) == block.Of(facts[0].ID) {
			size++
		}
		p := block.Pack(facts[:size], b.bloomFilters[block.Of(facts[0].ID)])
		facts = facts[size:]
		if slices.Contains(b.regroupedBlocks, p.Number) {
			statements.Queue(`UPDATE clienterrors_group_block SET group_ids = $2, facts = $3 WHERE block = $1 AND group_ids <> $2`, p.Number, p.Groups, p.Facts)
			continue
		}
		statements.Queue(`
			INSERT INTO clienterrors_group_block (block, format, first_time, last_time, group_ids, facts, details, signatures, texts, ids, tags, bloom_filter)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)`,
			p.Number, p.Format, p.First, p.Last, p.Groups, p.Facts, p.Details, p.Signatures, p.Texts, p.IDs, p.Tags, p.BloomFilter)
	}
	return b.SendBatch(ctx, &statements).Close()
}

func byID(a, b block.Fact) int { return cmp.Compare(a.ID, b.ID) }

// findFact returns the place of a report's fact among facts, which are in the order of their ids.
func findFact(facts []block.Fact, reportID int64) (place int, found bool) {
	return slices.BinarySearchFunc(facts, reportID, func(f block.Fact, id int64) int { return cmp.Compare(f.ID, id) })
}
