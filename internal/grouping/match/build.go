package match

import (
	"slices"
	"strconv"

	"github.com/clienterrors/clienterrors/internal/stack"
)

// An element of a Build stands for the script of one blamed frame. Its upper half
// says which script that is in any build: the frame's depth and the script's name
// without its hash. Its lower half says which build: the hashed name or the debug id.

// buildOf leaves out the scripts that do not say which build they are of.
func buildOf(t *stack.Trace, f *fault, b *blame) []int64 {
	build := []int64{}
	frames := b.frames()
	for depth, frame := range frames[:min(len(frames), f.depth())] {
		file := stack.Path(frame.File)
		kind, content := "name", stack.BuildName(file)
		if !namesItsBuild(file) {
			kind, content = "debug id", t.DebugIDs[frame.File]
		}
		if content != "" {
			script := hash(kind, strconv.Itoa(depth), stack.ChunkName(file))
			build = append(build, int64(script)<<32|int64(hash(content)))
		}
	}
	return build
}

// Rebuilt reports whether build comes from a script that has been built again.
// seen holds the elements of every Build that the bug has had under the same version.
func Rebuilt(seen, build []int64) bool {
	return slices.ContainsFunc(build, func(element int64) bool {
		sameScript := func(other int64) bool { return other>>32 == element>>32 }
		return !slices.Contains(seen, element) && slices.ContainsFunc(seen, sameScript)
	})
}
