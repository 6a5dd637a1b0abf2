package console

import (
	"slices"
	"testing"
	"time"

	"github.com/clienterrors/clienterrors/internal/stack"
)

func TestWording(t *testing.T) {
	for _, c := range [][2]string{
		{number(999), "999"}, {number(1234567), "1,234,567"},
		{percent(1, 1000), "<1%"}, {percent(999, 1000), "99%"}, {percent(1, 3), "33%"}, {percent(3, 3), "100%"},
		{ago(-time.Second), "just now"}, {ago(59 * time.Minute), "59 min ago"}, {ago(47 * time.Hour), "47 h ago"}, {ago(72 * time.Hour), "3 days ago"},
		{splitHeading("TypeError: a: b").Message, "a: b"}, {splitHeading("Not found: a").Name, ""},
		{plural(1, "user"), "1 user"}, {plural(1200, "user"), "1,200 users"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestLibraryFramesFoldUpToACause(t *testing.T) {
	app, library := stack.Frame{InApp: true}, stack.Frame{}
	runs, _ := trace{frames: []stack.Frame{library, app, app, library, library, {CausedBy: "Error: x"}, library}}.Runs()
	var sizes []int
	for _, r := range runs {
		sizes = append(sizes, len(r.Frames))
	}
	if !slices.Equal(sizes, []int{1, 1, 1, 2, 2}) || runs[0].Open || !runs[1].Frames[0].Top || runs[2].Frames[0].Top || runs[4].CausedBy == "" {
		t.Errorf("got %+v", runs)
	}
	if runs, _ = (trace{frames: []stack.Frame{library}}).Runs(); !runs[0].Open {
		t.Error("the only frames are folded")
	}
}
