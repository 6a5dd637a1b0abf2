// Package ingest is the path of a report from a decoded body to a committed
// row: validate, limit, scrub and bound, write.
package ingest

import (
	"time"

	"github.com/google/uuid"

	"github.com/clienterrors/clienterrors/internal/stack"
)

// Report is a crash report. Every way in decodes its format into one, which is
// unscrubbed and unbounded until a Cleaner has cleaned it. The zero value of an
// optional field is stored as null.
//
// Each field is declared here alone. The decoder, the Cleaner, the insert and the
// API all follow its tags, and "go generate ./client" gives the Go SDK its limits.
// So a new field needs only a migration and openapi.yaml. The tags are:
//
//	json      its name in requests and answers
//	db        its column
//	max       the most characters of a text that are stored
//	scrub     the rules by which a text is scrubbed
//	numeric   set if a JSON number is taken as the text
//	tag       set if a Sentry tag with its name or column is taken as the field
//	validate  its rules for the validator
type Report struct {
	Scope          string `json:"scope"          db:"scope"           max:"64"   scrub:"label"   validate:"notblank" tag:"true"`
	Message        string `json:"message"        db:"message"         max:"500"  scrub:"message" validate:"notblank"`
	ErrorName      string `json:"errorName"      db:"error_name"      max:"100"  scrub:"label"   validate:"-"`
	ErrorCode      string `json:"errorCode"      db:"error_code"      max:"64"   scrub:"id"      validate:"-" numeric:"true" tag:"true"`
	Stack          string `json:"stack"          db:"stack"           max:"4000" scrub:"stack"   validate:"-"`
	ComponentStack string `json:"componentStack" db:"component_stack" max:"4000" scrub:"stack"   validate:"-"`
	RequestID      string `json:"requestId"      db:"request_id"      max:"128"  scrub:"id"      validate:"-" numeric:"true" tag:"true"`
	Route          string `json:"route"          db:"route"           max:"300"  scrub:"route"   validate:"-" tag:"true"`
	PartType       string `json:"partType"       db:"part_type"       max:"64"   scrub:"label"   validate:"-" tag:"true"`
	RenderType     string `json:"renderType"     db:"render_type"     max:"64"   scrub:"label"   validate:"-" tag:"true"`
	App            string `json:"app"            db:"app"             max:"64"   scrub:"version" validate:"-" tag:"true"`
	Environment    string `json:"environment"    db:"environment"     max:"64"   scrub:"version" validate:"-" tag:"true"`
	AppVersion     string `json:"appVersion"     db:"app_version"     max:"64"   scrub:"version" validate:"-" tag:"true"`

	// These name rows of the app's own tables. They are claims until the store has
	// proved that the user owns those rows.
	ConversationID int64 `json:"conversationId" db:"conversation_id" validate:"omitzero,min=1,max=2147483647" tag:"true"`
	MessageID      int64 `json:"messageId"      db:"message_id"      validate:"omitzero,min=1,max=2147483647" tag:"true"`
	TurnID         int64 `json:"turnId"         db:"turn_id"         validate:"omitzero,min=1,max=2147483647" tag:"true"`

	OccurredAt time.Time `json:"occurredAt" db:"occurred_at" validate:"-"`
	// ReportID makes a report that is sent again count once.
	ReportID uuid.UUID `json:"reportId" db:"report_id" validate:"-"`

	Fingerprint Fingerprint `json:"fingerprint" db:"fingerprint" validate:"-"`
	Tags        Tags        `json:"tags"        db:"tags"        validate:"-"`
	Breadcrumbs Breadcrumbs `json:"breadcrumbs" db:"breadcrumbs" validate:"-"`
	DebugIDs    DebugIDs    `json:"-"           db:"debug_ids"   validate:"-"`

	// UserAgent is reduced to a browser and an OS. It is never stored.
	UserAgent string `json:"-" validate:"-"`
	// Level is that of a Sentry event, which may make it noise. It is never stored.
	Level string `json:"-" validate:"-"`
	// Owner is the mark of the user whose crash this was, or nil if the report does not say. It is never stored.
	Owner *string `json:"-" validate:"-"`
	// ByCaller says that the crash was the caller's, so that Owner speaks only for the breadcrumbs.
	ByCaller bool `json:"-" validate:"-"`
	// FirstCrash says that the report's session had not crashed before. It is only counted.
	FirstCrash bool `json:"-" validate:"-"`
}

// Trace returns what grouping and source maps read of a cleaned report.
func (r *Report) Trace() stack.Trace {
	return stack.Trace{
		Scope: r.Scope, ErrorName: r.ErrorName, ErrorCode: r.ErrorCode, Message: r.Message,
		Stack: r.Stack, ComponentStack: r.ComponentStack, Route: r.Route,
		App: r.App, AppVersion: r.AppVersion, Fingerprint: r.Fingerprint, Tags: r.Tags, DebugIDs: r.DebugIDs,
		FailedRequests: r.Breadcrumbs.failedRequests(r.OccurredAt),
	}
}
