package grouping

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"
	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/grouping/block"
	"github.com/clienterrors/clienterrors/internal/stack"
	"github.com/clienterrors/clienterrors/internal/store"
)

// A signature's texts are derived from one of its reports, its sample. They must
// not outlive that report, or the text that it had when they were derived.

// A sample is the report that stands for a signature.
type sample struct {
	Signature, ReportID, Digest int64
}

func digestOf(trace stack.Trace) int64 { return int64(xxhash.Sum64(fmt.Appendf(nil, "%q", trace))) }

// checkSamples looks at the samples in the blocks where reports were updated or deleted.
func (b *batch) checkSamples(ctx context.Context) error {
	if len(b.rewritten) == 0 {
		return nil
	}
	samples, err := store.Structs[sample](ctx, b, `
		SELECT s.* FROM unnest($1::bigint[]) block, LATERAL (
			SELECT signature, sample_id, sample_digest FROM clienterrors_group_signature
			WHERE sample_id BETWEEN block << 8 AND (block << 8) + 255 OFFSET 0
		) s`, b.rewritten)
	if err != nil {
		return err
	}
	var lost []int64
	remaining := slices.DeleteFunc(samples, func(s sample) bool {
		i, found := slices.BinarySearchFunc(b.current, s.ReportID, func(f block.Fact, id int64) int { return cmp.Compare(f.ID, id) })
		gone := !found || b.current[i].Signature != s.Signature
		if gone {
			lost = append(lost, s.Signature)
		}
		return gone
	})
	if err := b.exec(ctx, `UPDATE clienterrors_group_signature SET sample_id = NULL WHERE signature = ANY ($1)`, lost); err != nil {
		return err
	}
	return b.deriveTexts(ctx, remaining, true)
}

// deriveTexts stores each signature's sample, and derives its title, culprit and caller
// without source maps. A culprit that came from a source map is kept, and the worker
// describes that signature again later. The caller is always replaced, because it quotes
// the report. With edited set, the samples are the existing ones: unchanged ones are
// skipped, and changed ones are all described again.
func (t *transaction) deriveTexts(ctx context.Context, samples []sample, edited bool) error {
	traces := map[int64]stack.Trace{}
	ids := collect.Pluck(samples, func(s sample) int64 { return s.ReportID })
	if err := t.engine.readTraces(ctx, t, ids, func(id int64, trace stack.Trace) { traces[id] = trace }); err != nil {
		return err
	}
	var updates pgx.Batch
	for _, s := range samples {
		// A report that has just been deleted gives no text, until its own block is counted.
		trace, exists := traces[s.ReportID]
		var d description
		if exists {
			if edited && digestOf(trace) == s.Digest {
				continue
			}
			d = describeWithoutMaps(trace)
		}
		updates.Queue(`
			WITH changed AS (
				UPDATE clienterrors_group_signature SET
					sample_id = $2, sample_digest = $3, sample_revision = sample_revision + 1, title = $4,
					culprit = CASE WHEN detail >= $9 THEN culprit ELSE $5 END,
					caller = $6, due = coalesce(due, CASE WHEN $7 OR detail >= $9 THEN 'text' END),
					app = CASE WHEN $8 THEN $10 ELSE app END, app_version = CASE WHEN $8 THEN $11 ELSE app_version END
				WHERE signature = $1 RETURNING group_id, app, app_version, first_seen
			), releases AS (`+recordReleases+`)
			SELECT coalesce(max(group_id), 0) FROM changed`,
			s.Signature, s.ReportID, d.digest, d.Title, d.Culprit, d.Caller, edited, exists, originalPositions, trace.App, trace.AppVersion,
		).QueryRow(t.noteRenamed)
		t.releasesGone = true
	}
	return t.SendBatch(ctx, &updates).Close()
}

func (t *transaction) noteRenamed(row pgx.Row) error {
	var group int32
	err := row.Scan(&group)
	t.renamed[group] = true
	return err
}

// An orphan is a signature that has reports, but no sample.
type orphan struct{ Signature, FirstBlock, LastBlock int64 }

// replaceSamples gives each orphan its latest report, which will be the last to expire.
func (t *transaction) replaceSamples(ctx context.Context) error {
	orphans, err := store.Structs[orphan](ctx, t, `
		SELECT signature, first_block, last_block FROM clienterrors_group_signature WHERE sample_id IS NULL AND reports > 0`)
	if err != nil || len(orphans) == 0 {
		return err
	}
	wanted := collect.Set[int64]{}
	for _, o := range orphans {
		wanted[o.Signature] = true
	}
	var samples []sample
	var reached int64
	search := func(tail string, args ...any) (readAny bool, err error) {
		err = block.Read(ctx, t, block.WithSignatures, func(b *block.Block, facts []block.Fact) {
			readAny, reached = true, b.Number
			for _, f := range slices.Backward(facts) {
				if wanted[f.Signature] {
					samples = append(samples, sample{Signature: f.Signature, ReportID: f.ID})
					delete(wanted, f.Signature)
				}
			}
		}, tail, args...)
		orphans = slices.DeleteFunc(orphans, func(o orphan) bool { return !wanted[o.Signature] })
		return readAny, err
	}
	lastBlocks := func() []int64 { return collect.Pluck(orphans, func(o orphan) int64 { return o.LastBlock }) }

	// Nearly always the signature's last block still has one. The search for the
	// others goes back from there, and ends at their first block.
	if _, err := search(`WHERE block = ANY ((SELECT $1::bigint[])::bigint[]) ORDER BY block DESC`, lastBlocks()); err != nil {
		return err
	}
	for more, first := true, true; more && len(orphans) > 0; first = false {
		from, to := slices.Min(collect.Pluck(orphans, func(o orphan) int64 { return o.FirstBlock })), slices.Max(lastBlocks())
		if !first {
			to = min(to, reached-1)
		}
		if more, err = search(`WHERE block BETWEEN $1 AND $2 ORDER BY block DESC LIMIT $3`, from, to, batchBlocks); err != nil {
			return err
		}
	}
	for some := range slices.Chunk(samples, describedAtOnce) {
		if err := t.deriveTexts(ctx, some, false); err != nil {
			return err
		}
	}
	return nil
}
