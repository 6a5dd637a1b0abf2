package figures

import (
	"context"
	"fmt"
	"slices"

	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/grouping/block"
	"github.com/clienterrors/clienterrors/internal/store"
)

// BestReport returns the id of the latest of a group's reports that meet the filter
// and show the most: source text, or else frames. It returns 0 if none meets the filter.
func (rd *Reader) BestReport(ctx context.Context, id int64, f Filter) (reportID int64, err error) {
	group, err := grouping.FindGroup(ctx, rd.pool, id)
	if err != nil {
		return 0, err
	}
	type level struct {
		Signatures []int64
		LastBlock  *int64
	}
	levels, err := store.Structs[level](ctx, rd.pool, `
		SELECT array_agg(signature), max(last_block) FROM clienterrors_group g, clienterrors_group_signature
		WHERE g.id = $1 AND group_id = ANY (`+grouping.MergedTree+`) AND detail > $2 AND $3 IN ('', app_version) GROUP BY detail ORDER BY detail DESC`,
		group, grouping.NoFrames, f.AppVersion)
	if err != nil {
		return 0, err
	}
	for _, l := range append(levels, level{}) {
		w := newWalk(ReportQuery{Filter: f}, group)
		if l.Signatures != nil {
			slices.Sort(l.Signatures)
			w.parts, w.lastBlock = block.WithSignatures, l.LastBlock
			w.keep = func(fact *block.Fact) bool {
				_, found := slices.BinarySearch(l.Signatures, fact.Signature)
				return found
			}
		}
		found, err := w.run(ctx, rd.pool, 1)
		if err != nil {
			return 0, err
		}
		if len(found) > 0 {
			return found[0].ID, nil
		}
	}
	return 0, nil
}

const (
	// Up to signaturesPerRelease of a release are looked at, and up to samplesPerRelease of their reports are named.
	signaturesPerRelease = 2000
	samplesPerRelease    = 100
)

// ScriptSamples returns the ids of reports that between them show which scripts the releases have reported:
// one for each set of scripts, the most frequent first.
func (rd *Reader) ScriptSamples(ctx context.Context, releases []grouping.ReleaseKey) ([]int64, error) {
	ids, err := store.Column[int64](ctx, rd.pool, `
		SELECT sample_id FROM unnest($1::text[], $2::text[]) b (app, version), LATERAL (
			SELECT max(sample_id) AS sample_id FROM (
				SELECT sample_id, map_keys, reports FROM clienterrors_group_signature s
				WHERE s.app = b.app AND s.app_version = b.version LIMIT $3
			) s GROUP BY map_keys ORDER BY sum(reports) DESC LIMIT $4
		) s WHERE sample_id IS NOT NULL`,
		collect.Pluck(releases, func(r grouping.ReleaseKey) string { return r.App }),
		collect.Pluck(releases, func(r grouping.ReleaseKey) string { return r.Version }), signaturesPerRelease, samplesPerRelease)
	if err != nil {
		return nil, fmt.Errorf("finding sample reports of releases: %w", err)
	}
	return ids, nil
}
