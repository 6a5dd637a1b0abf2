package format_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/format"
	"github.com/clienterrors/clienterrors/internal/problem"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

type capturedRequest struct{ Name, Method, Body string }

// capturedPosts reads the POSTs of a file in testdata/requests.
func capturedPosts(t testing.TB, file string) []capturedRequest {
	requests := testkit.ReadLines[capturedRequest](t, "../../testdata/requests/"+file)
	return slices.DeleteFunc(requests, func(r capturedRequest) bool { return r.Method != "POST" })
}

func wantRefusal(t *testing.T, err error, code problem.Code, says string) {
	t.Helper()
	if p, ok := errors.AsType[*problem.Error](err); !ok || p.Code != code || !strings.Contains(p.Message, says) {
		t.Errorf("got %v, want a %s that says %q", err, code, says)
	}
}

// checkBatch holds what must be true of any body's outcome.
func checkBatch(t *testing.T, body []byte, batch format.Batch, err error, skips []string) {
	if _, ok := errors.AsType[*problem.Error](err); err != nil && (!ok || len(batch.Reports) > 0) {
		t.Fatalf("error %v, with %d reports", err, len(batch.Reports))
	}
	if len(batch.Reports) > format.MaxBatch {
		t.Errorf("%d reports", len(batch.Reports))
	}
	for kind := range batch.Skipped {
		if !slices.Contains(skips, kind) {
			t.Errorf("skipped an item as %q", kind)
		}
	}
	for _, r := range batch.Reports {
		// A broken byte may grow to the three of U+FFFD.
		if ingest.IsBlank(r.Scope) || ingest.IsBlank(r.Message) || len(r.Stack) > 6*len(body)+100 {
			t.Errorf("bad report %+v", r)
		}
	}
}
