package client

import (
	"cmp"
	"crypto/rand"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/clienterrors/clienterrors/scrub"
	"github.com/clienterrors/clienterrors/scrub/frame"
)

// Report is one error. Scope and Message are required.
type Report struct {
	// Scope says where in the app it happened, such as "checkout".
	Scope          string `json:"scope"`
	Message        string `json:"message"`
	ErrorName      string `json:"errorName,omitempty"`
	Stack          string `json:"stack,omitempty"`
	ComponentStack string `json:"componentStack,omitempty"`
	// RequestID is that of the request that failed, to match with the app's logs.
	RequestID string `json:"requestId,omitempty"`
	// Route may be a whole URL; only its path is sent.
	Route      string `json:"route,omitempty"`
	PartType   string `json:"partType,omitempty"`
	RenderType string `json:"renderType,omitempty"`
	// AppVersion defaults to the client's.
	AppVersion string `json:"appVersion,omitempty"`

	ConversationID int64 `json:"conversationId,omitempty"`
	MessageID      int64 `json:"messageId,omitempty"`
	TurnID         int64 `json:"turnId,omitempty"`

	// OccurredAt defaults to now.
	OccurredAt time.Time `json:"-"`
	// ReportID is a UUID under which the report is stored once, however often it
	// is sent. It defaults to a new one.
	ReportID string `json:"reportId"`
}

func (r *Report) stamp() {
	if r.OccurredAt.IsZero() {
		r.OccurredAt = time.Now()
	}
}

// encode returns the body to send, or nil if there is none.
func (c *Client) encode(r Report) ([]byte, error) {
	r.stamp()
	r.AppVersion = cmp.Or(r.AppVersion, c.settings.appVersion)
	if !c.settings.beforeSend(&r) {
		return nil, nil
	}
	if !c.settings.sendMessages {
		r.Stack, r.ComponentStack = framesOnly(r.Stack, r.Message), framesOnly(r.ComponentStack, "")
		r.Message = cmp.Or(r.ErrorName, "Error")
	}
	c.scrub(&r)
	if r.ReportID == "" {
		r.ReportID = newUUID()
	}
	return json.Marshal(struct {
		*Report
		OccurredAt int64 `json:"occurredAt"`
	}{&r, r.OccurredAt.UnixMilli()})
}

// scrub cleans and cuts each text as the service will.
func (c *Client) scrub(r *Report) {
	for _, field := range [...]struct {
		text  *string
		rules scrub.Field
		max   int
	}{
		{&r.Scope, scrub.Label, 64},
		{&r.Message, scrub.Message, 500},
		{&r.ErrorName, scrub.Label, 100},
		{&r.Stack, scrub.Stack, 4000},
		{&r.ComponentStack, scrub.Stack, 4000},
		{&r.RequestID, scrub.RequestID, 128},
		{&r.Route, scrub.Route, 300},
		{&r.PartType, scrub.Label, 64},
		{&r.RenderType, scrub.Label, 64},
		{&r.AppVersion, scrub.AppVersion, 64},
	} {
		text := *field.text
		if field.rules != scrub.Stack {
			text = strings.TrimSpace(text)
		}
		*field.text = c.scrubber.Clean(field.rules, text, field.max)
	}
}

// framesOnly keeps the lines of a stack that name a position in a file.
func framesOnly(stack, message string) string {
	if strings.Contains(message, "\n") { // its later lines could pass for frames
		stack = strings.Replace(stack, message, "", 1)
	}
	var kept strings.Builder
	for line := range strings.Lines(stack) {
		if f, ok := frame.Parse(line); ok && f.Line > 0 {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

// newUUID makes one of version 7, which starts with the time, so that the
// service's index of them grows at its end.
func newUUID() string {
	var id [16]byte
	binary.BigEndian.PutUint64(id[:], uint64(time.Now().UnixMilli())<<16)
	_, _ = rand.Read(id[6:]) // it never fails
	id[6], id[8] = id[6]&0x0f|0x70, id[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
}
