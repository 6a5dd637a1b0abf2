package grouping

import (
	"context"
)

// split opens a group for a bug that was taken for another, given its oldest signature.
//
// A status stays with the reports that it was set for. So the new group takes over
// the status only if the bug had been seen by then. Otherwise it is open, and it is
// announced if the status has kept it hidden. Notes and the assignee stay with the id.
func (t *transaction) split(ctx context.Context, oldest member) (id int32, err error) {
	source, err := readGroup(ctx, t, oldest.Group)
	if err != nil {
		return 0, err
	}
	root, err := readGroup(ctx, t, source.root)
	if err != nil {
		return 0, err
	}
	decided, err := t.decidedState(ctx, source)
	if err != nil {
		return 0, err
	}
	opened, covered := &groupRow{state: state{Status: Open}}, decided.covers(oldest.Since)
	switch {
	case covered:
		opened.state, opened.unannounced = decided, root.unannounced
	case root.Status != Open || root.unannounced == eventNew:
		opened.unannounced = eventNew
	}

	// A merge that a person made holds for all that the groups had then, unless it would hide the bug.
	mayStayMerged := covered || root.Status == Open
	err = t.QueryRow(ctx, `
		WITH merge AS (
			SELECT min(merged_into) AS root FROM clienterrors_group g
			WHERE $3 AND merged_into = $1 AND NOT merged_by_upload AND coalesce(merged_at >= $2, true)
			AND EXISTS (SELECT FROM clienterrors_group_signature WHERE group_id = g.id))
		INSERT INTO clienterrors_group (merge_parent, merged_into, merged_at)
		SELECT root, root, CASE WHEN root IS NOT NULL THEN clock_timestamp() END FROM merge RETURNING id`,
		root.id, oldest.Since, mayStayMerged).Scan(&opened.id)
	if err != nil {
		return 0, err
	}
	entries := []HistoryEntry{Actor{}.entry(actionSplit, []int32{source.id})}
	if covered {
		if decided.Status != Open {
			entries = append(entries, Actor{}.statusEntry(decided))
		}
		err := t.exec(ctx, `
			INSERT INTO clienterrors_group_past_release
			SELECT $1, version_hash, version_number, release_first_seen, first_seen, build FROM clienterrors_group_past_release WHERE group_id = $2`,
			opened.id, source.id)
		if err != nil {
			return 0, err
		}
	}
	return opened.id, t.save(ctx, opened, entries...)
}

// decidedState returns the state that was last set for a group's signatures: its own, or that
// of a group into which it is merged. A merge by hand brings it under later decisions only.
func (t *transaction) decidedState(ctx context.Context, g *groupRow) (state, error) {
	decided := g.ownState()
	for mergedAt := g.mergedAt; g.parent != 0; {
		parent, err := readGroup(ctx, t, g.parent)
		if err != nil {
			return state{}, err
		}
		if g.mergedAt.After(mergedAt) {
			mergedAt = g.mergedAt
		}
		if parent.ownState().covers(mergedAt) {
			decided = parent.ownState()
		}
		g = parent
	}
	return decided, nil
}
