package match

import "slices"

// likeness is how alike two faults are, apart from where they happened.
type likeness int

const (
	unlike likeness = iota
	// Reworded faults may be one fault in the words of two engines, or with other values.
	reworded
	alike
)

var nullAccessFamily = hash(nullAccess)

func likenessOf(a, b *evidence) likeness {
	// One engine may call any misuse of undefined a null access.
	eitherIsNullAccess := a.Family == nullAccessFamily || b.Family == nullAccessFamily
	shared, shorter := sharedWords(a, b)
	switch {
	case a.Fault == b.Fault:
		return alike
	case differ(a.Family, b.Family) && !eitherIsNullAccess:
		return unlike
	case a.Native && b.Native && !sameEngine(a, b):
		return reworded
	case a.Kind == b.Kind && (agree(a.Family, b.Family) || shared > 0 && 2*shared >= shorter):
		return reworded
	}
	return unlike
}

func sameEngine(a, b *evidence) bool { return a.Engine == b.Engine && a.Engine != anyEngine }

// sharedWords counts the words that two messages share, and those of the shorter message.
func sharedWords(a, b *evidence) (shared, shorter int) {
	for i, word := range a.Words {
		if word != 0 && b.Words[i] != 0 {
			shorter++
		}
		if word != 0 && slices.Contains(b.Words[:], word) {
			shared++
		}
	}
	return shared, shorter
}

// sameSentence reports whether two messages are likely one sentence with another
// value in it, as "No agent serves the queue refunds" and "… the queue hardware" are.
func sameSentence(a, b *evidence) bool {
	const leastShared = 4
	shared, shorter := sharedWords(a, b)
	return shared >= leastShared && 4*shared >= 3*shorter
}

// sameEndpoint reports whether two errors are known to be about one endpoint.
func sameEndpoint(a, b *evidence) bool {
	return agree(a.Traits[endpointTrait], b.Traits[endpointTrait])
}

// sameFailedRequest reports whether two errors both say no more than that one endpoint failed.
func sameFailedRequest(a, b *evidence) bool { return a.OfRequest && b.OfRequest && sameEndpoint(a, b) }

// depthOf is how many frames must match for two errors to be one bug. An endpoint that
// fails is one bug, whoever called it.
func depthOf(a, b *evidence) int {
	if sameFailedRequest(a, b) {
		return 1
	}
	return int(min(a.Depth, b.Depth))
}

// The points for what the circumstances of two errors have in common.
const (
	routePoints    = 2
	sectionPoints  = 2
	endpointPoints = 24
)

// circumstanceScore helps to choose between bugs that look alike.
func circumstanceScore(a, b *evidence) int {
	return pointsIf(agree(a.Route, b.Route), routePoints) + pointsIf(agree(a.Section, b.Section), sectionPoints) +
		pointsIf(sameEndpoint(a, b), endpointPoints)
}
