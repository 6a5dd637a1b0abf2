package grouping

import (
	"context"
	"fmt"

	"github.com/clienterrors/clienterrors/internal/store"
)

// rescrubBatch bounds the texts that are in memory at once.
const rescrubBatch = 500

// A versionColumn holds a version that is not derived again when a report changes.
type versionColumn struct{ table, name string }

var versionColumns = []versionColumn{
	{"clienterrors_group", "own_resolved_in"},
	{"clienterrors_group_history", "app_version"},
	{"clienterrors_group", "resolved_in"},
	{"clienterrors_group", "regressed_in"},
}

// RescrubVersions applies today's scrubbing rules to the versions that were recorded
// with the groups' statuses, and returns how many of them it changed. With dryRun it
// only counts them. After an error it is safe to call again.
func (er *Eraser) RescrubVersions(ctx context.Context, dryRun bool) (total int64, err error) {
	for _, c := range versionColumns {
		changed, err := er.rescrubColumn(ctx, c, dryRun)
		if total += changed; err != nil {
			return total, fmt.Errorf("rescrubbing %s.%s: %w", c.table, c.name, err)
		}
	}
	return total, nil
}

func (er *Eraser) rescrubColumn(ctx context.Context, c versionColumn, dryRun bool) (total int64, err error) {
	type row struct {
		ID   int64
		Text string
	}
	read := fmt.Sprintf(`SELECT id, %[2]s FROM %[1]s WHERE id > $1::bigint AND %[2]s IS NOT NULL ORDER BY id LIMIT $2`, c.table, c.name)
	update := fmt.Sprintf(`
		UPDATE %[1]s t SET %[2]s = nullif(given.cleaned, '') FROM unnest($1::bigint[], $2::text[], $3::text[]) AS given (id, stored, cleaned)
		WHERE t.id = given.id AND t.%[2]s = given.stored`, c.table, c.name)
	for after := int64(0); ; {
		rows, err := store.Structs[row](ctx, er.engine.pool, read, after, rescrubBatch)
		if err != nil || len(rows) == 0 {
			return total, err
		}
		var ids []int64
		var stored, cleaned []string
		for _, r := range rows {
			if text := er.engine.cleanText("appVersion", r.Text); text != r.Text {
				ids, stored, cleaned = append(ids, r.ID), append(stored, r.Text), append(cleaned, text)
			}
		}
		changed := int64(len(ids))
		if changed > 0 && !dryRun {
			err := er.engine.write(ctx, func(t *transaction) error {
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
