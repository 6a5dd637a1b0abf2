package ingest

import (
	"strings"
	"unicode"

	"github.com/clienterrors/clienterrors/scrub"
)

// TextField is one text field of a report, with its rules.
type TextField struct {
	// Name is the field's name in JSON, and Column in the table.
	Name, Column string
	// Max is the stored length in characters.
	Max   int
	Rules scrub.Field
	In    func(*Report) *string
}

// TextFields declares the text fields once, for decoders, the pipeline and the
// tests that hold openapi.yaml and the table to them.
var TextFields = []TextField{
	{"scope", "scope", 64, scrub.Label, func(r *Report) *string { return &r.Scope }},
	{"message", "message", 500, scrub.Message, func(r *Report) *string { return &r.Message }},
	{"errorName", "error_name", 100, scrub.Label, func(r *Report) *string { return &r.ErrorName }},
	{"stack", "stack", 4000, scrub.Stack, func(r *Report) *string { return &r.Stack }},
	{"componentStack", "component_stack", 4000, scrub.Stack, func(r *Report) *string { return &r.ComponentStack }},
	{"requestId", "request_id", 128, scrub.RequestID, func(r *Report) *string { return &r.RequestID }},
	{"route", "route", 300, scrub.Route, func(r *Report) *string { return &r.Route }},
	{"partType", "part_type", 64, scrub.Label, func(r *Report) *string { return &r.PartType }},
	{"renderType", "render_type", 64, scrub.Label, func(r *Report) *string { return &r.RenderType }},
	{"appVersion", "app_version", 64, scrub.AppVersion, func(r *Report) *string { return &r.AppVersion }},
}

// TextFieldNamed returns the field with that JSON name, or nil.
func TextFieldNamed(name string) *TextField {
	for i := range TextFields {
		if TextFields[i].Name == name {
			return &TextFields[i]
		}
	}
	return nil
}

// Clean returns text as this field stores it; "" is stored as null.
func (f *TextField) Clean(scrubber *scrub.Scrubber, text string) string {
	if IsBlank(text) {
		return ""
	}
	if f.Rules != scrub.Stack { // a stack's indentation is part of its grammar
		text = strings.TrimSpace(text)
	}
	return scrubber.Clean(f.Rules, text, f.Max)
}

// IsBlank reports whether text would show as nothing.
func IsBlank(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		return !unicode.IsSpace(r) && !unicode.IsControl(r) && !unicode.Is(unicode.Cf, r)
	})
}
