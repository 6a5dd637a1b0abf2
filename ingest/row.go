package ingest

import (
	"bytes"
	"strings"

	"github.com/google/uuid"

	"github.com/clienterrors/clienterrors/internal/stack"
)

// Values are the columns of one stored report: what was reported, and what the
// service adds to it. A zero value is null.
type Values struct {
	UserID string `json:"userId" db:"user_id" max:"255"`
	Report
	Browser string `json:"browser" db:"browser"`
	OS      string `json:"os"      db:"os"`
	// Noise is why the report is no bug of the app, or "".
	Noise string `json:"-" db:"noise"`
	// Signature is 0 in a row that the app inserted itself.
	Signature int64 `json:"-" db:"signature"`
}

// Trace returns what grouping and source maps read of a stored report.
func (v *Values) Trace() stack.Trace {
	trace := v.Report.Trace()
	trace.Browser, trace.Noise = v.Browser, v.Noise
	return trace
}

// Row is a report that has been scrubbed and bounded. Only this package can
// fill one, so a store that takes Rows cannot be handed raw text by mistake.
type Row struct{ values Values }

// Values returns a copy of the row's columns.
func (r *Row) Values() Values { return r.values }

// Compare orders rows by what makes a report count once: its reportId and its user.
// Rows with no reportId are equal, and come first.
func (r *Row) Compare(other *Row) int {
	a, b := &r.values, &other.values
	if order := bytes.Compare(a.ReportID[:], b.ReportID[:]); order != 0 || a.ReportID == uuid.Nil {
		return order
	}
	return strings.Compare(a.UserID, b.UserID)
}
