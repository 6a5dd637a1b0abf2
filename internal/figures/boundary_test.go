package figures

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// The format of blocks and grouping's tables can change freely only while two packages know them.
func TestOnlyGroupingAndFiguresKnowGroupingsTables(t *testing.T) {
	private := regexp.MustCompile(`\bclienterrors_(group|label|release|thinned_hour|thinned_total)\b|\bclienterrors_group_\w+|internal/grouping/block"`)
	// The last two are tools for tests and benchmarks, which wait for grouping to catch up.
	allowed := []string{"internal/grouping", "internal/figures", "internal/apptest", "bench"}
	root, read := os.DirFS("../.."), 0
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case slices.Contains(allowed, name) || entry.Name() == "node_modules" || entry.Name() == ".git" && entry.IsDir():
			return fs.SkipDir
		case path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		source, err := fs.ReadFile(root, name)
		if read++; private.Match(source) {
			t.Errorf("%s names %s", name, private.Find(source))
		}
		return err
	})
	if err != nil || read == 0 {
		t.Fatalf("read %d files: %v", read, err)
	}
}
