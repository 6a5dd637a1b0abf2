package query

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/grouping/tally"
	"github.com/clienterrors/clienterrors/internal/store"
)

const passBlocks, recountBlocks = 128, 1024

// shortlist returns the ids of some reports, among them the newest limit that meet
// f, for which where stands but for the group. It returns nil if the table is better
// asked directly.
func (s *Store) shortlist(ctx context.Context, f ReportFilter, where store.Conditions, limit int) ([]int64, error) {
	walk := newBlockWalk(f)
	if f.GroupID != 0 {
		if err := s.db.Pool.QueryRow(ctx, `SELECT coalesce(`+grouping.GroupByID+`, 0)`, f.GroupID).Scan(&walk.group); err != nil || walk.group == 0 {
			return []int64{}, err
		}
		return s.newest(ctx, walk, where, limit)
	}
	if indexed := f.ID != 0 || f.UserID != "" || f.RequestID != ""; indexed || walk.sieve == (tally.Sieve{}) {
		return nil, nil
	}

	// Blocks that have changed since they were counted are read from the table.
	rows, _ := s.db.Pool.Query(ctx, `SELECT DISTINCT block FROM clienterrors_group_change LIMIT $1`, recountBlocks)
	var err error
	if walk.skipped, err = pgx.CollectRows(rows, pgx.RowTo[int64]); err != nil || len(walk.skipped) == recountBlocks {
		return nil, err
	}
	counted, err := s.newest(ctx, walk, where, limit)
	if counted == nil {
		return nil, err
	}
	rows, _ = s.db.Pool.Query(ctx, fmt.Sprintf(`
		SELECT r.id::bigint FROM unnest($%d::bigint[]) block, LATERAL (
			SELECT id, create_date, scope, route, app_version, error_name, message FROM assistant_client_error
			WHERE id BETWEEN block << 8 AND (block << 8) + 255 OFFSET 0
		) r WHERE %s ORDER BY r.create_date DESC, r.id DESC LIMIT %d`, len(where.Args)+1, where.SQL(), limit), append(where.Args, walk.skipped)...)
	return pgx.AppendRows(counted, rows, pgx.RowTo[int64])
}

// newest goes back through the blocks until no other can hold a newer report. It
// returns nil if the walk proves slower than a scan of the table.
func (s *Store) newest(ctx context.Context, walk *blockWalk, where store.Conditions, limit int) ([]int64, error) {
	var best []tally.Mark
	for blocks := 4; !walk.done; blocks = min(blocks*4, passBlocks) {
		if walk.futile() {
			return nil, nil
		}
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
	// group is 0 for any.
	group int32
	sieve tally.Sieve
	// skipped blocks are not looked at.
	skipped []int64
	// since and until are inclusive. Their ids matter when many reports share a time.
	since, until tally.Mark
	// texts are in the details of every block with a wanted report.
	texts [][]byte
	// at is the newest time and the number of the last block read.
	at   tally.Mark
	done bool
	// read counts the blocks that passed, the first of which had the number first.
	read, first int64
}

func newBlockWalk(f ReportFilter) *blockWalk {
	end := tally.Mark{Time: math.MaxInt64, ID: math.MaxInt64}
	w := &blockWalk{since: tally.Mark{Time: f.Since.UnixMicro(), ID: math.MinInt64}, until: end, at: end}
	if f.After != (Position{}) {
		w.until = tally.Mark{Time: max(0, f.After.CreateDate.UnixMicro()), ID: f.After.ID}
	} else if !f.Until.IsZero() {
		w.until.Time = max(0, f.Until.UnixMicro())
	}
	grouping.Sift(&w.sieve, []byte(f.Text), []byte(f.AppVersion), []byte(f.Route), []byte(f.Scope), []byte(f.ErrorName))
	for _, text := range []string{f.UserID, f.AppVersion, f.Route} {
		if text != "" {
			w.texts = append(w.texts, tally.AppendText(nil, text))
		}
	}
	return w
}

// futile reports that many blocks were read, and that the sieve spared too few.
func (w *blockWalk) futile() bool {
	return w.group == 0 && w.read > passBlocks && w.first-w.at.ID < 4*w.read
}

// next returns the reports of the group, within the time wanted, of some more blocks.
func (w *blockWalk) next(ctx context.Context, s *Store, blocks int) (found []tally.Mark, err error) {
	var b tally.Block
	var facts []tally.Fact
	// Kept out of the inner query, the tests of content cannot lead the planner off the index.
	rows, _ := s.db.Pool.Query(ctx, `
		SELECT block, last_time, group_ids, keys FROM (
			SELECT * FROM clienterrors_group_block
			WHERE (last_time, block) < ($1, $2) AND (last_time, block) >= ($3, $4) AND (first_time, block) <= ($5, $6)
			ORDER BY last_time DESC, block DESC OFFSET 0
		) b WHERE sieve & $10 = $10 AND ($7 = 0 OR $7 = ANY (group_ids)) AND block <> ALL (coalesce($11::bigint[], '{}'))
		  AND NOT EXISTS (SELECT FROM unnest($8::bytea[]) text WHERE position(text IN details) = 0)
		ORDER BY last_time DESC, block DESC LIMIT $9`,
		w.at.Time, w.at.ID, w.since.Time, w.since.ID>>tally.BlockBits, w.until.Time, w.until.ID>>tally.BlockBits,
		w.group, w.texts, blocks, grouping.BitsOf(&w.sieve), w.skipped)
	tag, err := pgx.ForEachRow(rows, []any{&b.Number, &b.Last, &b.Groups, (*pgtype.DriverBytes)(&b.Keys)}, func() error {
		if w.read++; w.read == 1 {
			w.first = b.Number
		}
		w.at, facts = tally.Mark{Time: b.Last, ID: b.Number}, b.AppendFacts(facts[:0])
		for i := range facts {
			if m := facts[i].Mark(); (w.group == 0 || facts[i].Group == w.group) && m.Compare(w.since) >= 0 && m.Compare(w.until) <= 0 {
				found = append(found, m)
			}
		}
		return nil
	})
	w.done = tag.RowsAffected() < int64(blocks)
	return found, err
}

// meeting returns those of the reports that exist and meet where.
func (s *Store) meeting(ctx context.Context, reports []tally.Mark, where store.Conditions) ([]tally.Mark, error) {
	if len(reports) == 0 {
		return nil, nil
	}
	where.Add(true, "r.id = ANY ((SELECT $%d::bigint[])::bigint[])", idsOf(reports)) // the subquery holds the plan to the index
	rows, _ := s.db.Pool.Query(ctx, `SELECT r.id::bigint FROM assistant_client_error r WHERE `+where.SQL()+` ORDER BY 1`, where.Args...)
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
