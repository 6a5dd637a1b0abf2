package localpg

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

const (
	megabyte = 1 << 20

	// The write-ahead log (WAL) may take one part in walShare of the space that
	// the database can use. PostgreSQL needs two segments of 16 MB, and a new
	// cluster's configuration gives it usualMaxWAL.
	walShare    = 16
	smallestWAL = 32 * megabyte
	usualMaxWAL = 1024 * megabyte

	// spareFile holds space back for the day that another program fills the disk.
	// A server cannot recover from a crash without room for one more WAL segment.
	spareFile = "postgres.spare"
	spareSize = 20 * megabyte
)

// Disk is the file system of the server under a data directory, which is the string.
type Disk string

// FreeSpace returns the bytes that the server can still take on its disk.
func (d Disk) FreeSpace() (int64, error) { return home{dir: string(d)}.freeSpace() }

// WALSize returns the bytes that the server's write-ahead log takes.
func (d Disk) WALSize() int64 {
	return sizeOf(filepath.Join(home{dir: string(d)}.cluster(), "pg_wal"))
}

func (h home) freeSpace() (int64, error) {
	var disk syscall.Statfs_t
	err := syscall.Statfs(h.cluster(), &disk)
	if errors.Is(err, fs.ErrNotExist) { // it has yet to be created
		err = syscall.Statfs(h.dir, &disk)
	}
	if err != nil {
		return 0, fmt.Errorf("measuring the free space of %s: %w", h.dir, err)
	}
	return int64(disk.Bavail) * int64(disk.Bsize), nil //nolint:unconvert // the types differ by platform
}

// sizeOf adds up the files under dir. It skips those that vanish meanwhile.
func sizeOf(dir string) (size int64) {
	_ = fs.WalkDir(os.DirFS(dir), ".", func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				size += info.Size()
			}
		}
		return nil
	})
	return size
}

// walSettings keep the WAL in proportion to a small disk. On a large one there
// are none, and postgresql.conf decides.
func (h home) walSettings(free int64) []string {
	limit := max((free+sizeOf(h.cluster()))/walShare, smallestWAL)
	if limit >= usualMaxWAL {
		return nil
	}
	return []string{
		fmt.Sprintf("--max_wal_size=%dMB", limit/megabyte),
		fmt.Sprintf("--min_wal_size=%dMB", max(limit/4, smallestWAL)/megabyte),
	}
}

// manageSpare deletes the spare file if the server needs its space to start, and
// writes it if space is plentiful.
func (h home) manageSpare(free int64) error {
	path := h.path(spareFile)
	info, err := os.Stat(path)
	switch {
	case free < spareSize && err == nil:
		return os.Remove(path)
	case free < 8*spareSize || err == nil && info.Size() == spareSize:
		return nil
	}
	spare, err := h.open(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC)
	if err != nil {
		return err
	}
	// The file is written out, since one that is only given a size takes no space.
	zeros := make([]byte, megabyte)
	for written := 0; written < spareSize && err == nil; written += len(zeros) {
		_, err = spare.Write(zeros)
	}
	return errors.Join(err, spare.Close())
}

// explainFullDisk names the lack of space, if that is the likely cause of err.
// The server cannot log it when its log is on the same disk.
func (h home) explainFullDisk(err error) error {
	if err == nil {
		return nil
	}
	if free, statErr := h.freeSpace(); statErr == nil && free < spareSize {
		return fmt.Errorf("the disk is full: %s has %d MB of space left. Free some, but delete nothing in %s: %w", h.dir, free/megabyte, h.cluster(), err)
	}
	return err
}
