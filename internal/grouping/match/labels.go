package match

import (
	"fmt"
	"path"
	"strings"

	"github.com/clienterrors/clienterrors/internal/stack"
)

func culprit(b *blame) string {
	if !b.placed {
		return ""
	}
	function, file, _ := nameOf(b.frames()[0])
	return label(function, file)
}

// caller lists all but the title and the culprit that has a part in the bug's identity,
// as in "total (src/cart.js) ← checkout (src/pay.js) · POST /api/orders 500".
func caller(t *stack.Trace, f *fault, b *blame, r *request) string {
	var calls, parts []string
	if frames := b.frames(); b.placed {
		for _, frame := range frames[1:min(len(frames), f.depth())] {
			function, file, position := nameOf(frame)
			if function == "" {
				file += position
			}
			calls = append(calls, label(function, file))
		}
	}
	if calls != nil {
		parts = append(parts, strings.Join(calls, " ← "))
	}
	if r.endpoint != "" {
		parts = append(parts, r.String())
	}
	if r.routeCounts(f, b.placed) && t.Route != "" {
		parts = append(parts, "on "+string(stack.AppendSection(nil, t.Route)))
	}
	if !strings.Contains(title(f)+r.String(), t.ErrorCode) || r.endpoint == "" && !strings.Contains(title(f), t.ErrorCode) {
		parts = append(parts, "code "+t.ErrorCode)
	}
	for _, value := range fingerprintOf(t, b) {
		if value != "" {
			parts = append(parts, firstLine(value))
		}
	}
	return strings.Join(parts, " · ")
}

// nameOf returns a frame's function, file and position as a reader knows them: from
// the source if the frame is mapped, and else without the names that a minifier made up.
func nameOf(f stack.Frame) (function, file, position string) {
	if o := f.Original; o != nil {
		return o.Function, o.File, fmt.Sprintf(":%d", o.Line)
	}
	function, file = lastingName(f.Function), strings.TrimPrefix(path.Base("/"+stack.Path(f.File)), "/")
	if wasmIndex.MatchString(f.Function) {
		function = f.Function
	}
	return function, file, fmt.Sprintf(":%d:%d", f.Line, f.Column)
}

func label(function, file string) string {
	if function == "" || file == "" {
		return function + file
	}
	return function + " (" + file + ")"
}
