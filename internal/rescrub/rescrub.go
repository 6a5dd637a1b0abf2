// Package rescrub applies today's scrubbing rules to the reports that are stored.
package rescrub

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/store"
)

// batchSize bounds the memory, and the time for which changed rows are locked.
const batchSize = 500

// Job is one pass over the reports, in the order of their ids. Each batch commits
// alone, so it can run beside the service and be interrupted at any time.
type Job struct {
	Store   *store.Store
	Cleaner *ingest.Cleaner
	// DryRun counts the reports that would change, and changes none.
	DryRun bool
	// OnProgress is called after each batch.
	OnProgress func(Progress)
}

// Progress says how far a Job has come.
type Progress struct {
	// Total is the number of reports that were stored when the job began.
	Total, Read, Changed int64
	// ByField counts the changed reports under the name of each column that changed.
	ByField map[string]int64
}

// Run rescrubs the reports that are stored when it begins. After an error, the
// Progress shows what has been committed.
func (j Job) Run(ctx context.Context) (Progress, error) {
	progress := Progress{ByField: map[string]int64{}}
	var lastID int64
	err := j.Store.Pool.QueryRow(ctx, `SELECT count(*), coalesce(max(id), 0) FROM assistant_client_error`).Scan(&progress.Total, &lastID)
	if err != nil {
		return progress, fmt.Errorf("counting the reports: %w", err)
	}
	for after := int64(math.MinInt64); ; {
		rows, _ := j.Store.Pool.Query(ctx, selectSQL+` WHERE id > $1::bigint AND id <= $2::bigint ORDER BY r.id LIMIT $3`, after, lastID, batchSize)
		reports, err := pgx.CollectRows(rows, j.scanAndClean)
		if err != nil {
			return progress, fmt.Errorf("reading reports: %w", err)
		}
		if len(reports) == 0 {
			return progress, nil
		}
		read := len(reports)
		after = reports[read-1].ID

		if reports = changedOnes(reports); len(reports) > 0 && !j.DryRun {
			if reports, err = j.rewrite(ctx, reports); err != nil {
				return progress, fmt.Errorf("rewriting reports up to the id %d: %w", after, err)
			}
		}
		progress.add(read, reports)
		j.OnProgress(progress)
	}
}

func (p *Progress) add(read int, changed []cleaned) {
	p.Read += int64(read)
	p.Changed += int64(len(changed))
	for _, report := range changed {
		for _, column := range report.changedColumns {
			p.ByField[column]++
		}
	}
}

// rewrite stores the cleaned form of reports, and returns those that it has changed.
// It reads them again under a lock, since the app may have changed them meanwhile.
func (j Job) rewrite(ctx context.Context, reports []cleaned) (changed []cleaned, err error) {
	// An updated row is written anew, so a rescrub needs space as new reports do.
	if err := j.Store.CheckSpace(ctx); err != nil {
		return nil, err
	}
	ids := make([]int64, len(reports))
	for i, report := range reports {
		ids[i] = report.ID
	}
	err = pgx.BeginTxFunc(ctx, j.Store.Pool, pgx.TxOptions{IsoLevel: pgx.ReadCommitted}, func(tx pgx.Tx) error {
		rows, _ := tx.Query(ctx, selectSQL+` WHERE id = ANY ($1::bigint[]) ORDER BY r.id FOR NO KEY UPDATE`, ids)
		current, err := pgx.CollectRows(rows, j.scanAndClean)
		if err != nil {
			return err
		}
		changed = changedOnes(current)
		updates := make([]map[string]any, len(changed))
		for i, report := range changed {
			updates[i] = map[string]any{"id": report.ID}
			for _, column := range scrubbedColumns {
				updates[i][column.Column] = column.Value(&report.Values)
			}
		}
		return store.ExecWithoutLoggingRows(ctx, tx, updateSQL, updates)
	})
	return changed, err
}

// cleaned is a report as today's rules would store it.
type cleaned struct {
	store.Report
	changedColumns []string
}

func changedOnes(reports []cleaned) []cleaned {
	return slices.DeleteFunc(reports, func(report cleaned) bool { return len(report.changedColumns) == 0 })
}

// scrubbedColumns are those that hold reported text. The signature is not among
// them: it stays as it is, and with it the report stays in its group.
var scrubbedColumns = slices.DeleteFunc(slices.Clone(ingest.Columns), func(column *ingest.Field) bool {
	return column.Column == "user_id" || column.Type != "text" && !isJSON(column)
})

func isJSON(column *ingest.Field) bool { return strings.HasPrefix(column.Type, "json") }

// selectSQL also reads the JSON columns as they are stored. In a row that the app
// inserted they may hold more than a Report can, and that must not stay unscrubbed.
var selectSQL, updateSQL = func() (string, string) {
	selected, assigned := []string{store.ReportColumns}, []string{}
	for _, column := range scrubbedColumns {
		assigned = append(assigned, fmt.Sprintf("%s = given.%[1]s", column.Column))
		if isJSON(column) {
			selected = append(selected, "convert_to(r."+column.Column+"::text, getdatabaseencoding())")
		}
	}
	return `SELECT ` + strings.Join(selected, ", ") + ` FROM assistant_client_error r`,
		`UPDATE assistant_client_error r SET ` + strings.Join(assigned, ", ") + ` FROM ` + store.InputRowsSQL + ` AS given WHERE r.id = given.id`
}()

func (j Job) scanAndClean(row pgx.CollectableRow) (cleaned, error) {
	storedJSON := make([][]byte, len(scrubbedColumns))
	var extra []any
	for i, column := range scrubbedColumns {
		if isJSON(column) {
			extra = append(extra, &storedJSON[i])
		}
	}
	stored, err := store.ScanReport(row, extra...)
	if err != nil {
		return cleaned{}, err
	}
	report := cleaned{Report: stored}
	j.Cleaner.CleanValues(&report.Values)
	for i, column := range scrubbedColumns {
		value := column.Value(&report.Values)
		if isJSON(column) && !sameJSON(storedJSON[i], value) || !isJSON(column) && value != column.Value(&stored.Values) {
			report.changedColumns = append(report.changedColumns, column.Column)
		}
	}
	return report, nil
}

// sameJSON reports whether stored is value, whatever its spacing and the order of its keys.
func sameJSON(stored jsontext.Value, value any) bool {
	if stored == nil || value == nil {
		return stored == nil && value == nil
	}
	encoded, err := json.Marshal(value)
	fresh := jsontext.Value(encoded)
	return err == nil && stored.Canonicalize() == nil && fresh.Canonicalize() == nil && bytes.Equal(stored, fresh)
}
