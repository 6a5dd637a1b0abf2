package sourcemap

import (
	"context"
	"crypto/sha1" //nolint:gosec // Sentry's protocol names chunks by SHA-1
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"sort"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/internal/problem"
)

const (
	// MaxChunkSize bounds one chunk of an archive.
	MaxChunkSize = 4 << 20
	// These bound all the chunks that are waiting in the database.
	maxStoredChunks     = 20_000
	maxStoredChunkBytes = 4 << 30

	// chunkLifetime is how long a chunk waits for the rest of its archive.
	chunkLifetime = time.Hour
	// usedChunkLifetime lets a tool ask again about an archive that has been read.
	usedChunkLifetime = 2 * time.Minute
	// readAheadBytes of an archive are fetched at a time.
	readAheadBytes = 1 << 20
)

var (
	errChunkTooLarge = problem.New(problem.TooLarge, "A chunk is over 4 MiB.", "Keep to the chunkSize that GET chunk-upload gives.")
	errChunkChecksum = problem.New(problem.Validation, "A chunk does not match the SHA-1 that is its name.", "Upload it again.")
	errChunksFull    = problem.New(problem.Unavailable, "4 GiB or 20,000 chunks of other uploads are waiting to be assembled.",
		"Try again later. Chunks expire after an hour.")
	errChunkExpired = problem.New(problem.Unavailable, "A chunk expired while its archive was being read.", "Upload again.")
)

// PutChunk stores one chunk of an archive under its checksum, which is its SHA-1 in hex.
func (r *Receiver) PutChunk(ctx context.Context, checksum string, body io.Reader) error {
	received, sum := r.budget.newBuffer(), sha1.New() //nolint:gosec // see the import
	defer received.release()
	switch size, err := io.Copy(io.MultiWriter(received, sum), io.LimitReader(body, MaxChunkSize+1)); {
	case err != nil:
		return asProblem(err)
	case size > MaxChunkSize:
		return errChunkTooLarge
	case hex.EncodeToString(sum.Sum(nil)) != checksum:
		return errChunkChecksum
	}

	if err := r.storing.Acquire(ctx, 1); err != nil {
		return err
	}
	defer r.storing.Release(1)
	s := r.resolver.store
	if err := s.deleteExpiredChunks(ctx); err != nil {
		return err
	}
	if err := s.db.CheckSpace(ctx); err != nil {
		return err
	}
	stored, err := s.db.Pool.Exec(ctx, `
		INSERT INTO clienterrors_upload_chunks (checksum, data, expires_at)
		SELECT $1, coalesce($2::bytea, ''), now() + $3::interval
		WHERE (SELECT count(*) < $4 AND coalesce(sum(octet_length(data)), 0) < $5 FROM clienterrors_upload_chunks)
		ON CONFLICT (checksum) DO UPDATE SET expires_at = excluded.expires_at`,
		checksum, received.bytes(), chunkLifetime, maxStoredChunks, maxStoredChunkBytes)
	if err != nil {
		return fmt.Errorf("storing a chunk: %w", err)
	}
	if stored.RowsAffected() == 0 {
		return errChunksFull
	}
	return nil
}

func (s *Store) deleteExpiredChunks(ctx context.Context) error {
	_, err := s.db.Pool.Exec(ctx, `
		DELETE FROM clienterrors_upload_chunks WHERE checksum IN (
			SELECT checksum FROM clienterrors_upload_chunks WHERE expires_at < now() FOR UPDATE SKIP LOCKED)`)
	if err != nil {
		return fmt.Errorf("deleting expired chunks: %w", err)
	}
	return nil
}

// keepChunks sets the time that some chunks have left, and returns the sizes of those that are stored.
func (s *Store) keepChunks(ctx context.Context, checksums []string, lifetime time.Duration) (map[string]int64, error) {
	rows, _ := s.db.Pool.Query(ctx, `
		UPDATE clienterrors_upload_chunks SET expires_at = now() + $2::interval WHERE checksum IN (
			SELECT checksum FROM clienterrors_upload_chunks WHERE checksum = ANY ($1) ORDER BY checksum FOR UPDATE)
		RETURNING checksum, octet_length(data)`, checksums, lifetime)
	sizes := map[string]int64{}
	var checksum string
	var size int64
	if _, err := pgx.ForEachRow(rows, []any{&checksum, &size}, func() error { sizes[checksum] = size; return nil }); err != nil {
		return nil, fmt.Errorf("looking up chunks: %w", err)
	}
	return sizes, nil
}

// An Archive is a list of stored chunks, read as one file. It holds a megabyte in memory
// however large it is, and needs no disk. It is for one goroutine.
type Archive struct {
	ctx       context.Context // of the request, since io.ReaderAt takes none
	store     *Store
	checksums []string
	// starts holds the offset of each chunk, and then the size of the whole.
	starts []int64

	window      []byte
	windowStart int64
	err         error
}

// OpenArchive returns the archive that some chunks make up, or else those that are not stored yet.
func (r *Receiver) OpenArchive(ctx context.Context, checksums []string) (a *Archive, missing []string, err error) {
	sizes, err := r.resolver.store.keepChunks(ctx, checksums, chunkLifetime)
	if err != nil {
		return nil, nil, err
	}
	a = &Archive{ctx: ctx, store: r.resolver.store, checksums: checksums, starts: []int64{0}}
	for _, checksum := range checksums {
		size, stored := sizes[checksum]
		if !stored {
			missing = append(missing, checksum)
		}
		a.starts = append(a.starts, a.Size()+size)
	}
	if len(missing) > 0 {
		return nil, missing, nil
	}
	return a, nil, nil
}

// Size is the archive's length in bytes.
func (a *Archive) Size() int64 { return a.starts[len(a.starts)-1] }

// Err returns the database's failure, if a read met one. The archive is then not to blame.
func (a *Archive) Err() error { return a.err }

// ReadAt implements io.ReaderAt.
func (a *Archive) ReadAt(p []byte, offset int64) (n int, err error) {
	for n < len(p) && a.err == nil {
		at := offset + int64(n)
		switch {
		case at < 0 || at >= a.Size():
			return n, io.EOF
		case at < a.windowStart || at >= a.windowStart+int64(len(a.window)):
			a.err = a.fetch(at)
		default:
			n += copy(p[n:], a.window[at-a.windowStart:])
		}
	}
	return n, a.err
}

// fetch moves the window to an offset.
func (a *Archive) fetch(offset int64) error {
	chunk := sort.Search(len(a.starts), func(i int) bool { return a.starts[i] > offset }) - 1
	a.windowStart = offset
	err := a.store.db.Pool.QueryRow(a.ctx, `SELECT substring(data FROM $2::int + 1 FOR $3::int) FROM clienterrors_upload_chunks WHERE checksum = $1`,
		a.checksums[chunk], offset-a.starts[chunk], readAheadBytes).Scan(&a.window)
	if errors.Is(err, pgx.ErrNoRows) {
		return errChunkExpired
	} else if err != nil {
		return fmt.Errorf("reading a chunk: %w", err)
	}
	return nil
}

// Discard lets the archive's chunks expire soon.
func (a *Archive) Discard() error {
	_, err := a.store.keepChunks(a.ctx, a.checksums, usedChunkLifetime)
	return err
}
