package apptest

import (
	"encoding/json"
	"os"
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
func CapturedIn(t testing.TB, app string) (reports []Captured) {
	file, err := os.Open(filepath.Join(testkit.Root(t), "testdata", app, "reports.jsonl"))
	Must(t, err)
	defer file.Close()
	for lines := json.NewDecoder(file); lines.More(); {
		var report Captured
		Must(t, lines.Decode(&report))
		reports = append(reports, report)
	}
	return reports
}
