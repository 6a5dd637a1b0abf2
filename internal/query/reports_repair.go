package query

import (
	"cmp"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
)

// Unreadable stands in for what is stored but cannot be shown.
const Unreadable = "This result could not be displayed."

// collectReports reads rows of reportColumns. The app may have stored what no
// report holds, such as an infinite date; that costs the one row its content.
func collectReports(rows pgx.Rows) ([]Report, error) {
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (Report, error) {
		r, err := pgx.RowToStructByPos[Report](lenientRow{row, rows.Conn().TypeMap()})
		if _, unwritable := r.CreateDate.MarshalJSON(); unwritable != nil {
			r.CreateDate, err = time.Time{}, unwritable
		}
		if err == nil && r.OccurredAt != nil {
			_, err = r.OccurredAt.MarshalJSON()
		}
		if err == nil {
			return r, nil
		}
		// The date keeps the row's place in a listing. One that is out of range
		// is nearly always the newest, as retention takes the others.
		if r.CreateDate.IsZero() {
			r.CreateDate = time.UnixMicro(maxTime)
		}
		return Report{ID: r.ID, UserID: r.UserID, CreateDate: r.CreateDate, GroupID: r.GroupID, Message: Unreadable, Fault: err}, nil
	})
}

// lenientRow is a row whose failure to scan does not end the query.
type lenientRow struct {
	pgx.CollectableRow
	types *pgtype.Map
}

// Scan fills every column that it can, and returns the first failure.
func (r lenientRow) Scan(dest ...any) (err error) {
	values := r.RawValues()
	for i, field := range r.FieldDescriptions() {
		err = cmp.Or(err, r.types.Scan(field.DataTypeOID, field.Format, values[i], dest[i]))
	}
	return err
}

// maxTime is the year 9999, in microseconds since the Unix epoch.
const maxTime = 253370764800e6
