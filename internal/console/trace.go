package console

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/query"
	"github.com/clienterrors/clienterrors/internal/stack"
)

// traces are the two stacks of a report.
type traces struct {
	Stack, Components trace
	// Of names the report, on a page that is not its own.
	Of *query.Report
}

// trace is a stack as it was reported, and its frames.
type trace struct {
	Text string
	// Admin is set for a viewer who can upload maps.
	Admin  bool
	frames []stack.Frame
	err    error
}

// frame is a call site by its best known names.
type frame struct {
	stack.Frame
	Name, Place string
	// Top marks the first frame of the app's own code.
	Top bool
}

// run is a frame of the app's, or some library frames in a row.
type run struct {
	CausedBy string
	Frames   []frame
	Library  bool
	// Open unfolds library frames, when there are no others.
	Open bool
	// Missing lists the maps that the library frames lack.
	Missing []stack.MissingMap
}

func (con *Console) tracesOf(ctx context.Context, who auth.Identity, report query.Report) traces {
	read := func(column *string) trace {
		t := trace{Text: text(column), Admin: who.Admin}
		if t.Text != "" {
			t.frames, t.err = con.config.API.Frames(ctx, who, text(report.AppVersion), t.Text)
		}
		return t
	}
	return traces{Stack: read(report.Stack), Components: read(report.ComponentStack)}
}

// Frames returns the frames, or fails the part of the page that asks.
func (t trace) Frames() ([]frame, error) {
	top := slices.IndexFunc(t.frames, inApp)
	frames := make([]frame, len(t.frames))
	for i, f := range t.frames {
		name, place := f.Function, position(cmp.Or(stack.Path(f.File), f.File), f.Line, f.Column)
		if o := f.Original; o != nil {
			name, place = cmp.Or(o.Function, name), position(o.File, o.Line, o.Column)
		}
		frames[i] = frame{f, cmp.Or(name, "(anonymous)"), place, i == top}
	}
	return frames, t.err
}

// Runs is Frames with the libraries' folded.
func (t trace) Runs() (runs []run, err error) {
	frames, err := t.Frames()
	open := !slices.ContainsFunc(t.frames, inApp)
	for i, f := range frames {
		if i == 0 || f.InApp || frames[i-1].InApp || f.CausedBy != "" {
			runs = append(runs, run{CausedBy: f.CausedBy, Library: !f.InApp, Open: open})
		}
		last := &runs[len(runs)-1]
		last.Frames, last.Missing = append(last.Frames, f), addMissing(last.Missing, f.Frame)
	}
	return runs, err
}

// Unparsed reports whether the text is all that there is to show.
func (t trace) Unparsed() bool { return len(t.frames) == 0 }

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

func position(file string, line, column int) string {
	switch {
	case line == 0:
		return file
	case column == 0:
		return fmt.Sprintf("%s:%d", file, line)
	}
	return fmt.Sprintf("%s:%d:%d", file, line, column)
}
