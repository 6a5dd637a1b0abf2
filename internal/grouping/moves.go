package grouping

import (
	"context"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/internal/grouping/tally"
)

// rescueBlocks bounds the search of the overflow group: about a million reports.
const rescueBlocks = 4096

// OpenGroups makes n empty groups, and announces them if they are news.
func (t *GroupTx) OpenGroups(ctx context.Context, n int, news bool) ([]int32, error) {
	return t.open(ctx, news, `INSERT INTO clienterrors_group (overflow) SELECT false FROM generate_series(1, $1) RETURNING id`, n)
}

// OverflowGroup returns the group of floods, which it opens if need be.
func (t *GroupTx) OverflowGroup(ctx context.Context) (id int32, err error) {
	_, err = t.open(ctx, true, `
		INSERT INTO clienterrors_group (overflow) SELECT true WHERE NOT EXISTS (SELECT FROM clienterrors_group WHERE overflow) RETURNING id`)
	if err == nil {
		err = t.tx.QueryRow(ctx, `SELECT id FROM clienterrors_group WHERE overflow`).Scan(&id)
	}
	return id, err
}

func (t *GroupTx) open(ctx context.Context, news bool, insert string, args ...any) ([]int32, error) {
	rows, _ := t.tx.Query(ctx, insert, args...)
	ids, err := pgx.CollectRows(rows, pgx.RowTo[int32])
	if err != nil || !news {
		return ids, err
	}
	wide := make([]int64, len(ids))
	for i, id := range ids {
		wide[i] = int64(id)
	}
	return ids, queueGroupEvents(ctx, t.tx, GroupNew, wide...)
}

// VacatedGroups returns the groups that have no signature but some of these.
// Those on which a person has acted come first, and then the oldest.
func (t *GroupTx) VacatedGroups(ctx context.Context, signatures []int64) ([]int32, error) {
	rows, _ := t.tx.Query(ctx, `
		SELECT id FROM clienterrors_group g
		WHERE id IN (SELECT group_id FROM clienterrors_group_signature WHERE signature = ANY ($1))
		  AND NOT EXISTS (
			SELECT FROM clienterrors_group_signature WHERE group_id = g.id AND signature NOT IN (SELECT unnest($1::bigint[])))
		ORDER BY status_date IS NULL, id`, signatures)
	return pgx.CollectRows(rows, pgx.RowTo[int32])
}

// Inherit records that signatures, already saved, went from each group in from
// to the one at the same place in to. In a merge, which leaves the source no
// signature, and in a split, whose target is new, the target takes the status that
// was set last, and the past versions. In a merge it takes the ids too.
func (t *GroupTx) Inherit(ctx context.Context, from, to []int32) error {
	const moves = `(SELECT DISTINCT * FROM unnest($1::int[], $2::int[])) AS move (source, target) JOIN clienterrors_group old ON old.id = source`
	const merged = `NOT EXISTS (SELECT FROM clienterrors_group_signature WHERE group_id = source)`
	const mergedOrSplit = `(` + merged + ` OR (SELECT reports = 0 FROM clienterrors_group WHERE id = target))`
	var batch pgx.Batch
	batch.Queue(`
		UPDATE clienterrors_group g SET (status, status_date, regressed) = (n.status, n.status_date, n.regressed) FROM (
			SELECT DISTINCT ON (target) target, status, status_date, regressed FROM `+moves+`
			WHERE status_date IS NOT NULL AND `+mergedOrSplit+` ORDER BY target, status_date DESC
		) n WHERE g.id = n.target AND n.status_date > coalesce(g.status_date, '-infinity')`, from, to)
	batch.Queue(`
		UPDATE clienterrors_group g SET former_ids = g.former_ids || n.ids FROM (
			SELECT target, array_agg(former) AS ids FROM `+moves+`, unnest(old.former_ids || old.id) former
			WHERE `+merged+` GROUP BY target
		) n WHERE g.id = n.target`, from, to)
	batch.Queue(`
		UPDATE clienterrors_group g SET past_versions = ARRAY(SELECT DISTINCT unnest(g.past_versions || n.versions)) FROM (
			SELECT target, array_agg(past) AS versions FROM `+moves+`, unnest(old.past_versions) past
			WHERE `+mergedOrSplit+` GROUP BY target
		) n WHERE g.id = n.target`, from, to)
	return t.tx.SendBatch(ctx, &batch).Close()
}

// MoveReports has the counted reports of these signatures follow them to their groups.
func (t *GroupTx) MoveReports(ctx context.Context, signatures []*Signature) error {
	return t.markAstray(ctx, signatures, "")
}

// RescueReports is MoveReports for the recent reports of the overflow group.
func (t *GroupTx) RescueReports(ctx context.Context, signatures []*Signature) error {
	return t.markAstray(ctx, signatures, `
		WHERE EXISTS (SELECT FROM clienterrors_group WHERE overflow AND reports > 0)
		  AND (SELECT id FROM clienterrors_group WHERE overflow) = ANY (group_ids)
		  AND block > (SELECT max(block) FROM clienterrors_group_block) - $1`, rescueBlocks)
}

func (t *GroupTx) markAstray(ctx context.Context, signatures []*Signature, tail string, args ...any) error {
	if len(signatures) == 0 {
		return nil
	}
	groups := make(map[int64]int32, len(signatures))
	for _, s := range signatures {
		groups[s.Signature] = s.Group
	}
	blocks := map[int64]bool{}
	err := t.scanCounted(ctx, func(f *tally.Fact) {
		if group, ok := groups[f.Signature]; ok && group != f.Group {
			blocks[f.ID>>tally.BlockBits] = true
		}
	}, tail, args...)
	if err != nil {
		return err
	}
	return t.markChanged(ctx, slices.Collect(maps.Keys(blocks)))
}

// Recount has the block of a report counted again.
func (t *GroupTx) Recount(ctx context.Context, reportID int64) error {
	return t.markChanged(ctx, []int64{reportID >> tally.BlockBits})
}
