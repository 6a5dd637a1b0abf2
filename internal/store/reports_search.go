package store

import (
	"context"
	"math"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/clienterrors/clienterrors/internal/grouping/tally"
)

// reportGroupID is the group of the report r, or null until it has one.
const reportGroupID = `(SELECT nullif(group_ids[(r.id & 255) + 1], 0)::bigint FROM clienterrors_group_block WHERE block = r.id >> 8)`

// newestOfGroup returns the ids of the newest limit reports of f.GroupID that meet
// where, which stands for the rest of f. Reports have no index by group, so it
// goes back through the group's blocks until no other can hold a newer one.
func (s *Store) newestOfGroup(ctx context.Context, f ReportFilter, where conditions, limit int) ([]int64, error) {
	var group int32
	if err := s.pool.QueryRow(ctx, `SELECT coalesce(`+groupByID+`, 0)`, f.GroupID).Scan(&group); err != nil || group == 0 {
		return []int64{}, err
	}
	walk := newBlockWalk(group, f)
	var best []tally.Mark
	for blocks := 4; !walk.done; blocks = min(blocks*4, passBlocks) {
		found, err := walk.next(ctx, s, blocks)
		if err == nil {
			found, err = s.meeting(ctx, found, where)
		}
		if err != nil {
			return nil, err
		}
		best = append(best, found...)
		slices.SortFunc(best, func(a, b tally.Mark) int { return b.Compare(a) })
		if best = best[:min(len(best), limit)]; len(best) == limit && limit > 0 {
			walk.since = best[limit-1]
		}
	}
	return idsOf(best), nil
}

// blockWalk goes through the blocks that may hold wanted reports, by their newest.
type blockWalk struct {
	group int32
	// since and until are inclusive. Their ids matter when many reports share a time.
	since, until tally.Mark
	// texts are in the details of every block with a wanted report.
	texts [][]byte
	// at is the newest time and the number of the last block read.
	at   tally.Mark
	done bool
}

func newBlockWalk(group int32, f ReportFilter) *blockWalk {
	end := tally.Mark{Time: math.MaxInt64, ID: math.MaxInt64}
	w := &blockWalk{group: group, since: tally.Mark{Time: f.Since.UnixMicro(), ID: math.MinInt64}, until: end, at: end}
	if f.After != (Position{}) {
		w.until = tally.Mark{Time: max(0, f.After.CreateDate.UnixMicro()), ID: f.After.ID}
	} else if !f.Until.IsZero() {
		w.until.Time = max(0, f.Until.UnixMicro())
	}
	for _, text := range []string{f.UserID, f.AppVersion, f.Route} {
		if text != "" {
			w.texts = append(w.texts, tally.AppendText(nil, text))
		}
	}
	return w
}

// next returns the group's reports, within the time wanted, of some more blocks.
func (w *blockWalk) next(ctx context.Context, s *Store, blocks int) (found []tally.Mark, err error) {
	var b tally.Block
	var facts []tally.Fact
	rows, _ := s.pool.Query(ctx, `
		SELECT block, last_time, group_ids, keys FROM (
			SELECT * FROM clienterrors_group_block
			WHERE (last_time, block) < ($1, $2) AND (last_time, block) >= ($3, $4) AND (first_time, block) <= ($5, $6)
			  AND $7 = ANY (group_ids)
			ORDER BY last_time DESC, block DESC OFFSET 0
		) b WHERE NOT EXISTS (SELECT FROM unnest($8::bytea[]) text WHERE position(text IN details) = 0)
		ORDER BY last_time DESC, block DESC LIMIT $9`,
		w.at.Time, w.at.ID, w.since.Time, w.since.ID>>tally.BlockBits, w.until.Time, w.until.ID>>tally.BlockBits, w.group, w.texts, blocks)
	tag, err := pgx.ForEachRow(rows, []any{&b.Number, &b.Last, &b.Groups, (*pgtype.DriverBytes)(&b.Keys)}, func() error {
		w.at, facts = tally.Mark{Time: b.Last, ID: b.Number}, b.AppendFacts(facts[:0])
		for i := range facts {
			if m := facts[i].Mark(); facts[i].Group == w.group && m.Compare(w.since) >= 0 && m.Compare(w.until) <= 0 {
				found = append(found, m)
			}
		}
		return nil
	})
	w.done = tag.RowsAffected() < int64(blocks)
	return found, err
}

// meeting returns those of the reports that exist and meet where.
func (s *Store) meeting(ctx context.Context, reports []tally.Mark, where conditions) ([]tally.Mark, error) {
	if len(reports) == 0 {
		return nil, nil
	}
	where.add(true, "r.id = ANY ($%d::bigint[])", idsOf(reports))
	rows, _ := s.pool.Query(ctx, `SELECT r.id::bigint FROM assistant_client_error r WHERE `+where.sql()+` ORDER BY 1`, where.args...)
	ids, err := pgx.CollectRows(rows, pgx.RowTo[int64])
	return slices.DeleteFunc(reports, func(m tally.Mark) bool {
		_, met := slices.BinarySearch(ids, m.ID)
		return !met
	}), err
}

func idsOf(reports []tally.Mark) []int64 {
	ids := make([]int64, len(reports))
	for i, m := range reports {
		ids[i] = m.ID
	}
	return ids
}
