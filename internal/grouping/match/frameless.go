package match

// An error may have no frame of the app's own: a thrown Response has no stack, axios
// throws from its own code, and Firefox gives a failed fetch no frames. It then goes
// by what else is known of it. These are the grounds for a match, weakest first.
const (
	// byMessage is the same message on different routes. It never leads into a bug that has frames.
	byMessage = 100 * (iota + 1)
	// byDefault is the same message, and nothing else that could agree or disagree.
	byDefault
	byLibraryFrames
	byCode
	byRoute
	byEndpoint
)

// framelessPoints makes errors with no frames join each other first, and so stay together.
const framelessPoints = 50

// scoreFrameless scores two errors of which at least one has no frame of the app.
// It is 0 unless they can be one bug.
func scoreFrameless(a, b *evidence) int {
	like := likenessOf(a, b)
	sameFault := like == alike || like == reworded && sameFailedRequest(a, b)
	if !sameFault || differ(a.Scope, b.Scope) {
		return 0
	}
	grounds := groundsFor(a, b)
	details := pointsIf(!a.HasAppFrames && !b.HasAppFrames, framelessPoints) + circumstanceScore(a, b) + pointsIf(agree(a.Release, b.Release), 1)
	return pointsIf(grounds > 0, grounds+details)
}

func groundsFor(a, b *evidence) int {
	sameCode := agree(a.Traits[errorCodeTrait], b.Traits[errorCodeTrait]) || agree(a.Traits[messageCodeTrait], b.Traits[messageCodeTrait])
	switch {
	case sameEndpoint(a, b):
		return byEndpoint
	case agree(a.Section, b.Section):
		return byRoute
	case !differ(a.Section, b.Section):
		return byDefault
	case a.ByRoute || b.ByRoute || differ(a.Arguments, b.Arguments):
		return 0
	case sameCode:
		return byCode
	case sameLibraryFrames(a, b):
		return byLibraryFrames
	}
	return byMessage
}

// sameLibraryFrames reports whether two errors come from one place in a library that is
// bundled with the app. One of them may seem to have frames of the app because its
// release has no maps, or because its engine had room for one more frame.
func sameLibraryFrames(a, b *evidence) bool {
	if compareBuilds(a, b) == otherBuild {
		return scoreByShape(a, b, alike) > 0
	}
	return positionScore(a, b) > 0
}
