package sourcemap

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"math"

	"github.com/maypok86/otter/v2"
	"golang.org/x/sync/semaphore"

	"github.com/clienterrors/clienterrors/internal/stack"
	"github.com/clienterrors/clienterrors/internal/store"
)

const (
	// cacheBytes bounds the parsed maps in memory, and catalogScripts the lists of scripts.
	cacheBytes     = 256 << 20
	catalogScripts = 100_000
	// parsers is how many maps are read at once, for uploads and for the cache each.
	parsers = 2
)

// Resolver stores source maps and applies them. Its caches are keyed by revision
// and by digest, so they are never stale, whichever replica took an upload.
type Resolver struct {
	store    *Store
	catalogs *otter.Cache[revision, catalog]
	maps     *otter.Cache[string, *Map]
	// These bound how many maps are being read, and so the memory that they take.
	uploads, loads *semaphore.Weighted
}

type revision struct {
	appVersion string
	number     int64
}

// NewResolver returns a Resolver with empty caches.
func NewResolver(db *store.Store) *Resolver { return newResolver(NewStore(db), cacheBytes) }

func newResolver(store *Store, cacheBytes uint64) *Resolver {
	return &Resolver{
		store: store, uploads: semaphore.NewWeighted(parsers), loads: semaphore.NewWeighted(parsers),
		catalogs: otter.Must(&otter.Options[revision, catalog]{
			MaximumWeight: catalogScripts,
			Weigher:       func(_ revision, c catalog) uint32 { return uint32(len(c)) + 1 },
		}),
		maps: otter.Must(&otter.Options[string, *Map]{
			MaximumWeight: cacheBytes,
			Weigher:       func(_ string, m *Map) uint32 { return uint32(min(m.size(), math.MaxInt32)) },
		}),
	}
}

// Release returns a version's maps as they are now.
func (r *Resolver) Release(ctx context.Context, appVersion string) (*Release, error) {
	release := &Release{resolver: r, appVersion: appVersion}
	var err error
	if release.Revision, err = r.store.SourceMapRevision(ctx, appVersion); err != nil || release.Revision == 0 {
		return release, err
	}
	release.scripts, err = r.catalogs.Get(ctx, revision{appVersion, release.Revision},
		shared(r.loads, func(ctx context.Context, _ revision) (catalog, error) {
			digests, err := r.store.SourceMapDigests(ctx, appVersion)
			return newCatalog(digests), err
		}))
	return release, err
}

// Frames returns a stack's frames with their originals, but no source text.
func (r *Resolver) Frames(ctx context.Context, appVersion, stackText string) ([]stack.Frame, error) {
	frames, err := r.FramesWithSource(ctx, appVersion, stackText)
	for _, f := range frames {
		if f.Original != nil {
			f.Original.Context = nil
		}
	}
	return frames, err
}

// FramesWithSource is Frames with the source around each original, for admins.
func (r *Resolver) FramesWithSource(ctx context.Context, appVersion, stackText string) ([]stack.Frame, error) {
	release, err := r.Release(ctx, appVersion)
	if err != nil {
		return nil, err
	}
	return release.frames(ctx, stackText)
}

// load returns a script's map, or nil if it is gone or cannot be read.
func (r *Resolver) load(ctx context.Context, appVersion string, s script) (*Map, error) {
	m, err := r.maps.Get(ctx, string(s.digest), shared(r.loads, func(ctx context.Context, _ string) (*Map, error) {
		gzipped, err := r.store.SourceMap(ctx, appVersion, s.file, s.digest)
		if err != nil {
			return nil, err
		}
		if m, err := parseGzipped(gzipped); err == nil {
			return m, nil
		}
		return nil, otter.ErrNotFound
	}))
	if errors.Is(err, otter.ErrNotFound) {
		return nil, nil
	}
	return m, err
}

func parseGzipped(gzipped []byte) (*Map, error) {
	unpacked, err := gzip.NewReader(bytes.NewReader(gzipped))
	if err != nil {
		return nil, err
	}
	data, err := readMap(unpacked)
	if err != nil {
		return nil, err
	}
	return Parse(data)
}
