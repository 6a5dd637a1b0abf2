package query

import (
	"context"
	"fmt"
	"time"

	"github.com/clienterrors/clienterrors/internal/store"
)

// Report is a stored report, as the API shows it.
type Report struct {
	ID             int64      `json:"id"`
	UserID         *string    `json:"userId"`
	CreateDate     time.Time  `json:"createDate"`
	GroupID        *int64     `json:"groupId"`
	Scope          string     `json:"scope"`
	Message        string     `json:"message"`
	ErrorName      *string    `json:"errorName"`
	Stack          *string    `json:"stack"`
	ComponentStack *string    `json:"componentStack"`
	RequestID      *string    `json:"requestId"`
	Route          *string    `json:"route"`
	PartType       *string    `json:"partType"`
	RenderType     *string    `json:"renderType"`
	AppVersion     *string    `json:"appVersion"`
	ConversationID *int64     `json:"conversationId"`
	MessageID      *int64     `json:"messageId"`
	TurnID         *int64     `json:"turnId"`
	OccurredAt     *time.Time `json:"occurredAt"`
	ReportID       *string    `json:"reportId"`
	Browser        *string    `json:"browser"`
	OS             *string    `json:"os"`
	ErrorCode      *string    `json:"errorCode"`
	App            *string    `json:"app"`
	Environment    *string    `json:"environment"`
	Fingerprint    any        `json:"fingerprint"`
	Tags           any        `json:"tags"`
	Breadcrumbs    any        `json:"breadcrumbs"`
	// Fault says why the row could not be read. Its message is then Unreadable.
	Fault error `json:"-" db:"-"`
}

// reportGroupID is the group of the report r, or null until it has one.
const reportGroupID = `(SELECT nullif(group_ids[(r.id & 255) + 1], 0)::bigint FROM clienterrors_group_block WHERE block = r.id >> 8)`

// reportColumns are in the order of Report's fields.
const reportColumns = `r.id, r.user_id, r.create_date, ` + reportGroupID + `, r.scope, r.message, r.error_name, r.stack,
	r.component_stack, r.request_id, r.route, r.part_type, r.render_type, r.app_version,
	r.conversation_id, r.message_id, r.turn_id, r.occurred_at, r.report_id::text, r.browser, r.os,
	r.error_code, r.app, r.environment, r.fingerprint, r.tags, r.breadcrumbs`

// Position is a place in the newest-first order of reports.
type Position struct {
	CreateDate time.Time
	ID         int64
}

// ReportFilter selects reports. A zero field selects all.
type ReportFilter struct {
	ID, GroupID                                            int64
	UserID, Scope, Route, AppVersion, ErrorName, RequestID string
	// Text is looked for in the message, whatever its case.
	Text string
	// Since is inclusive, Until exclusive.
	Since, Until time.Time
	// After continues a listing.
	After Position
}

// Report returns the report with that id, if owner is "" or its user.
func (s *Store) Report(ctx context.Context, id int64, owner string) (Report, error) {
	reports, err := s.Reports(ctx, ReportFilter{ID: id, UserID: owner}, 1)
	if err != nil {
		return Report{}, err
	}
	if len(reports) == 0 || reports[0].ID != id {
		return Report{}, store.ErrNotFound
	}
	return reports[0], nil
}

// Reports returns up to limit reports, newest first.
func (s *Store) Reports(ctx context.Context, f ReportFilter, limit int) ([]Report, error) {
	var where store.Conditions
	where.Add(f.ID != 0, "r.id = $%d::bigint", f.ID)
	where.Add(f.UserID != "", "r.user_id = $%d", f.UserID)
	where.Add(f.Scope != "", "r.scope = $%d", f.Scope)
	where.Add(f.Route != "", "r.route = $%d", f.Route)
	where.Add(f.AppVersion != "", "r.app_version = $%d", f.AppVersion)
	where.Add(f.ErrorName != "", "r.error_name = $%d", f.ErrorName)
	where.Add(f.RequestID != "", "r.request_id = $%d", f.RequestID)
	where.Add(f.Text != "", "r.message ~ $%d", store.AnyCase(f.Text))
	where.Add(!f.Since.IsZero(), "r.create_date >= $%d", f.Since)
	where.Add(!f.Until.IsZero(), "r.create_date < $%d", f.Until)
	where.Add(f.After != Position{}, "(r.create_date, r.id) < ($%d, $%d::bigint)", f.After.CreateDate, f.After.ID)

	ids, err := s.shortlist(ctx, f, where, limit)
	if err != nil {
		return nil, err
	}
	where.Add(ids != nil, "r.id = ANY ($%d::bigint[])", ids)
	rows, _ := s.db.Pool.Query(ctx, fmt.Sprintf(
		`SELECT %s FROM assistant_client_error r WHERE %s ORDER BY r.create_date DESC, r.id DESC LIMIT %d`,
		reportColumns, where.SQL(), limit), where.Args...)
	return collectReports(rows)
}

// Store reads the stored reports.
type Store struct{ db *store.Store }

// NewStore returns a Store on db.
func NewStore(db *store.Store) *Store { return &Store{db} }
