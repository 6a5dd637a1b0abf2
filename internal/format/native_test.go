package format

import (
	"bytes"
	"encoding/json"
	"errors"
	"testing"
	"unicode/utf8"

	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/problem"
)

// FuzzNative holds the decoder to the standard library's reading of the body.
func FuzzNative(f *testing.F) {
	for _, seed := range []string{
		`{"scope":"s","message":"m\n\u00e9\ud83d","stack":"a\tb","turnId":7,"occurredAt":"2024-05-01T12:00:00Z"}`,
		`{"message":"first","message":"last","x":[{"message":1}],"occurredAt":1e30}`, `[]`, `{"a":`, `{} {}`, "{\"scope\":\"\xff\"}",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		var report ingest.Report
		err := Native(bytes.Clone(body), &report)
		if p, ok := errors.AsType[*problem.Error](err); err != nil && (!ok || p.Code != problem.Validation) {
			t.Fatalf("the error is not a validation problem: %v", err)
		}
		var want map[string]json.RawMessage
		isObject := json.Unmarshal(bytes.TrimPrefix(body, []byte("\uFEFF")), &want) == nil && want != nil
		if isObject != (err == nil) {
			t.Fatalf("an object: %v, but got %v", isObject, err)
		}
		for _, field := range ingest.TextFields {
			var text string
			if raw := want[field.Name]; json.Unmarshal(raw, &text) != nil && field.Numeric && json.Unmarshal(raw, new(json.Number)) == nil {
				text = string(raw)
			}
			if got := *field.Text(&report); isObject && (got != text || !utf8.ValidString(got)) {
				t.Errorf("%s is %q, want %q", field.Name, got, text)
			}
		}
	})
}
