package sourcemap

import (
	"context"

	"github.com/clienterrors/clienterrors/internal/stack"
)

// Release is the source maps of one app version at one time.
type Release struct {
	// Revision rises with each change to the version's maps. It is 0 when there are none.
	Revision int64

	resolver   *Resolver
	appVersion string
	scripts    catalog
}

// Fingerprint describes a report of this version with the help of its maps.
func (r *Release) Fingerprint(ctx context.Context, t stack.Trace) (stack.Print, error) {
	frames, err := r.frames(ctx, t.Stack)
	if err != nil {
		return stack.Print{}, err
	}
	components, err := r.frames(ctx, t.ComponentStack)
	return stack.Fingerprint(t, frames, components), err
}

func (r *Release) frames(ctx context.Context, stackText string) ([]stack.Frame, error) {
	frames := stack.Frames(stackText)
	var file string
	var m *Map
	for i := range frames {
		f := &frames[i]
		if f.Line == 0 || f.Column == 0 {
			continue
		}
		if next := stack.Path(f.File); next != file {
			var err error
			if m, err = r.mapOf(ctx, next); err != nil {
				return nil, err
			}
			file = next
		}
		switch {
		case m == nil && stack.IsScript(file) && !stack.IsLibrarySource(f.File):
			f.MissingMap = &stack.MissingMap{File: file, AppVersion: r.appVersion}
		case m != nil && !m.apply(f):
			f.InApp = false // the bundler's own glue
		}
	}
	return frames, nil
}

func (r *Release) mapOf(ctx context.Context, file string) (*Map, error) {
	s, ok := r.scripts.find(file)
	if !ok {
		return nil, nil
	}
	return r.resolver.load(ctx, r.appVersion, s)
}
