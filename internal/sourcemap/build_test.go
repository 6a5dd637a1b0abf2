package sourcemap

import (
	"testing"
	"testing/fstest"

	"github.com/clienterrors/clienterrors/internal/testkit"
)

func TestScriptOfAHiddenMap(t *testing.T) {
	for _, c := range []struct{ mapFile, stated, present, want string }{
		{"main.js.map", "main.1a2b3c4d.js", "main.1a2b3c4d.js", "main.1a2b3c4d.js"},
		{"maps/main.js.map", "main.min.js", "js/main.min.js", "js/main.min.js"},
		{"main.js.map", "main.1a2b3c4d.js", "index.html", "main.1a2b3c4d.js"},
		{"main.js.map", "main.1a2b3c4d.js", "main.js", "main.js"},
		{"maps/main.js.map", "main.1a2b3c4d.js", "js/main.js", "js/main.js"},
		{"main.1a2b3c4d.js.map", "main.js", "index.html", "main.1a2b3c4d.js"},
		{"main.map", "app.js", "index.html", "app.js"},
		{"main.map", "", "index.html", "main.js"},
	} {
		found, err := FindMaps(fstest.MapFS{c.mapFile: {Data: []byte(`{"file":"` + c.stated + `"}`)}, c.present: {}})
		testkit.Must(t, err)
		equal(t, found, []BuiltMap{{File: c.mapFile, Script: c.want}})
	}
}
