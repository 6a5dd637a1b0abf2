package store

import (
	"context"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/ingest"
)

// When a constraint or a trigger refuses a row, PostgreSQL writes the row into its
// log, where erasure cannot reach. Only a superuser can turn that off. But an error
// that a PL/pgSQL block catches is not logged, so a write that may be refused runs
// inside one. A block takes no parameters, so its rows reach it in a
// setting that lasts for the transaction.

// InputRowsSQL is the table of the rows that were given to ExecWithoutLoggingRows. It has the
// columns of the reports table.
const InputRowsSQL = `json_populate_recordset(null::assistant_client_error, current_setting('clienterrors.rows')::json)`

// Batcher is a pool, a connection or a transaction.
type Batcher interface {
	SendBatch(context.Context, *pgx.Batch) pgx.BatchResults
}

// ExecWithoutLoggingRows runs statements that read InputRowsSQL, each of which maps column names
// to values. If they fail, the error has only the SQLSTATE and the constraint's name.
func ExecWithoutLoggingRows(ctx context.Context, db Batcher, statements string, rows []map[string]any) error {
	batch, err := batchWithRows(rows)
	if err != nil {
		return err
	}
	batch.Queue(`DO $$
		DECLARE
			violated text;
		BEGIN
			SET CONSTRAINTS ALL IMMEDIATE; ` + statements + `;
		EXCEPTION WHEN OTHERS THEN
			GET STACKED DIAGNOSTICS violated = CONSTRAINT_NAME;
			RAISE 'a report was refused' USING ERRCODE = SQLSTATE, CONSTRAINT = violated;
		END $$`)
	return db.SendBatch(ctx, batch).Close()
}

// batchWithRows returns a batch whose later statements can read rows as InputRowsSQL.
func batchWithRows(rows []map[string]any) (*pgx.Batch, error) {
	encoded, err := json.Marshal(rows)
	if err != nil {
		return nil, fmt.Errorf("encoding reports: %w", err)
	}
	batch := &pgx.Batch{}
	batch.Queue(`SELECT set_config('clienterrors.rows', $1, true) IS NULL`, string(encoded))
	return batch, nil
}

// insertWithoutLoggingRows does what copyRows does, more slowly, and skips repeats.
func insertWithoutLoggingRows(ctx context.Context, conn *pgx.Conn, prelude string, repeats Index, values []ingest.Values) error {
	rows := make([]map[string]any, len(values))
	for i := range values {
		rows[i] = byColumn(&values[i])
	}
	return ExecWithoutLoggingRows(ctx, conn, prelude+`SET LOCAL synchronous_commit = on;
		INSERT INTO assistant_client_error (`+insertedColumns+`) SELECT `+insertedColumns+` FROM `+InputRowsSQL+`
		ON CONFLICT `+repeats.key()+` DO NOTHING`, rows)
}

// byColumn returns the values that are not null, by the names of their columns.
func byColumn(v *ingest.Values) map[string]any {
	row := map[string]any{}
	for _, column := range ingest.Columns {
		switch value := column.Value(v).(type) {
		case nil:
		case time.Time:
			row[column.Column] = value.UTC().Truncate(time.Microsecond) // a column with no zone ignores the offset
		default:
			row[column.Column] = value
		}
	}
	return row
}

// rulesMaxAge is how soon a constraint or a trigger that the app adds is noticed.
const rulesMaxAge = 250 * time.Millisecond

// tableRules say how the reports table must be written at present.
type tableRules struct {
	// mayLogRows is set if something could refuse a COPY and name a row's content:
	// a rule that the app has added, or the first repeat index.
	mayLogRows  bool
	repeatIndex Index
	readAt      time.Time
}

// Under row-level security a COPY is refused before it reads a row, and Probe says so.
const rulesSQL = `
	SELECT EXISTS (SELECT FROM pg_index WHERE indexrelid = to_regclass($1) AND indisvalid),
	       NOT row_security_active(reports) AND (
	          EXISTS (SELECT FROM pg_index WHERE indrelid = reports AND indisunique AND indexrelid IS DISTINCT FROM to_regclass($1)
	                  AND pg_get_indexdef(indexrelid, 1, false) <> 'id')
	       OR EXISTS (SELECT FROM pg_constraint WHERE conrelid = reports
	                  AND (contype IN ('c', 'x') OR contype = 'f' AND confrelid::regclass::text <> ALL ($2)))
	       OR EXISTS (SELECT FROM pg_trigger WHERE tgrelid = reports AND NOT tgisinternal AND tgname NOT LIKE 'clienterrors\_%')
	       OR EXISTS (SELECT FROM pg_attribute WHERE attrelid = reports AND attname = 'user_id' AND attnotnull))
	FROM CAST('assistant_client_error' AS regclass) AS reports`

func (s *Store) currentRules(ctx context.Context, conn *pgx.Conn) (*tableRules, error) {
	if rules := s.rules.Load(); rules != nil && time.Since(rules.readAt) < rulesMaxAge {
		return rules, nil
	}
	rules := &tableRules{repeatIndex: firstRepeatIndex, readAt: time.Now()}
	var hashed bool
	if err := conn.QueryRow(ctx, rulesSQL, repeatIndex.Name, linkedTables).Scan(&hashed, &rules.mayLogRows); err != nil {
		return nil, fmt.Errorf("reading the reports table's constraints: %w", err)
	}
	if hashed {
		rules.repeatIndex = repeatIndex
	}
	s.rules.Store(rules)
	return rules, nil
}
