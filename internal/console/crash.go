package console

import (
	"context"
	"slices"

	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/query"
	"github.com/clienterrors/clienterrors/internal/sourcemap"
	"github.com/clienterrors/clienterrors/internal/stack"
	"github.com/clienterrors/clienterrors/internal/store"
)

// stepsShown is how many of the last breadcrumbs are shown before the rest are unfolded.
const stepsShown = 10

// crash is a report with its two stacks and its trail, ready to be shown.
type crash struct {
	reportView
	StackTrace, ComponentTrace trace
	// EarlierSteps and LastSteps together are the trail.
	EarlierSteps, LastSteps []query.TrailStep
	mapped                  sourcemap.Mapped
}

// trace is a stack as it was reported, and its frames.
type trace struct {
	Text string
	// Admin is set for a viewer who can upload maps.
	Admin  bool
	frames []stack.Frame
	// err says why there are no frames. The rest of the page does without them.
	err error
}

// frame is a call site by its best known names.
type frame struct {
	stack.Frame
	Name, Place string
	// Top marks the first frame of the app's own code.
	Top bool
}

// frameRun is one frame of the app's own, or several library frames in a row.
type frameRun struct {
	CausedBy string
	Frames   []frame
	Library  bool
	// Open unfolds library frames, when there are no others.
	Open bool
	// Missing lists the maps that the library frames lack.
	Missing []stack.MissingMap
}

func (con *Console) crashOf(ctx context.Context, who auth.Identity, report store.Report) crash {
	mapped, err := con.config.Query.Frames(ctx, who, report)
	steps := query.Trail(report)
	folded := max(0, len(steps)-stepsShown)
	return crash{
		reportView: reportView{report}, mapped: mapped, EarlierSteps: steps[:folded], LastSteps: steps[folded:],
		StackTrace:     trace{report.Stack, who.Admin, mapped.Stack, err},
		ComponentTrace: trace{report.ComponentStack, who.Admin, mapped.Components, err},
	}
}

// Frames returns the frames, or fails the part of the page that asks.
func (t trace) Frames() ([]frame, error) {
	top := slices.IndexFunc(t.frames, inApp)
	frames := make([]frame, len(t.frames))
	for i, f := range t.frames {
		name, place := query.CallSite(f)
		frames[i] = frame{f, name, place, i == top}
	}
	return frames, t.err
}

// Runs returns the frames with those of libraries gathered, so that they can be folded.
func (t trace) Runs() (runs []frameRun, err error) {
	frames, err := t.Frames()
	open := !slices.ContainsFunc(t.frames, inApp)
	for i, f := range frames {
		if i == 0 || f.InApp || frames[i-1].InApp || f.CausedBy != "" {
			runs = append(runs, frameRun{CausedBy: f.CausedBy, Library: !f.InApp, Open: open})
		}
		last := &runs[len(runs)-1]
		last.Frames, last.Missing = append(last.Frames, f), addMissing(last.Missing, f.Frame)
	}
	return runs, err
}

// Unparsed reports whether the text is all that there is to show.
func (t trace) Unparsed() bool { return len(t.frames) == 0 }

// HasOriginals reports whether a map has placed any of the app's frames. The maps that are
// still missing are then most likely those of libraries, and are no cause for a warning.
func (t trace) HasOriginals() bool {
	return slices.ContainsFunc(t.frames, func(f stack.Frame) bool { return f.InApp && f.Original != nil })
}

// Missing lists the maps that the app's own frames lack.
func (t trace) Missing() (missing []stack.MissingMap) {
	for _, f := range t.frames {
		if f.InApp {
			missing = addMissing(missing, f)
		}
	}
	return missing
}

func addMissing(missing []stack.MissingMap, f stack.Frame) []stack.MissingMap {
	if f.MissingMap == nil || slices.Contains(missing, *f.MissingMap) {
		return missing
	}
	return append(missing, *f.MissingMap)
}

func inApp(f stack.Frame) bool { return f.InApp }
