package retention_test

import (
	"log/slog"
	"math/rand/v2"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/localpg"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

func TestTheBuiltInDatabaseRefusesReportsBeforeItsDiskIsFull(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	disk := testkit.SmallDisk(t, 112)
	dataDir := filepath.Join(disk, "data")
	s := apptest.StartOn(t, "", "--data-dir", dataDir, "--per-user-per-minute", "1000000")
	server, err := localpg.OpenScratch(t.Context(), dataDir, slog.New(slog.DiscardHandler))
	testkit.Must(t, err)
	defer server.Close()

	// send posts reports that take much space, until one is refused or n are stored.
	send := func(n int) (stored int, last apptest.Answer) {
		for ; stored < n; stored++ {
			if last = s.Post("ada", map[string]any{"scope": "s", "message": "m", "stack": incompressible(), "componentStack": incompressible()}); !last.Accepted() {
				break
			}
		}
		return stored, last
	}
	awaitHealth := func(want string) {
		t.Helper()
		apptest.Eventually(t, want, func() bool { return strings.Contains(s.Get(s.Ops+"/health", "").Body, want) })
	}
	awaitRefusal := func() {
		t.Helper()
		if _, last := send(100_000); last.Status != http.StatusServiceUnavailable || last.Header.Get("Retry-After") == "" {
			t.Fatalf("got %s", last)
		}
		awaitHealth("out of space")
		if len(s.Reports("limit=1")) != 1 || !strings.Contains(s.Log.String(), "MB of space free") {
			t.Error("reading fails, or the log does not name the space")
		}
	}
	awaitResumption := func() {
		t.Helper()
		apptest.Eventually(t, "a report to be taken", func() bool { _, last := send(1); return last.Accepted() })
		if stored, last := send(100); stored < 100 {
			t.Fatalf("after %d reports: %s", stored, last)
		}
	}

	// Another program fills the disk, and frees it again.
	send(1)
	release := testkit.FillDisk(t, disk)
	awaitRefusal()
	release()
	awaitResumption()

	// Reports fill it. Deleting the older ones gives nothing back to the disk, yet makes room.
	awaitRefusal()
	if free := s.Metric("clienterrors_disk_free_bytes"); free < 16<<20 || s.Metric("clienterrors_database_size_bytes") == 0 {
		t.Errorf("%v bytes are left, or the size is not measured", free)
	}
	testkit.SQL(t, server.URL(), `DELETE FROM assistant_client_error WHERE id < (SELECT max(id) * 3 / 4 FROM assistant_client_error)`)
	awaitResumption()
	awaitRefusal()
	if log := s.Log.String(); strings.Contains(log, "has stopped") {
		t.Error("PostgreSQL died")
	}
}

// incompressible returns 4,000 random Chinese characters, which take 12 kB.
func incompressible() string {
	text := make([]rune, 4000)
	for i := range text {
		text[i] = 0x4e00 + rand.Int32N(20_000)
	}
	return string(text)
}
