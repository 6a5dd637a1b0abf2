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
	field := ingest.FieldOfTag(string(name))
	if field == nil {
		report.Tags.Add(string(name), r.scalar())
		return
	}
	switch value := field.Pointer(report).(type) {
	case *string:
		*value = visible(r.text())
	case *int64:
		*value = r.integer()
	}
}

// visible returns text, or "" if it would show as nothing.
func visible(text string) string {
	if ingest.IsBlank(text) {
		return ""
	}
	return text
}
