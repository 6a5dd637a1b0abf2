package testkit

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"testing"
)

// SmallDisk returns a directory that is a file system of its own, of that size.
// The test is skipped where mounting is not permitted.
func SmallDisk(t testing.TB, megabytes int) string {
	t.Helper()
	dir := t.TempDir()
	mount := exec.CommandContext(t.Context(), "mount", "-t", "tmpfs", "-o", fmt.Sprintf("size=%dm", megabytes), "tmpfs", dir)
	if out, err := mount.CombinedOutput(); err != nil {
		t.Skipf("a file system cannot be mounted here: %v: %s", err, out)
	}
	unmount, err := startWatchdog(`umount --lazy "$1"`, dir)
	Must(t, err)
	t.Cleanup(func() { Must(t, unmount.fire()) })
	return dir
}

// FillDisk takes all the free space of a SmallDisk, until release is called.
func FillDisk(t testing.TB, dir string) (release func()) {
	t.Helper()
	filler, err := os.CreateTemp(dir, "filler")
	Must(t, err)
	for zeros := make([]byte, 1<<20); err == nil; {
		_, err = filler.Write(zeros)
	}
	if !errors.Is(err, syscall.ENOSPC) {
		t.Fatal(err)
	}
	Must(t, filler.Close())
	return func() { Must(t, os.Remove(filler.Name())) }
}
