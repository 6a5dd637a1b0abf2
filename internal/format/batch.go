package format

import (
	"slices"

	"github.com/clienterrors/clienterrors/ingest"
)

// MaxBatch is the most reports that one request may bring. It is as many as
// Chromium queues.
const MaxBatch = 100

// Batch is what one body held. It keeps no reference to the body.
type Batch struct {
	Reports []ingest.Report
	// Skipped counts the items that are no reports. Its keys come from
	// SentrySkips or ReportingSkips, never from the body, so they can be labels.
	Skipped map[string]int
}

// Reasons for skipping an item, besides its type.
const (
	skipOther     = "other"     // a type with no name here
	skipEmpty     = "empty"     // says nothing that could be a message
	skipExtension = "extension" // caused by a browser extension
)

func (b *Batch) skip(kind string, known []string) {
	if b.Skipped == nil {
		b.Skipped = map[string]int{}
	}
	if !slices.Contains(known, kind) {
		kind = skipOther
	}
	b.Skipped[kind]++
}
