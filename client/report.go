package client

import (
	"cmp"
	"crypto/rand"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/clienterrors/clienterrors/scrub/frame"
)

// Report is one error. Scope and Message are required.
type Report struct {
	// Scope says where in the app it happened, such as "checkout".
	Scope     string `json:"scope"`
	Message   string `json:"message"`
	ErrorName string `json:"errorName,omitempty"`
	// ErrorCode is the error's code or HTTP status. It tells bugs with one message apart.
	ErrorCode      string `json:"errorCode,omitempty"`
	Stack          string `json:"stack,omitempty"`
	ComponentStack string `json:"componentStack,omitempty"`
	// RequestID is that of the request that failed, to match with the app's logs.
	RequestID string `json:"requestId,omitempty"`
	// Route may be a whole URL; only its path is sent.
	Route      string `json:"route,omitempty"`
	PartType   string `json:"partType,omitempty"`
	RenderType string `json:"renderType,omitempty"`
	// App, Environment and AppVersion default to the client's.
	App         string `json:"app,omitempty"`
	Environment string `json:"environment,omitempty"`
	AppVersion  string `json:"appVersion,omitempty"`

	// Tags are added to the client's. The service stores 20.
	Tags map[string]string `json:"tags,omitempty"`
	// Fingerprint chooses the group: within one app, equal fingerprints are one group.
	// With "{{ default }}" as a part, the other parts split the usual group.
	Fingerprint []string `json:"fingerprint,omitempty"`

	ConversationID int64 `json:"conversationId,omitempty"`
	MessageID      int64 `json:"messageId,omitempty"`
	TurnID         int64 `json:"turnId,omitempty"`

	// OccurredAt defaults to now.
	OccurredAt time.Time `json:"-"`
	// ReportID is a UUID under which the report is stored once, however often it
	// is sent. It defaults to a new one.
	ReportID string `json:"reportId"`
}

// snapshot returns the report with its time set, sharing nothing with the caller's.
func (r Report) snapshot() Report {
	if r.OccurredAt.IsZero() {
		r.OccurredAt = time.Now()
	}
	r.Tags, r.Fingerprint = maps.Clone(r.Tags), slices.Clone(r.Fingerprint)
	return r
}

// encode returns the body to send, or nil if there is none.
func (c *Client) encode(r Report) ([]byte, error) {
	r.App, r.Environment = cmp.Or(r.App, c.settings.app), cmp.Or(r.Environment, c.settings.environment)
	tags := map[string]string{} // The hook may add to it.
	maps.Copy(tags, c.settings.tags)
	maps.Copy(tags, r.Tags)
	r.Tags = tags
	r.AppVersion = cmp.Or(r.AppVersion, c.settings.appVersion)
	if !c.settings.beforeSend(&r) {
		return nil, nil
	}
	if !c.settings.sendMessages {
		r.Stack, r.ComponentStack = framesOnly(r.Stack, r.Message), framesOnly(r.ComponentStack, r.Message)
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

// framesOnly keeps the lines of a stack that name a position in a file.
func framesOnly(stack, message string) string {
	// A line of the message could pass for a frame.
	for line := range strings.Lines(message) {
		if _, isFrame := frame.Parse(line); isFrame {
			stack = strings.ReplaceAll(stack, strings.TrimSpace(line), "")
		}
	}
	var kept strings.Builder
	for line := range strings.Lines(stack) {
		if f, ok := frame.Parse(line); ok && f.Line > 0 {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

// newUUID returns a UUID of version 7. It starts with the time, so the service
// appends to its index of ids, which is quicker than inserting at random.
func newUUID() string {
	var id [16]byte
	binary.BigEndian.PutUint64(id[:], uint64(time.Now().UnixMilli())<<16)
	_, _ = rand.Read(id[6:]) // it never fails
	id[6], id[8] = id[6]&0x0f|0x70, id[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
}
