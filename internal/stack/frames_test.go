package stack

import (
	"fmt"
	"strings"
	"testing"
)

func TestFrames(t *testing.T) {
	var got []string
	for _, f := range Frames("Error: two\nlines\n    at pay (https://a.test/app.js:1:2)\n    at JSON.parse (<anonymous>)\n" +
		"    at https://a.test/vendor-1a2b3c4d.js:3:4\nCaused by: TypeError: x\nload@https://a.test/app.js:5:6\nul@unknown:0:0") {
		got = append(got, fmt.Sprint(f.Function, "|", f.Line, "|", f.InApp, "|", f.CausedBy))
	}
	if got, want := strings.Join(got, " "), "pay|1|true| JSON.parse|0|false| |3|false| load|5|true|TypeError: x ul|0|false|"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestIsLibrary(t *testing.T) {
	for want, files := range map[bool]string{
		true: `vendor-uuMDpqb3.js js/chunk-vendors.1a2b3c4d.js vendors~main.1a2b3c4d.chunk.js npm.react.1a2b3c4d.js react-vendor-B1xQ.js
			_next/static/chunks/framework-1a2b3c4d5e6f7a8b.js _next/static/chunks/webpack-1a2b3c4d5e6f7a8b.js polyfills-FFHMD2TL.js
			node_modules/.vite/deps/react.js static/js/lib-react.1a2b3c4d.js errors/client-errors/sdk.js`,
		false: `main.1a2b3c4d.js assets/VendorPage-uuMDpqb3.js reactions-uuMDpqb3.js 786.1a2b3c4d.js vendors/list.js chunk-FFHMD2TL.js`,
	} {
		for file := range strings.FieldsSeq(files) {
			if IsLibrary("https://a.test/"+file) != want {
				t.Errorf("%s: want %v", file, want)
			}
		}
	}
}

func TestChunkName(t *testing.T) {
	for file, want := range map[string]string{
		"index-BGjaYtjk.js": "index", "index-B-ja_tjk.js": "index", "Cart-Dwqcxefg.js": "Cart", "page-Checkout.js": "page-Checkout", "chunk-FFHMD2TL.js": "",
		"main.1a2b3c4d.js": "main", "main.1a2b3c4d.chunk.js": "main.chunk", "main.12345678.js": "main", "main.abcdefab.js": "main",
		"page-0a1b2c3d4e5f6a7b.js": "page", "app-checkout.js": "app-checkout", "app.js": "app", "main.[token].js": "main",
		// These say nothing: the next build may number them otherwise.
		"786.1a2b3c4d.js": "", "786.1a2b3c4d.chunk.js": "", "4bd1b696-0a1b2c3d4e5f6a7b.js": "", "0a1b2c3d4e5f6a7b.js": "",
		"BGjaYtjk.js": "", "0_x8k-1q.~z3m.js": "",
	} {
		if got := ChunkName(file); got != want {
			t.Errorf("%s: got %q, want %q", file, got, want)
		}
	}
}
