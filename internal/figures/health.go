package figures

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/grouping/block"
	"github.com/clienterrors/clienterrors/internal/store"
)

// The health count is the last hour's reports from the alerting environments, less those of
// ignored groups. Most of them are added up from the blocks. Those that grouping has yet to
// count are read from the table, so the count does not depend on grouping to be running.

// EnvironmentIndex lets the reports of some environments be counted without
// reading past a storm in another. Only a Reader with alert environments needs it.
var EnvironmentIndex = store.Index{Name: "assistant_client_error_by_environment", On: "environment, create_date"}

const (
	// blocksAtOnce are added up between two looks at whether the limit is reached.
	blocksAtOnce = 256
	// groupingDelay is the longest that a report waits for its group while grouping is running.
	groupingDelay = 6 * time.Second

	// ignoredGroups selects the groups that are ignored now, though the worker may not have opened them yet.
	ignoredGroups = `SELECT id FROM clienterrors_group WHERE status = 'ignored' AND merged_into IS NULL AND coalesce(ignored_until > now(), true)`
)

// lastHour is what decides whether a report is in the health count.
type lastHour struct {
	Filter
	environments grouping.AlertEnvironments
	ignored      collect.Set[int32]
}

func (rd *Reader) readLastHour(ctx context.Context, tx pgx.Tx) (h lastHour, err error) {
	// The database's clock stamps the reports. Those that the app has dated in the future do not count yet.
	var now time.Time
	if err := tx.QueryRow(ctx, `SELECT clock_timestamp()`).Scan(&now); err != nil {
		return h, err
	}
	h = lastHour{Filter: Filter{Since: now.Add(-time.Hour), Until: now}, environments: rd.alertEnvironments}
	h.ignored, err = store.Pairs[int32, bool](ctx, tx, `SELECT id, true FROM (`+ignoredGroups+`) ignored`)
	return h, err
}

func (h lastHour) includes(f *block.Fact) bool {
	return !h.ignored[f.Group] && h.environments.Include(f.Origin.Environment)
}

// CountLastHour returns the health count. It may stop counting at limit.
func (rd *Reader) CountLastHour(ctx context.Context, limit int64) (reports int64, err error) {
	err = rd.inSnapshot(ctx, func(tx pgx.Tx) error {
		h, err := rd.readLastHour(ctx, tx)
		if err != nil {
			return err
		}
		add := func(f *block.Fact) {
			if h.includes(f) {
				reports += f.Reports()
			}
		}
		settled, unsettled, err := h.findBlocks(ctx, tx)
		if err != nil {
			return err
		}
		for blocks := range slices.Chunk(settled, blocksAtOnce) {
			err := block.Read(ctx, tx, 0, func(_ *block.Block, facts []block.Fact) {
				for _, f := range h.meeting(facts) {
					add(f)
				}
			}, `WHERE block = ANY ($1)`, blocks)
			if err != nil || reports >= limit {
				return err
			}
		}
		if err := scanThinned(ctx, tx, h.Filter, 0, add); err != nil || reports >= limit {
			return err
		}
		rest, err := h.countInTable(ctx, tx, settled, unsettled, limit-reports)
		reports += rest
		return err
	})
	return reports, err
}

// findBlocks returns the blocks of the last hour that hold the truth about their reports, and the blocks
// of any time that may not. If there are more than grouping.TransactionBlocks of those, it returns only some.
func (h lastHour) findBlocks(ctx context.Context, tx pgx.Tx) (settled, unsettled []int64, err error) {
	since, until := h.times()
	// The blocks from the highest on are unsettled even without a mark, as the triggers may be off.
	err = tx.QueryRow(ctx, `
		WITH recent AS (
			SELECT block, coalesce(0 = ANY (group_ids), false) AS waiting FROM clienterrors_group_block WHERE `+block.Span+` && int8range($1, $2)
		), highest (block) AS (
			SELECT coalesce(max(block), (SELECT min(id)::bigint >> 8 FROM assistant_client_error)) FROM clienterrors_group_block
		), unsettled AS (
			SELECT block FROM clienterrors_group_change WHERE cause <> 'regroup'
			UNION SELECT block FROM recent WHERE waiting
			UNION SELECT generate_series(block, least(block + $3, (SELECT coalesce(max(id), 0)::bigint >> 8 FROM assistant_client_error))) FROM highest)
		SELECT ARRAY(SELECT block FROM recent EXCEPT SELECT block FROM unsettled), ARRAY(SELECT block FROM unsettled LIMIT $3 + 1)`,
		since, until, grouping.TransactionBlocks).Scan(&settled, &unsettled)
	return settled, unsettled, err
}

// countInTable counts the reports outside the settled blocks, up to limit.
func (h lastHour) countInTable(ctx context.Context, tx pgx.Tx, settled, unsettled []int64, limit int64) (reports int64, err error) {
	// Each form of the rows holds the plan to an index, whatever the statistics say.
	const (
		inTime  = `create_date >= $1 AND create_date < $2`
		byBlock = `SELECT r.*, group_ids[(r.id & 255) + 1] AS counted_in FROM unnest($3::bigint[]) block LEFT JOIN clienterrors_group_block USING (block), LATERAL (
			SELECT * FROM assistant_client_error WHERE id BETWEEN block << 8 AND (block << 8) + 255 OFFSET 0) r`
		byTime = `SELECT r.*, ` + groupOfReport + ` AS counted_in FROM (%s) r WHERE r.id::bigint >> 8 NOT IN (SELECT unnest($3::bigint[]))`
		newest = `(SELECT * FROM assistant_client_error WHERE %s AND ` + inTime + ` ORDER BY %s create_date DESC OFFSET 0)`
	)
	rows, blocks := byBlock, unsettled
	if len(unsettled) > grouping.TransactionBlocks { // as after an upgrade or a bulk load
		recent := fmt.Sprintf(newest, "true", "")
		if len(h.environments) > 0 {
			recent = fmt.Sprintf(newest, "environment IS NULL", "environment DESC,") + ` UNION ALL SELECT e.* FROM (SELECT DISTINCT unnest($4::text[] || ''::text)) AS w (wanted), LATERAL ` +
				fmt.Sprintf(newest, "environment = wanted", "") + ` e`
		}
		rows, blocks = fmt.Sprintf(byTime, recent), settled
	}
	// A report that has no group counts, unless it has only just arrived and is bound for an ignored one.
	// Otherwise a steady stream of ignored reports would be counted during the seconds that they wait.
	// Noise starts as ignored, and so counts only if a person has opened its group.
	err = tx.QueryRow(ctx, `
		SELECT count(*) FROM (
			SELECT FROM (`+rows+`) r
			WHERE `+inTime+` AND (coalesce(cardinality($4::text[]), 0) = 0 OR coalesce(environment, '') = ANY ($4 || ''::text)) AND CASE
				WHEN counted_in <> 0 THEN counted_in NOT IN (`+ignoredGroups+`)
				WHEN noise IS NOT NULL THEN signature IN (`+signaturesOf(`g.noise IS NOT NULL AND coalesce(merged_into, id) NOT IN (`+ignoredGroups+`)`)+`)
				WHEN create_date < $5 THEN true
				ELSE coalesce(signature, 0) NOT IN (`+signaturesOf(`coalesce(merged_into, id) IN (`+ignoredGroups+`)`)+`) END
			LIMIT $6) counted`,
		h.Since.UTC(), h.Until.UTC(), blocks, []string(h.environments), h.Until.Add(-groupingDelay).UTC(), limit).Scan(&reports)
	return reports, err
}

// signaturesOf selects the signatures of the groups g that meet a condition. It hides their
// number from the planner, which would not hash a list that it takes to be long.
func signaturesOf(condition string) string {
	return `SELECT unnest(ARRAY(SELECT signature FROM clienterrors_group g JOIN clienterrors_group_signature ON group_id = id WHERE ` + condition + `))`
}

// LastHour returns the groups that make up the health count. Those with the most reports in the last hour come first.
func (rd *Reader) LastHour(ctx context.Context, limit int) ([]Group, error) {
	rd.awaitRebuild(ctx)
	var h lastHour
	err := rd.inSnapshot(ctx, func(tx pgx.Tx) (err error) {
		h, err = rd.readLastHour(ctx, tx)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("reading the ignored groups: %w", err)
	}
	byID := map[int32]*listedGroup{}
	err = rd.scan(ctx, h.Filter, 0, func(f *block.Fact) {
		if h.includes(f) {
			g := collect.Entry(byID, f.Group)
			g.id = f.Group
			g.add(f)
		}
	})
	if err != nil {
		return nil, err
	}
	listed := slices.DeleteFunc(slices.Collect(maps.Values(byID)), func(g *listedGroup) bool { return g.reports == 0 })
	slices.SortFunc(listed, func(a, b *listedGroup) int { return cmp.Or(cmp.Compare(b.reports, a.reports), cmp.Compare(b.id, a.id)) })
	return rd.completeGroups(ctx, listed[:min(len(listed), limit)], true, Window{})
}
