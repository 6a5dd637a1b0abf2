package match

import (
	"regexp"
	"slices"
	"strings"

	"github.com/clienterrors/clienterrors/internal/stack"
)

// v8Frames is how many frames Chromium keeps. Frames beyond these would tell the
// other engines' reports from Chromium's.
const v8Frames = 10

// A blame holds the frames that a bug is known by, top first.
type blame struct {
	// reported are chosen by their scripts' names alone, so that they can be compared
	// with those of a release that has no maps. They may well be a bundled library's.
	reported []stack.Frame
	// mapped are those that source maps show to be the app's own.
	mapped []stack.Frame
	// component is the component that was rendering, if there was one.
	component []stack.Frame
	// placed is false if the error has no frame of the app's own.
	placed bool
}

// frames returns the best that is known.
func (b *blame) frames() []stack.Frame {
	if len(b.mapped) > 0 {
		return b.mapped
	}
	return b.reported
}

func findBlame(f *fault, frames, components []stack.Frame) blame {
	frames = throwingFrames(f, frames)
	b := blame{mapped: firstRun(f, frames, isMappedToApp), component: topComponent(components, isInAppScript)}

	switch {
	case f.message.React || f.isFromAxios():
		// The script on top holds a library. If it holds the app too, only a map can tell the two apart.
		b.reported = firstRun(f, frames, func(frame stack.Frame) bool { return isInAppScript(frame) && frame.File != frames[0].File })
	default:
		b.reported = firstRun(f, frames, isInAppScript)
		if b.reported == nil && b.component == nil {
			b.reported = firstRun(f, frames, mayBeInApp)
		}
	}
	if b.reported == nil {
		b.reported = b.component
	}
	if b.mapped == nil {
		b.mapped = topComponent(components, isMappedToApp)
	}
	b.placed = b.mapped != nil || slices.ContainsFunc(b.reported, mayBeInApp)
	return b
}

func isMappedToApp(f stack.Frame) bool { return f.InApp && f.Original != nil }

func isInAppScript(f stack.Frame) bool { return !stack.IsLibrary(f.File) }

// mayBeInApp is false only for a frame that is surely a library's. A script's name is
// no proof: "vendors.js" may be the app's page that lists vendors.
func mayBeInApp(f stack.Frame) bool {
	return !stack.IsLibrarySource(f.File) && (f.Original == nil || f.InApp)
}

// errorHandler matches the names of functions that catch errors from anywhere in an app.
var errorHandler = regexp.MustCompile(`(?i)(?:^|[./])(?:handleError|(?:global)?errorHandler|onerror|(?:on|handle)UnhandledRejection` +
	`|(?:capture|report|log)(?:Error|Exception)|(?:to|ensure|normalize)Error)$`)

// throwingFrames returns the frames that say where an error was thrown. Those of its
// causes do not, nor do those of a handler that made up an Error for what it had caught.
func throwingFrames(f *fault, frames []stack.Frame) []stack.Frame {
	if f.message.Opaque {
		return nil
	}
	if cause := slices.IndexFunc(frames, func(frame stack.Frame) bool { return frame.CausedBy != "" }); cause >= 0 {
		frames = frames[:cause]
	}
	for !f.inCode && len(frames) > 0 && errorHandler.MatchString(functionOf(frames[0])) {
		frames = frames[1:]
	}
	if !slices.ContainsFunc(frames, func(frame stack.Frame) bool { return frame.InApp }) && f.message.Frames != "" {
		return stack.Frames(f.message.Frames)
	}
	return frames
}

func functionOf(f stack.Frame) string {
	if f.Original != nil {
		return f.Original.Function
	}
	return f.Function
}

// firstRun returns the app's topmost frames, as far as the next frame of a library.
func firstRun(f *fault, frames []stack.Frame, inApp func(stack.Frame) bool) (run []stack.Frame) {
	if f.family == recursion {
		if cycle := cycleFrame(frames[:min(len(frames), stack.MaxDepth)], inApp); cycle != nil {
			return cycle
		}
	}
	for _, frame := range frames[:min(len(frames), v8Frames)] {
		isBuiltIn := frame.File == "" && !wasmIndex.MatchString(frame.Function)
		switch {
		case isBuiltIn || run == nil && constructsError(frame, f.name):
		case inApp(frame):
			// How deep a recursion went does not count.
			if !slices.ContainsFunc(run, func(earlier stack.Frame) bool { return sameCall(earlier, frame) }) {
				run = append(run, frame)
			}
		case run != nil:
			return run
		}
	}
	return run
}

func sameCall(a, b stack.Frame) bool {
	return a.File == b.File && a.Line == b.Line && a.Column == b.Column && (a.Line > 0 || a.Function == b.Function)
}

// cycleFrame returns one frame of an endless recursion: the same one wherever the stack ran out.
func cycleFrame(frames []stack.Frame, inApp func(stack.Frame) bool) []stack.Frame {
	var repeated []stack.Frame
	for i, f := range frames {
		if f.File != "" && inApp(f) && slices.ContainsFunc(frames[:i], func(earlier stack.Frame) bool { return sameCall(earlier, f) }) {
			repeated = append(repeated, f)
		}
	}
	if repeated == nil {
		return nil
	}
	return []stack.Frame{slices.MinFunc(repeated, compareFrames)}
}

// topComponent skips the host elements, such as "div", which have no place in the code.
func topComponent(components []stack.Frame, inApp func(stack.Frame) bool) []stack.Frame {
	for _, f := range components {
		isNamed := lastingName(f.Function) != "" && f.Function != strings.ToLower(f.Function)
		if (f.Line > 0 || isNamed) && inApp(f) {
			return []stack.Frame{f}
		}
	}
	return nil
}

// superCall matches a line that makes an object on behalf of a subclass.
var superCall = regexp.MustCompile(`\bsuper\(|\bclass\b.*\bextends\b`)

// constructsError reports whether a frame is the constructor of an Error subclass,
// which Firefox and Safari put on top of the stack, and Chromium leaves out.
func constructsError(f stack.Frame, errorName string) bool {
	if o := f.Original; o != nil && strings.HasSuffix(o.Function, ".constructor") {
		return superCall.MatchString(sourceLine(o))
	}
	return errorName != "" && (f.Function == errorName || functionOf(f) == errorName)
}
