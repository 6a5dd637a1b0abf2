package grouping

import (
	"context"
	"fmt"

	"github.com/clienterrors/clienterrors/internal/store"
)

// rescrubBatch bounds the texts that are in memory at once.
const rescrubBatch = 500

// A historyColumn holds text that is not derived again when a report changes. It is
// scrubbed as the report field of that name is.
type historyColumn struct{ table, name, field string }

var historyColumns = []historyColumn{
	{"clienterrors_group_history", "note", "message"},
	{"clienterrors_group_history", "app_version", "appVersion"},
	{"clienterrors_group", "resolved_in", "appVersion"},
	{"clienterrors_group", "regressed_in", "appVersion"},
}

// RescrubHistory applies today's scrubbing rules to the notes and versions that were
// recorded with the groups' statuses, and returns how many of them it changed. With
// dryRun it only counts them. After an error it is safe to call again.
func (e *Engine) RescrubHistory(ctx context.Context, dryRun bool) (total int64, err error) {
	for _, c := range historyColumns {
		changed, err := e.rescrubColumn(ctx, c, dryRun)
		if total += changed; err != nil {
			return total, fmt.Errorf("rescrubbing %s.%s: %w", c.table, c.name, err)
		}
	}
	return total, nil
}

func (e *Engine) rescrubColumn(ctx context.Context, c historyColumn, dryRun bool) (total int64, err error) {
	type row struct {
		ID   int64
		Text string
	}
	read := fmt.Sprintf(`SELECT id, %[2]s FROM %[1]s WHERE id > $1::bigint AND %[2]s IS NOT NULL ORDER BY id LIMIT $2`, c.table, c.name)
	update := fmt.Sprintf(`
		UPDATE %[1]s t SET %[2]s = nullif(given.cleaned, '') FROM unnest($1::bigint[], $2::text[], $3::text[]) AS given (id, stored, cleaned)
		WHERE t.id = given.id AND t.%[2]s = given.stored`, c.table, c.name)
	for after := int64(0); ; {
		rows, err := store.Structs[row](ctx, e.pool, read, after, rescrubBatch)
		if err != nil || len(rows) == 0 {
			return total, err
		}
		var ids []int64
		var stored, cleaned []string
		for _, r := range rows {
			if text := e.cleanText(c.field, r.Text); text != r.Text {
				ids, stored, cleaned = append(ids, r.ID), append(stored, r.Text), append(cleaned, text)
			}
		}
		changed := int64(len(ids))
		if changed > 0 && !dryRun {
			err := e.write(ctx, func(t *transaction) error {
				tag, err := t.Exec(ctx, update, ids, stored, cleaned)
				changed = tag.RowsAffected()
				return err
			})
			if err != nil {
				return total, err
			}
		}
		// A text that has changed meanwhile, as by an erasure, was left alone. Then the batch is read again.
		if total += changed; changed == int64(len(ids)) {
			after = rows[len(rows)-1].ID
		}
	}
}
