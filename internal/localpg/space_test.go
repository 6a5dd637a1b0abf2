package localpg_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/clienterrors/clienterrors/internal/testkit"
)

func TestOnAFullDiskItStartsOrNamesTheSpace(t *testing.T) {
	testkit.Slow(t)
	disk := testkit.SmallDisk(t, 640)
	dir := filepath.Join(disk, "data")
	server := open(t, dir)
	if wal := testkit.SQL(t, server.URL(), write+"; SHOW max_wal_size")[0][0]; wal != "40MB" && wal != "39MB" {
		t.Errorf("max_wal_size is %s, want a sixteenth of the disk", wal)
	}
	must(t, server.Close())

	testkit.FillDisk(t, disk)
	server = open(t, dir) // the spare file makes room
	wantKept(t, server.URL())
	must(t, server.Close())

	must(t, os.Truncate(filepath.Join(dir, "postgres.log"), 0))
	release := testkit.FillDisk(t, disk)
	_ = wantRefusal(t, dir, "the disk is full", "0 MB of space")
	release()
	wantKept(t, open(t, dir).URL())
}
