package app_test

import (
	"bytes"
	"compress/gzip"
	"testing"

	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

type object = map[string]any

const minimal = `{"scope":"test","message":"it broke"}`

// noLimit lifts the per-user limit.
var noLimit = []string{"--per-user-per-minute", "1000000"}

func gzipOf(text string) []byte {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, _ = packer.Write([]byte(text))
	_ = packer.Close()
	return packed.Bytes()
}

// wantProblem checks the status and the whole error envelope.
func wantProblem(t *testing.T, answer apptest.Answer, status int, code string) {
	t.Helper()
	id := answer.Header.Get("X-Request-Id")
	if answer.Status != status || answer.JSON["code"] != code || answer.JSON["message"] == "" || answer.JSON["hint"] == "" ||
		id == "" || answer.JSON["requestId"] != id || len(answer.JSON) != 4 {
		t.Errorf("got %s, want %d %s in the envelope", answer, status, code)
	}
}
