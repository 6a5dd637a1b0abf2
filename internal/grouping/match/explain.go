package match

import (
	"fmt"
	"strings"

	"github.com/clienterrors/clienterrors/internal/stack"
)

// explain says in plain sentences what a report has in common with the others of its bug.
// It quotes nothing of the report, whose title, culprit and caller give the particulars.
func explain(t *stack.Trace, f *fault, b *blame, e *evidence) string {
	var sentences []string
	switch {
	case t.FingerprintAlone():
		return "The app gave these reports the same fingerprint, which takes the place of all other rules."
	case t.FromBrowser():
		sentences = []string{"The browser itself sent these reports, all with the same message."}
	case f.family == scriptNotLoaded:
		sentences = []string{"In each of these reports a chunk of the app did not load, whichever chunk it was and whatever asked for it.",
			"That usually happens in a tab that was left open while a release removed its files."}
	default:
		sentences = []string{"These reports have the same " + sharedFault(e) + ".", sharedPlace(b, e), comparisonOfReleases(b)}
	}
	if len(fingerprintOf(t, b)) > 0 {
		sentences = append(sentences, "They also have the same fingerprint.")
	}
	return strings.Join(strings.Fields(strings.Join(sentences, " ")), " ")
}

func sharedFault(e *evidence) string {
	parts := []string{"error"}
	if e.Traits[errorCodeTrait] != 0 || e.Traits[messageCodeTrait] != 0 {
		parts = append(parts, "error code")
	}
	if e.Traits[statusTrait] > noAnswer {
		parts = append(parts, "HTTP status")
	}
	if e.Traits[endpointTrait] != 0 {
		parts = append(parts, "endpoint")
	}
	if last := len(parts) - 1; last > 0 {
		parts = []string{strings.Join(parts[:last], ", "), parts[last]}
	}
	return strings.Join(parts, " and ") + ", apart from ids, other values and each browser's wording"
}

func sharedPlace(b *blame, e *evidence) string {
	depth := min(depthOf(e, e), len(b.frames()))
	switch {
	case e.ByRoute:
		return "Their stacks do not reach the app's own code and the message says little, so they also share a section of the app's routes."
	case !b.placed:
		return "Their stacks do not reach the app's own code, so it does not count where they were thrown."
	case depth == 1:
		return "They were thrown at the same place in the app's own code."
	}
	return fmt.Sprintf("They were thrown at the same place: the top %d frames of the app's own code agree.", depth)
}

func comparisonOfReleases(b *blame) string {
	switch {
	case !b.placed:
		return ""
	case len(b.mapped) > 0:
		return "Between releases, places are compared by their source."
	}
	return "Without source maps, releases are compared by the names of functions and scripts, so similar bugs can be confused."
}
