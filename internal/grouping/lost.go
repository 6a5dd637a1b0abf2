package grouping

import (
	"context"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/internal/grouping/tally"
	"github.com/clienterrors/clienterrors/internal/stack"
)

// findOrphans notes the signatures whose sample is among the reports that are gone.
func (t *counting) findOrphans(ctx context.Context, gone map[int64]bool) error {
	if len(gone) == 0 {
		return nil
	}
	var signature, sample int64
	ids := slices.Collect(maps.Keys(gone))
	rows, _ := t.tx.Query(ctx, `SELECT signature, sample_id FROM clienterrors_group_signature WHERE sample_id BETWEEN $1 AND $2`,
		slices.Min(ids), slices.Max(ids))
	_, err := pgx.ForEachRow(rows, []any{&signature, &sample}, func() error {
		if gone[sample] {
			t.orphans[signature] = &tally.Span{}
		}
		return nil
	})
	return err
}

// replaceLost finds again what cannot be had by subtraction: the first and last
// reports of groups, and a sample for each signature whose own is gone. One scan
// of the blocks serves them all.
func (t *counting) replaceLost(ctx context.Context) error {
	groups, orphans := t.spanLost, t.orphans
	if len(groups) == 0 && len(orphans) == 0 {
		return nil
	}
	for _, g := range groups {
		g.Span = tally.Span{}
	}
	err := t.scanCounted(ctx, func(f *tally.Fact) {
		if g := groups[f.Group]; g != nil {
			g.Include(f)
		}
		if span := orphans[f.Signature]; span != nil {
			span.Include(f)
		}
	}, "")
	if err != nil || len(orphans) == 0 {
		return err
	}
	return t.resample(ctx, orphans)
}

// resample takes each signature's title from its latest report, which will be
// the last to expire, and deletes the signatures that have none. The rest of a
// signature's row follows from the signature itself, and so stays.
func (t *GroupTx) resample(ctx context.Context, orphans map[int64]*tally.Span) error {
	var unused, signatures, samples []int64
	for signature, span := range orphans {
		if *span == (tally.Span{}) {
			unused = append(unused, signature)
		} else {
			signatures, samples = append(signatures, signature), append(samples, span.Last.ID)
		}
	}
	// A sample that has just been deleted too leaves no title, until its own
	// block is counted.
	titleOf := map[int64]string{}
	err := t.EachTrace(ctx, samples, func(id int64, trace stack.Trace) {
		titleOf[id] = asText(stack.Fingerprint(trace, nil, nil).Title)
	})
	if err != nil {
		return err
	}
	titles := make([]string, len(samples))
	for i, id := range samples {
		titles[i] = titleOf[id]
	}
	_, err = t.tx.Exec(ctx, `
		WITH unused AS (DELETE FROM clienterrors_group_signature WHERE signature = ANY ($1) RETURNING group_id, app_version),
		remembered AS (
			UPDATE clienterrors_group g SET past_versions = ARRAY(SELECT DISTINCT unnest(g.past_versions || n.versions))
			FROM (SELECT group_id, array_agg(`+versionHash+`) AS versions FROM unused GROUP BY 1) n WHERE g.id = n.group_id)
		UPDATE clienterrors_group_signature s SET sample_id = n.sample_id, title = n.title
		FROM unnest($2::bigint[], $3::bigint[], $4::text[]) AS n (signature, sample_id, title) WHERE s.signature = n.signature`,
		unused, signatures, samples, titles)
	return err
}
