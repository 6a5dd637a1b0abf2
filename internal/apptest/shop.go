package apptest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
)

// Captured is one real report of the shop in testdata.
type Captured struct {
	Bug, UserAgent string
	Report         map[string]any
	Origin         *struct {
		File string
		Line int
	}
}

// Root returns the repository's top directory.
func Root(t testing.TB) string {
	dir, err := os.Getwd()
	Must(t, err)
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return dir
}

// Shop returns the shop's 60 reports.
func Shop(t testing.TB) (reports []Captured) {
	file, err := os.Open(filepath.Join(Root(t), "testdata", "shop", "reports.jsonl"))
	Must(t, err)
	defer file.Close()
	for lines := json.NewDecoder(file); lines.More(); {
		var report Captured
		Must(t, lines.Decode(&report))
		reports = append(reports, report)
	}
	return reports
}
