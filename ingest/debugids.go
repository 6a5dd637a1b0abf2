package ingest

import (
	"maps"
	"strings"

	"github.com/google/uuid"

	"github.com/clienterrors/clienterrors/scrub"
)

const (
	// maxDebugIDs is more scripts than a stored stack can name.
	maxDebugIDs       = 1024
	maxScriptURLChars = 1000
)

// DebugIDs maps a script's URL, as it stands in a report's stack, to its debug id.
type DebugIDs map[string]string

// cleanDebugIDs keeps the ids of the scripts that the cleaned stacks of r name. Two
// URLs may be the same once they are scrubbed, as a.js?x and a.js?y are. If their ids
// differ, both are dropped: a wrong source map is worse than none.
func (c *Cleaner) cleanDebugIDs(ids DebugIDs, r *Report) DebugIDs {
	if len(ids) == 0 || len(ids) > maxDebugIDs {
		return nil
	}
	const ambiguous = ""
	cleaned := DebugIDs{}
	for script, text := range ids {
		// The URL is scrubbed inside a frame, so that it comes out as it does in a stack.
		const before, after = "    at ", ":1:1"
		frame := c.clean(scrub.Stack, before+script+after, maxScriptURLChars)
		script = strings.TrimSuffix(strings.TrimPrefix(frame, before), after)
		id, err := uuid.Parse(text)
		if err != nil || script == "" || !strings.Contains(r.Stack, script) && !strings.Contains(r.ComponentStack, script) {
			continue
		}
		if other, seen := cleaned[script]; seen && other != id.String() {
			cleaned[script] = ambiguous
		} else {
			cleaned[script] = id.String()
		}
	}
	if maps.DeleteFunc(cleaned, func(_, id string) bool { return id == ambiguous }); len(cleaned) == 0 {
		return nil
	}
	return cleaned
}
