package ingest

import (
	"strings"

	"github.com/google/uuid"

	"github.com/clienterrors/clienterrors/scrub"
)

const (
	// maxDebugIDs is more scripts than a stored stack can name.
	maxDebugIDs       = 256
	maxScriptURLChars = 1000
)

// DebugIDs maps a script's URL, as it stands in a report's stack, to its debug id.
type DebugIDs map[string]string

// cleanDebugIDs keeps the ids of the scripts that the cleaned stacks of r name.
func (c *Cleaner) cleanDebugIDs(ids DebugIDs, r *Report) (cleaned DebugIDs) {
	read := 0
	for script, text := range ids {
		if read++; read > maxDebugIDs {
			break
		}
		// The URL is scrubbed inside a frame, so that it comes out as it does in a stack.
		const before, after = "    at ", ":1:1"
		frame := c.clean(scrub.Stack, before+script+after, maxScriptURLChars)
		script = strings.TrimSuffix(strings.TrimPrefix(frame, before), after)
		id, err := uuid.Parse(text)
		if err != nil || script == "" || !strings.Contains(r.Stack, script) && !strings.Contains(r.ComponentStack, script) {
			continue
		}
		if cleaned == nil {
			cleaned = DebugIDs{}
		}
		cleaned[script] = id.String()
	}
	return cleaned
}
