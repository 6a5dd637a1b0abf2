// Package ingest is the path of a report from a decoded body to a committed
// row: validate, limit, scrub and bound, write.
package ingest

import "time"

// Report is a crash report as a client sent it: unscrubbed and unbounded.
// Every way in decodes its format into one. The zero value of an optional
// field is stored as null.
type Report struct {
	Scope   string `name:"scope"   validate:"notblank"`
	Message string `name:"message" validate:"notblank"`

	ErrorName, Stack, ComponentStack            string `validate:"-"`
	RequestID, PartType, RenderType, AppVersion string `validate:"-"`
	// Route may be a whole URL; only its path is stored.
	Route string `validate:"-"`

	// These name rows of the app's own tables.
	ConversationID int64 `validate:"omitzero,min=1,max=2147483647"`
	MessageID      int64 `validate:"omitzero,min=1,max=2147483647"`
	TurnID         int64 `validate:"omitzero,min=1,max=2147483647"`

	OccurredAt time.Time `validate:"-"`
	// ReportID is a UUID, with or without dashes, that makes a retry store once.
	ReportID string `validate:"-"`
	// UserAgent is reduced to a browser and an OS; it is never stored.
	UserAgent string `validate:"-"`
}
