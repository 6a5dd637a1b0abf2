package apptest

import (
	"path/filepath"
	"testing"

	"github.com/clienterrors/clienterrors/internal/testkit"
)

// Captured is one real report of an app in testdata.
type Captured struct {
	Bug, UserAgent string
	Report         map[string]any
	Origin         *struct {
		File string
		Line int
	}
}

// Shop returns the shop's 60 reports.
func Shop(t testing.TB) []Captured { return CapturedIn(t, "shop") }

// CapturedIn returns the reports in a folder of testdata.
func CapturedIn(t testing.TB, app string) []Captured {
	return testkit.ReadLines[Captured](t, filepath.Join(testkit.Root(t), "testdata", app, "reports.jsonl"))
}
