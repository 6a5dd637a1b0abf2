package scrub_test

import (
	"testing"

	"github.com/clienterrors/clienterrors/scrub"
)

func TestHomeDirectory(t *testing.T) {
	removes(t, scrub.Secret,
		"Navigation failed: ENOENT /home/⟦nancy⟧/app/data",
		"open '/home/⟦lvoskuil⟧/.config/prefs.json'",
		`    at send (C:\Users\⟦Tom Brandt⟧\AppData\renderer.js:220:19)`,
		"readConfig@/Users/⟦beatriz⟧/kiosk/config.js:17:9",
		"    at f (http://localhost:5173/@fs/Users/⟦rmenon⟧/ui/a.tsx:18:3)",
		"    at f (vscode-file://vscode-app/Users/⟦ana⟧/Library/a.js:1:2)",
		`C:\\Users\\⟦nancy⟧\\x and %2FUsers%2F⟦nancy⟧%2Fa and ~⟦nancy⟧/.ssh`,
	)
}

func TestPagesAndFoldersCalledHomeStay(t *testing.T) {
	keeps(t,
		"GET /home/reports 500, https://a.example.com/users/ana/home/feed",
		"No match for /home/settings",
		"Failed to load ./pages/home/Hero.tsx and src/Users/List.tsx",
	)
}
