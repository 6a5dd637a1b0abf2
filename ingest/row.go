package ingest

import "time"

// Values are the columns of one stored report. A zero value is null.
type Values struct {
	UserID string

	Scope, Message, ErrorName        string
	Stack, ComponentStack            string
	RequestID, Route                 string
	PartType, RenderType, AppVersion string

	// These are claims until the store has proved that the user owns them.
	ConversationID, MessageID, TurnID int32

	OccurredAt  time.Time
	ReportID    [16]byte
	Signature   int64
	Browser, OS string
}

// Row is a report that has been scrubbed and bounded. Only this package can
// fill one, so a store that takes Rows cannot be handed raw text by mistake.
type Row struct{ values Values }

// Values returns a copy of the row's columns.
func (r *Row) Values() Values { return r.values }
