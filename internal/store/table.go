package store

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/ingest"
)

// checkTable looks at a reports table that the app may have made itself. Rows
// are sent in binary, so a column of another type would misread them.
func (s *Store) checkTable(ctx context.Context) error {
	lengths := map[string]int{"user_id": 255}
	for _, field := range ingest.TextFields {
		lengths[field.Column] = field.Max
	}
	var column, kind string
	var length int
	var faults []error
	refuse := func(want string) {
		faults = append(faults, fmt.Errorf("the column %s cannot hold reports; run: ALTER TABLE assistant_client_error ALTER %[1]s TYPE %s", column, want))
	}
	rows, _ := s.writes.Query(ctx, `
		SELECT attname, typname, atttypmod - 4 FROM pg_attribute JOIN pg_type t ON t.oid = atttypid
		WHERE attrelid = to_regclass('assistant_client_error') AND attnum > 0 ORDER BY attnum`)
	_, err := pgx.ForEachRow(rows, []any{&column, &kind, &length}, func() error {
		if want := lengths[column]; want > 0 && kind != "text" && (kind != "varchar" || 0 < length && length < want) {
			refuse(fmt.Sprintf("varchar(%d)", want))
		}
		if (column == "create_date" || column == "occurred_at") && kind != "timestamptz" && kind != "timestamp" {
			refuse("timestamptz")
		}
		for i, target := range linkTargets {
			if column != target.column {
				continue
			}
			if s.wideIDs[i] = kind == "int8"; kind != "int8" && kind != "int4" {
				refuse("integer")
			}
		}
		return nil
	})
	return errors.Join(append(faults, err)...)
}
