package grouping

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/grouping/block"
	"github.com/clienterrors/clienterrors/internal/grouping/match"
	"github.com/clienterrors/clienterrors/internal/problem"
	"github.com/clienterrors/clienterrors/internal/store"
)

const (
	// overflowSearchBlocks bounds the search for a bug's earlier reports in the overflow group: about a million reports.
	overflowSearchBlocks = 4096
)

// identify saves the descriptions of signatures, gives each its group, and counts
// the reports whose group has changed.
func (t *transaction) identify(ctx context.Context, described []*dueSignature) error {
	byDue, err := t.stillDue(ctx, described)
	if err != nil {
		return fmt.Errorf("checking that they are still due: %w", err)
	}
	if err := t.saveDescriptions(ctx, byDue[dueText]); err != nil {
		return fmt.Errorf("saving descriptions: %w", err)
	}
	moved, err := t.regroup(ctx, byDue[dueMaps])
	if err != nil {
		return fmt.Errorf("regrouping after an upload: %w", err)
	}
	if err := t.place(ctx, byDue[dueNew]); err != nil {
		return fmt.Errorf("placing new signatures: %w", err)
	}
	blocks, err := t.blocksToMove(ctx, moved, byDue[dueNew])
	if err != nil {
		return fmt.Errorf("finding the reports that change their group: %w", err)
	}
	_, err = t.recount(ctx, blocks)
	return err
}

// stillDue sorts signatures by why they are due. It leaves out those that another
// replica has dealt with, and those whose sample has changed since it was read.
func (t *transaction) stillDue(ctx context.Context, described []*dueSignature) (map[string][]*dueSignature, error) {
	unchanged, err := store.Pairs[int64, bool](ctx, t, `
		SELECT signature, true FROM clienterrors_group_signature
		JOIN unnest($1::bigint[], $2::bigint[], $3::int[], $4::text[]) AS n (signature, sample_id, sample_revision, due)
		USING (signature, sample_id, sample_revision, due)`,
		collect.Pluck(described, func(s *dueSignature) int64 { return s.Signature }),
		collect.Pluck(described, func(s *dueSignature) int64 { return s.SampleID }),
		collect.Pluck(described, func(s *dueSignature) int32 { return s.SampleRevision }),
		collect.Pluck(described, func(s *dueSignature) string { return s.Due }))
	slices.SortFunc(described, func(a, b *dueSignature) int { return cmp.Compare(a.SampleID, b.SampleID) })
	byDue := map[string][]*dueSignature{}
	for _, s := range described {
		if unchanged[s.Signature] {
			byDue[s.Due] = append(byDue[s.Due], s)
		}
	}
	return byDue, err
}

// place gives each new signature the group of its bug, or opens one. A group of
// noise starts as ignored, and is not announced.
func (t *transaction) place(ctx context.Context, signatures []*dueSignature) error {
	if len(signatures) == 0 {
		return nil
	}
	if err := t.findIdentities(ctx, signatures); err != nil {
		return err
	}
	groups, err := store.Pairs[int64, int32](ctx, t, `
		SELECT wanted, group_id FROM (SELECT DISTINCT unnest($1::bigint[])) w (wanted), LATERAL (
			SELECT group_id FROM clienterrors_group_signature WHERE identity = wanted LIMIT 1
		) s`, collect.Pluck(signatures, func(s *dueSignature) int64 { return s.identity }))
	if err != nil {
		return err
	}

	var opening []int64
	openers := map[int64]*dueSignature{}
	for _, s := range signatures {
		if groups[s.identity] == 0 && openers[s.identity] == nil && t.mayOpenGroup(s) {
			openers[s.identity], opening = s, append(opening, s.identity)
		}
	}
	opened, err := store.Column[int32](ctx, t, `
		INSERT INTO clienterrors_group (noise, status, unannounced)
		SELECT nullif(noise, ''), CASE noise WHEN '' THEN 'open' ELSE 'ignored' END, CASE noise WHEN '' THEN $1 END
		FROM unnest($2::text[]) noise RETURNING id`,
		eventNew, collect.Pluck(opening, func(identity int64) string { return openers[identity].Noise }))
	if err != nil {
		return err
	}
	for i, identity := range opening {
		groups[identity] = opened[i]
	}

	var placed []*dueSignature
	var refused []int64
	for _, s := range signatures {
		if s.group = groups[s.identity]; s.group == 0 {
			refused = append(refused, s.Signature)
			continue
		}
		if placed = append(placed, s); openers[s.identity] != s {
			t.engine.limiter.buckets.joined(s.Bucket)
		}
	}
	if len(refused) > 0 {
		// Such a signature is deleted once its reports have moved.
		if err := t.openOverflow(ctx); err != nil {
			return err
		}
		if err := t.exec(ctx, `UPDATE clienterrors_group_signature SET group_id = $2, due = NULL WHERE signature = ANY ($1)`, refused, t.overflow); err != nil {
			return err
		}
	}
	return t.saveDescriptions(ctx, placed)
}

// mayOpenGroup reports whether a signature has a token for a group of its own. One that was
// admitted only to join a group takes such a token now, if it has been seen again meanwhile.
func (t *transaction) mayOpenGroup(s *dueSignature) bool {
	return s.Bucket != bucketJoinOnly || s.Reports > 1 && t.engine.limiter.buckets.take(bucketSeenAgain)
}

// findIdentities gives each signature the identity of its bug, by comparing it with the
// stored signatures that share a lookup key. Stored signatures that are due for
// the same reason as the first are left out, because their descriptions
// are missing or out of date.
func (t *transaction) findIdentities(ctx context.Context, signatures []*dueSignature) error {
	var wanted []int64
	for _, s := range signatures {
		wanted = append(wanted, s.Keys...)
	}
	slices.Sort(wanted)
	known, err := store.Structs[match.Known](ctx, t, `
		SELECT identity, evidence FROM clienterrors_group_signature WHERE signature = ANY (ARRAY(
			SELECT DISTINCT s.signature FROM unnest($1::bigint[]) key, LATERAL (
				SELECT signature FROM clienterrors_group_signature
				WHERE keys @> ARRAY[key] AND due IS DISTINCT FROM $3 AND signature NOT IN (SELECT unnest($4::bigint[])) ORDER BY seq DESC LIMIT $2
			) s
		)) ORDER BY seq`, slices.Compact(wanted), match.MaxPeers, signatures[0].Due,
		collect.Pluck(signatures, func(s *dueSignature) int64 { return s.Signature }))
	if err != nil {
		return err
	}
	identities, err := identitiesOf(known, collect.Pluck(signatures, func(s *dueSignature) match.Description { return s.Description }))
	if err != nil {
		t.engine.log.Error("new errors could not be compared, and get a group each", "cause", err)
		identities = collect.Pluck(signatures, func(s *dueSignature) int64 { return s.Signature })
	}
	for i, s := range signatures {
		// Reports that could not be read have nothing in common.
		if s.identity = identities[i]; len(s.Evidence) == 0 {
			s.identity = s.Signature
		}
	}
	return nil
}

// identitiesOf keeps one report that trips up the comparison from stopping all grouping.
func identitiesOf(known []match.Known, fresh []match.Description) (_ []int64, err error) {
	defer problem.Recover(&err)
	return match.Identify(known, fresh), nil
}

// saveDescriptions stores the descriptions of signatures. Where identity or group is 0,
// the stored value stays. If source maps were uploaded while a signature was being
// described, it is marked to be described again.
func (t *transaction) saveDescriptions(ctx context.Context, signatures []*dueSignature) error {
	if len(signatures) == 0 {
		return nil
	}
	var marked int64
	if err := t.QueryRow(ctx, `SELECT `+markedMapRevision).Scan(&marked); err != nil {
		return err
	}
	var updates pgx.Batch
	for _, s := range signatures {
		updates.Queue(`
			UPDATE clienterrors_group_signature SET
				identity = coalesce(nullif($2::bigint, 0), identity), group_id = coalesce(nullif($3::int, 0), group_id),
				keys = coalesce($4::bigint[], '{}'), evidence = coalesce($5::bytea, ''), build = coalesce($6::bigint[], '{}'),
				title = $7, culprit = $8, caller = $9, detail = $10, rules = $11, sample_digest = $12, app = $13, app_version = $14,
				map_keys = coalesce($15::bigint[], '{}'), map_revision = $16, due = CASE WHEN $17 THEN 'maps' END, grouped_by = $18
			WHERE signature = $1 RETURNING group_id`,
			s.Signature, s.identity, s.group, s.Keys, s.Evidence, s.Build, s.Title, s.Culprit, s.Caller, s.detail, match.Version,
			s.digest, s.release.App, s.release.Version, s.mapKeys, s.mapRevision, s.mapRevision < marked, s.GroupedBy,
		).QueryRow(t.noteRenamed)
	}
	updates.Queue(`WITH changed AS (SELECT * FROM clienterrors_group_signature WHERE signature = ANY ($1))`+recordReleases,
		collect.Pluck(signatures, func(s *dueSignature) int64 { return s.Signature }))
	t.releasesGone = t.releasesGone || signatures[0].Due == dueText
	return t.SendBatch(ctx, &updates).Close()
}

// blocksToMove returns the blocks that hold reports of signatures that have moved
// or are new. A new one that was seen before may also have some in the overflow group.
func (t *transaction) blocksToMove(ctx context.Context, moved []int64, fresh []*dueSignature) (blocks []int64, err error) {
	wanted, searchOverflow := collect.Set[int64]{}, false
	for _, signature := range moved {
		wanted[signature] = true
	}
	for _, s := range fresh {
		wanted[s.Signature], searchOverflow = true, searchOverflow || s.Bucket.wasSeenBefore()
	}
	if len(wanted) == 0 {
		return nil, nil
	}
	find := func(b *block.Block, facts []block.Fact) {
		if slices.ContainsFunc(facts, func(f block.Fact) bool { return wanted[f.Signature] }) {
			blocks = append(blocks, b.Number)
		}
	}
	var first, last *int64
	err = t.QueryRow(ctx, `SELECT min(first_block), max(last_block) FROM clienterrors_group_signature WHERE signature = ANY ($1)`, collect.Keys(wanted)).Scan(&first, &last)
	if err == nil {
		err = block.Read(ctx, t, block.WithSignatures, find, `WHERE block BETWEEN $1 AND $2`, first, last)
	}
	if err != nil || !searchOverflow || t.overflow == 0 {
		return blocks, err
	}
	err = block.Read(ctx, t, block.WithSignatures, find, `
		WHERE block > (SELECT max(block) FROM clienterrors_group_block) - $1 AND $2 = ANY (group_ids)`, overflowSearchBlocks, t.overflow)
	return blocks, err
}
