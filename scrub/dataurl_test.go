package scrub_test

import (
	"testing"

	"github.com/clienterrors/clienterrors/scrub"
)

func TestDataURL(t *testing.T) {
	removes(t, scrub.Secret,
		"data:image/png;base64,⟦abcdEF12\nghijKL34mnopQR56⟧ failed",
		"image data:image/png;base64,⟦koEc/vio+6b==⟧ failed",
		`data:application/json;charset=utf-8,⟦{"a":"b c"} failed⟧`,
		"data:image/svg+xml,⟦<svg><text>Ana B</text></svg> failed⟧",
		"    at f (data:text/javascript,⟦throw new Error(1)⟧:1:7)",
	)
}

func TestTheWordDataStays(t *testing.T) {
	keeps(t,
		"img-src 'self' data: blob:, Invalid data: expected array, got object",
	)
}
