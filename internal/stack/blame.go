package stack

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
)

// v8Frames is how many frames Chromium keeps. The other engines' further frames
// would tell their reports from its.
const v8Frames = 10

// view is a way to look at frames: as they were reported, or through source maps.
type view struct {
	inApp func(Frame) bool
	place func(Frame) place
}

var (
	built = view{
		inApp: func(f Frame) bool { return !IsLibrary(f.File) },
		place: func(f Frame) place {
			file := Path(f.File)
			if strings.Contains(f.File, "://") && !IsScript(file) {
				file = "page" // an inline script, under any route
			}
			return place{
				File: hash(path.Base(file)), Code: hash(chunkName(file)), Function: hash(lastingName(f.Function)),
				Line: int32(f.Line), Column: int32(f.Column),
			}
		},
	}
	// doubtful takes in the scripts that only their name makes a library's.
	doubtful = view{
		inApp: func(f Frame) bool { return !IsLibrarySource(f.File) && (f.Original == nil || f.InApp) },
		place: built.place,
	}
	source = view{
		inApp: func(f Frame) bool { return f.InApp && f.Original != nil },
		place: func(f Frame) place {
			o := f.Original
			return place{
				File: hash(o.File), Code: hash(notCode.ReplaceAllString(o.text(), "")), Function: hash(o.Function),
				Line: int32(o.Line), Column: int32(o.Column),
			}
		},
	}
	// notCode is what a formatter or a comment may change in a line.
	notCode = regexp.MustCompile(`\s//.*|[\s;,'"]`)
	// superCall is a line that makes an object on behalf of a subclass.
	superCall = regexp.MustCompile(`\bsuper\(|\bclass\b.*\bextends\b`)
)

// blame returns the frames that a bug is known by: the first run of the app's own
// or, if there is none, the component that was rendering.
func (v view) blame(f fault, frames, components []Frame) []Frame {
	if cause := slices.IndexFunc(frames, func(f Frame) bool { return f.CausedBy != "" }); cause >= 0 {
		frames = frames[:cause]
	}
	if f.family == recursion {
		if cycle := v.cycle(frames[:min(len(frames), maxDepth)]); cycle != nil {
			return cycle
		}
	}
	var run []Frame
	for _, frame := range frames[:min(len(frames), v8Frames)] {
		switch {
		case frame.File == "" || run == nil && makesError(frame, f.name):
		case v.inApp(frame):
			// How deep a recursion went does not count.
			if !slices.ContainsFunc(run, func(f Frame) bool { return f.File == frame.File && f.Line == frame.Line && f.Column == frame.Column }) {
				run = append(run, frame)
			}
		case run != nil:
			return run
		}
	}
	if run == nil {
		return v.component(components)
	}
	return run
}

// cycle returns one frame of an endless recursion, the same wherever the stack ran out.
func (v view) cycle(frames []Frame) []Frame {
	seen := map[place]bool{}
	var repeated []Frame
	for _, f := range frames {
		if f.File != "" && v.inApp(f) {
			if seen[v.place(f)] {
				repeated = append(repeated, f)
			}
			seen[v.place(f)] = true
		}
	}
	if repeated == nil {
		return nil
	}
	return []Frame{slices.MinFunc(repeated, func(a, b Frame) int {
		p, q := v.place(a), v.place(b)
		return cmp.Or(cmp.Compare(p.File, q.File), p.compare(q))
	})}
}

// component skips the host elements, such as "div", that have no place.
func (v view) component(components []Frame) []Frame {
	for _, f := range components {
		named := lastingName(f.Function) != "" && f.Function != strings.ToLower(f.Function)
		if (f.Line > 0 || named) && v.inApp(f) {
			return []Frame{f}
		}
	}
	return nil
}

func (v view) places(frames []Frame) (p places) {
	for i, f := range frames[:min(len(frames), len(p))] {
		p[i] = v.place(f)
	}
	return p
}

// makesError reports whether a frame is the constructor of an Error subclass, which
// Firefox and Safari put on top, and Chromium leaves out.
func makesError(f Frame, errorName string) bool {
	if o := f.Original; o != nil && strings.HasSuffix(o.Function, ".constructor") {
		return superCall.MatchString(o.text())
	}
	return errorName != "" && (f.Function == errorName || f.Original != nil && f.Original.Function == errorName)
}

// lastingName returns a function's name as all engines have it, or "" if it is
// anonymous or a minifier's.
func lastingName(function string) string {
	name := function[strings.LastIndexAny(function, "./ ")+1:]
	if isMinified(name) || strings.ContainsAny(name, "<[") || strings.Trim(name, "0123456789") == "" {
		return ""
	}
	return name
}

// text is the source line, if the map holds it.
func (o *Original) text() string {
	for _, line := range o.Context {
		if line.Line == o.Line {
			return line.Text
		}
	}
	return ""
}
