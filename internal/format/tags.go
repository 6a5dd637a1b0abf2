package format

import (
	"github.com/clienterrors/clienterrors/ingest"
)

// readTags reads a set of tags: an object, or a list of pairs. A tag that names a
// field of the report sets that field, and the others become its tags.
func readTags(r *reader, report *ingest.Report) {
	for name := range r.members() {
		readTag(r, name, report)
	}
	for range r.elements() {
		var name []byte
		for i := range r.elements() {
			switch i {
			case 0:
				name = r.bytes()
			case 1:
				readTag(r, name, report)
			}
		}
	}
}

func readTag(r *reader, name []byte, report *ingest.Report) {
	switch string(name) {
	case "scope":
		report.Scope = visible(r.text())
	case "route":
		report.Route = visible(r.text())
	case "requestId", "request_id":
		report.RequestID = r.text()
	case "partType", "part_type":
		report.PartType = r.text()
	case "renderType", "render_type":
		report.RenderType = r.text()
	case "appVersion", "app_version":
		report.AppVersion = visible(r.text())
	case "conversationId", "conversation_id":
		report.ConversationID = r.integer()
	case "messageId", "message_id":
		report.MessageID = r.integer()
	case "turnId", "turn_id":
		report.TurnID = r.integer()
	case "errorCode", "error_code":
		report.ErrorCode = visible(r.text())
	case "app":
		report.App = r.text()
	case "environment":
		report.Environment = visible(r.text())
	default:
		report.Tags.Add(string(name), r.scalar())
	}
}

// visible returns text, or "" if it would show as nothing.
func visible(text string) string {
	if ingest.IsBlank(text) {
		return ""
	}
	return text
}
