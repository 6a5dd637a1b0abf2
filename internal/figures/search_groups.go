package figures

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/grouping/block"
)

// matchesPerSearch is how many of the reports that a search of groups has found are named.
const matchesPerSearch = 5

// searchGroups returns those of the groups that the query's search finds. A term's text may be in a
// group's title, culprit or caller. One of the group's stored reports must meet all other terms, and the filter.
// It also returns the newest few of the reports by which it found groups.
func (rd *Reader) searchGroups(ctx context.Context, q GroupQuery, groups []*listedGroup) (found []*listedGroup, newest []block.Position, err error) {
	m := newMatcher(q.Search, nil)
	err = rd.inScan(ctx, func(tx pgx.Tx) error {
		if err := m.readTitles(ctx, tx); err != nil {
			return err
		}
		var sought numberTable[listedGroup]
		for _, g := range groups {
			if slices.ContainsFunc(m.terms, func(p probe) bool { return !p.titled[g.id] }) {
				sought.put(g.id, g)
			} else {
				found = append(found, g)
			}
		}
		if len(found) == len(groups) {
			return nil
		}
		// A group that is not sought is no reason to read a block.
		for _, p := range m.terms {
			maps.DeleteFunc(p.titled, func(group int32, _ bool) bool { return sought.get(group) == nil })
		}

		where := q.blocks(0)
		m.narrowBlocks(&where)
		var places []int
		return block.Read(ctx, tx, m.parts(), func(b *block.Block, facts []block.Fact) {
			places = places[:0]
			for i, fact := range q.meeting(facts) {
				if sought.get(fact.Group) != nil {
					places = append(places, i)
				}
			}
			places = m.match(b, facts, places)
			for _, i := range places {
				if g := sought.get(facts[i].Group); !g.isFound {
					found, g.isFound = append(found, g), true
				}
			}
			for _, i := range places[max(0, len(places)-matchesPerSearch):] {
				newest = append(newest, facts[i].Position)
			}
			slices.SortFunc(newest, func(a, b block.Position) int { return b.Compare(a) })
			newest = newest[:min(len(newest), matchesPerSearch)]
		}, "WHERE "+where.SQL(), where.Args...)
	})
	return found, newest, err
}

// readTitles finds the groups that have each term's text in the texts of one of their signatures.
func (m *matcher) readTitles(ctx context.Context, tx pgx.Tx) error {
	for i := range m.terms {
		m.terms[i].titled = collect.Set[int32]{}
	}
	var group int32
	var text pgtype.DriverBytes
	var folded []byte
	rows, _ := tx.Query(ctx, `
		SELECT coalesce(merged_into, id), concat_ws(E'\n', s.title, s.culprit, s.caller)
		FROM clienterrors_group_signature s JOIN clienterrors_group ON id = group_id
		UNION ALL SELECT id, $1 FROM clienterrors_group WHERE overflow`, OverflowTitle)
	_, err := pgx.ForEachRow(rows, []any{&group, &text}, func() error {
		folded = block.AppendFolded(folded[:0], text)
		for _, p := range m.terms {
			if len(p.Text) > 0 && bytes.Contains(folded, p.Text) {
				p.titled[group] = true
			}
		}
		return nil
	})
	return err
}
