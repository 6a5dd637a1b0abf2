// Package ingest is the path of a report from a decoded body to a committed
// row: validate, limit, scrub and bound, write.
package ingest

import "time"

// Report is a crash report as a client sent it: unscrubbed and unbounded.
// Every way in decodes its format into one. The zero value of an optional
// field is stored as null.
type Report struct {
	Scope          string `name:"scope"   validate:"notblank"`
	Message        string `name:"message" validate:"notblank"`
	ErrorName      string
	Stack          string
	ComponentStack string
	RequestID      string
	// Route may be a whole URL; only its path is stored.
	Route      string
	PartType   string
	RenderType string
	AppVersion string

	// These name rows of the app's own tables.
	ConversationID int64 `validate:"min=0,max=2147483647"`
	MessageID      int64 `validate:"min=0,max=2147483647"`
	TurnID         int64 `validate:"min=0,max=2147483647"`

	OccurredAt time.Time
	// ReportID is a UUID, with or without dashes, that makes a retry store once.
	ReportID string
	// UserAgent is reduced to a browser and an OS; it is never stored.
	UserAgent string
}
