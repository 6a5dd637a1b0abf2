package sourcemap

import (
	"regexp"
	"strings"

	"github.com/google/uuid"

	"github.com/clienterrors/clienterrors/internal/stack"
	"github.com/clienterrors/clienterrors/scrub"
)

// normalDebugID returns a debug id as it is stored, or "" if the text is none.
func normalDebugID(text string) string {
	if id, err := uuid.Parse(text); err == nil && id != uuid.Nil {
		return id.String()
	}
	return ""
}

// placeholder spans all that scrubbing replaced in one part of a path.
var placeholder = func() *regexp.Regexp {
	var kinds []string
	for _, kind := range scrub.Kinds() {
		kinds = append(kinds, kind.String())
	}
	one := `\[(?:` + strings.Join(kinds, "|") + `)\]`
	return regexp.MustCompile(one + `(?:.*` + one + `)?`)
}()

// samePart reports whether part of a reported path, scrubbed or not, can be the stored one.
func samePart(reported, stored string) bool {
	if reported == stored {
		return true
	}
	gap := placeholder.FindStringIndex(reported)
	if gap == nil {
		return false
	}
	rest, ok := strings.CutPrefix(stored, reported[:gap[0]])
	return ok && strings.HasSuffix(rest, reported[gap[1]:])
}

// pathFit scores how well a stored script's path fits the path of a URL with the same base
// name; 0 is no fit. A server or CDN may add folders in front or drop some, so the longest
// common ending wins. Folders that disagree are forgiven only if the name holds a hash.
func pathFit(urlPath, file string) int {
	// Each part in common outweighs the bonuses for a path that is matched whole.
	const perPart, wholeFile, wholeURL = 3, 2, 1
	reported, stored := strings.Split(urlPath, "/"), strings.Split(file, "/")
	common := 1
	for common < min(len(reported), len(stored)) && samePart(reported[len(reported)-1-common], stored[len(stored)-1-common]) {
		common++
	}
	switch {
	case common == len(stored):
		return perPart*common + wholeFile
	case common == len(reported):
		return perPart*common + wholeURL
	case common > 1 || stack.HasContentHash(file):
		return perPart * common
	}
	return 0
}
