package sourcemap

import (
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/maypok86/otter/v2"
	"golang.org/x/sync/semaphore"

	"github.com/clienterrors/clienterrors/internal/stack"
	"github.com/clienterrors/clienterrors/internal/store"
)

const (
	// cacheBytes bounds the parsed maps in memory. A map of 22 MB takes about 11 MiB.
	cacheBytes  = 192 << 20
	loadTimeout = 30 * time.Second
)

// Resolver applies the stored source maps to reports. It asks the database which maps
// there are, and caches them by digest, so it is never stale whichever replica took an upload.
type Resolver struct {
	// Links give the app's own frames their URL. Set them before the first use.
	Links Links

	store *Store
	// cache holds nil for a stored map that cannot be read.
	cache *otter.Cache[string, *Map]
	// parsing lets one map at a time be parsed, for the cache or for an upload.
	// Parsing takes about three times the map's size in memory.
	parsing *semaphore.Weighted
}

// NewResolver returns a Resolver with an empty cache.
func NewResolver(db *store.Store) *Resolver {
	return &Resolver{
		store:   NewStore(db),
		parsing: semaphore.NewWeighted(1),
		cache: otter.Must(&otter.Options[string, *Map]{
			MaximumWeight: cacheBytes,
			Weigher: func(digest string, m *Map) uint32 {
				if m == nil {
					return uint32(len(digest))
				}
				return uint32(min(m.size(), math.MaxInt32))
			},
		}),
	}
}

// Mapped holds the frames of a report's stack and of its component stack.
type Mapped struct{ Stack, Components []stack.Frame }

// WithoutSource returns the frames as users who are not admins may see them.
func (m Mapped) WithoutSource() Mapped {
	return Mapped{withoutSource(m.Stack), withoutSource(m.Components)}
}

func withoutSource(frames []stack.Frame) []stack.Frame {
	frames = slices.Clone(frames)
	for i, f := range frames {
		if f.Original != nil {
			original := *f.Original
			original.Context = nil
			frames[i].Original = &original
		}
	}
	return frames
}

// framesByScript holds frames that have a position, by the script that they are in.
type framesByScript map[Script][]*stack.Frame

// add reads the frames of a report, and files each under its script.
func (scripts framesByScript) add(t stack.Trace) Mapped {
	mapped := Mapped{stack.Frames(t.Stack), stack.Frames(t.ComponentStack)}
	for _, frames := range [][]stack.Frame{mapped.Stack, mapped.Components} {
		for i, f := range frames {
			if f.Line > 0 && f.Column > 0 {
				script := Script{App: t.App, AppVersion: t.AppVersion, File: stack.Path(f.File), DebugID: normalDebugID(t.DebugIDs[f.File])}
				scripts[script] = append(scripts[script], &frames[i])
			}
		}
	}
	return mapped
}

// Map returns a report's frames, with their originals and the source around them.
func (r *Resolver) Map(ctx context.Context, t stack.Trace) (Mapped, error) {
	mapped, err := r.MapAll(ctx, []stack.Trace{t})
	if err != nil {
		return Mapped{}, err
	}
	return mapped[0], nil
}

// MapAll is Map for many reports. It goes map by map, so that each is read at most
// once even when they do not all fit in the cache.
func (r *Resolver) MapAll(ctx context.Context, traces []stack.Trace) ([]Mapped, error) {
	mapped, scripts := make([]Mapped, len(traces)), framesByScript{}
	for i, t := range traces {
		mapped[i] = scripts.add(t)
	}
	if len(scripts) == 0 {
		return mapped, nil
	}
	stored, err := r.store.catalog(ctx, maps.Keys(scripts))
	if err != nil {
		return nil, err
	}

	scriptsOf := map[*storedMap][]Script{}
	for script, frames := range scripts {
		if found, reason := stored.find(script); found != nil {
			scriptsOf[found] = append(scriptsOf[found], script)
		} else {
			markMissing(frames, script, reason)
		}
	}
	for found, users := range scriptsOf {
		m, err := r.load(ctx, found)
		if err != nil {
			return nil, err
		}
		for _, script := range users {
			if m == nil {
				markMissing(scripts[script], script, reasonUnreadable)
				continue
			}
			for _, f := range scripts[script] {
				if !m.apply(f) {
					f.InApp = false // the bundler's own code, between the modules
				} else if f.InApp && len(r.Links) > 0 {
					f.Original.URL = r.Links.to(script, f.Original)
				}
			}
		}
	}
	return mapped, nil
}

// markMissing has the frames of a script ask for its map.
func markMissing(frames []*stack.Frame, s Script, reason string) {
	missing := missingMap(frames[0], s, reason)
	for _, f := range frames {
		f.MissingMap = missing
	}
}

// missingMap says what to upload for a frame, or is nil if the team would have no map
// of it: as for a page's inline script, a browser extension or a public CDN's library.
func missingMap(f *stack.Frame, s Script, reason string) *stack.MissingMap {
	if s.DebugID == "" && (!stack.IsScript(s.File) || stack.IsLibrarySource(f.File)) {
		return nil
	}
	return &stack.MissingMap{File: s.File, App: s.App, AppVersion: s.AppVersion, DebugID: s.DebugID, Reason: reason}
}

// load returns a parsed map, or nil if it cannot be read or has just been deleted.
func (r *Resolver) load(ctx context.Context, stored *storedMap) (*Map, error) {
	m, err := r.cache.Get(ctx, stored.digest, otter.LoaderFunc[string, *Map](func(ctx context.Context, _ string) (*Map, error) {
		// Other callers wait for this load, so it goes on when the one that started it gives up.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), loadTimeout)
		defer cancel()
		if err := r.parsing.Acquire(ctx, 1); err != nil {
			return nil, err
		}
		defer r.parsing.Release(1)
		gzipped, err := r.store.gzipped(ctx, stored.revision)
		if err != nil {
			return nil, err
		} else if gzipped == nil {
			return nil, otter.ErrNotFound
		}
		data, _ := gunzip(gzipped) // a failure leaves no data, which is no map either
		m, _ := Parse(data)
		return m, nil
	}))
	if errors.Is(err, otter.ErrNotFound) {
		return nil, nil
	}
	return m, err
}
