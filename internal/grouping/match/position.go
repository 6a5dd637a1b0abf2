package match

// Within one build, positions are proof: two errors at different places are two bugs.

// The engines point at different parts of one expression.
const (
	// callSlack is how many columns apart they may be for a call.
	callSlack = 32
	// faultSlack is how many for a fault, such as a property that could not be read.
	faultSlack = 64
	// expressionSlack is so few columns that two faults would not fit in them.
	expressionSlack = 16
	// expressionLines is how many lines of source apart they may be for a fault.
	expressionLines = 3
)

const (
	// extraFrames is how many frames one stack may have on top that the other lacks:
	// the constructors of an Error, or a wrapper around fetch.
	extraFrames = 2
	// framePoints is the score of a frame that matches exactly. Each column between the two costs one.
	framePoints = 2 * faultSlack
	// likenessPoints puts the likeness of two faults before anything that their frames can score.
	likenessPoints = 10_000
)

// builds says whether two errors come from one build of the app.
type builds int

const (
	sameBuild builds = iota
	// maybeRebuilt is for one version's scripts that have no names, such as "chunk-XBHRPELR.js".
	// Two of them may be two chunks of one build, or one chunk of two builds. It is also
	// for scripts whose hash has been scrubbed away.
	maybeRebuilt
	otherBuild
)

func compareBuilds(a, b *evidence) builds {
	otherDebugID := a.Reported[0].File == b.Reported[0].File && differ(a.DebugID, b.DebugID)
	if a.Release != b.Release || otherDebugID {
		return otherBuild
	}
	result := compareScripts(a.Component, b.Component)
	for i := range a.Reported {
		result = max(result, compareScripts(a.Reported[i], b.Reported[i]))
	}
	return result
}

func compareScripts(p, q place) builds {
	switch {
	case p.File == 0 || q.File == 0 || p.Code != q.Code:
		return sameBuild
	case p.Code != 0 && p.File != q.File:
		return otherBuild
	case p.File != q.File || p.Masked:
		return maybeRebuilt
	}
	return sameBuild
}

// scoreWithinRelease scores two errors of one release. It is 0 unless they can be one bug.
func scoreWithinRelease(a, b *evidence) int {
	like := likenessOf(a, b)
	if like == unlike && a.Native && b.Native && !sameEngine(a, b) && sameExpression(a, b) {
		like = reworded // even if the table of wordings takes them for two faults
	}
	if like == unlike {
		return 0
	}
	score := positionScore(a, b)
	return pointsIf(score > 0, int(like)*likenessPoints+score+circumstanceScore(a, b))
}

func sameExpression(a, b *evidence) bool {
	return a.Reported[0].known() && a.Reported[0].distance(b.Reported[0]) <= expressionSlack
}

// positionScore scores how well two stacks of one release lie on each other, and is 0 if they do not.
func positionScore(a, b *evidence) (best int) {
	o := overlay{a: a, b: b, mapped: a.isMapped() && b.isMapped()}
	p, q := a.Reported.list(), b.Reported.list()
	if o.mapped {
		p, q = a.Mapped.list(), b.Mapped.list()
	} else if a.Component.known() && b.Component.known() && a.Component.distance(b.Component) > faultSlack {
		return 0
	}
	for extra := range extraFrames + 1 {
		best = max(best, o.score(p[min(extra, len(p)):], q), o.score(p, q[min(extra, len(q)):]))
	}
	return best
}

// An overlay lays the frames of one error on those of another.
type overlay struct {
	a, b   *evidence
	mapped bool
}

// score compares frames of a with frames of b. Either list may end early, as
// Firefox's does after an await.
func (o overlay) score(p, q []place) (score int) {
	for i := range min(len(p), len(q)) {
		distance, slack := o.distance(p[i], q[i], i)
		if distance <= slack {
			score += framePoints - distance
			continue
		}
		if i >= depthOf(o.a, o.b) || i > 0 && (lacksTailCall(o.a, o.b, p[i], q[i+1:]) || lacksTailCall(o.b, o.a, q[i], p[i+1:])) {
			break
		}
		return 0
	}
	return score
}

// distance returns how far apart two frames at some depth are, and how far they may be.
func (o overlay) distance(p, q place, depth int) (distance, slack int) {
	if p.File == inlineScript && (o.a.Page != o.b.Page || agree(p.Function, q.Function)) {
		q.Line = p.Line // a page's own content moves its inline script up and down
	}
	switch {
	case sameEngine(o.a, o.b):
		return p.distance(q), 0
	case depth > 0 || !o.a.Native:
		return p.distance(q), callSlack
	}
	lines := abs(p.Line - q.Line)
	if o.mapped && p.File == q.File && p.Function == q.Function && lines <= expressionLines {
		return min(p.distance(q), faultSlack-expressionLines+lines), faultSlack
	}
	return p.distance(q), faultSlack
}

// lacksTailCall reports whether e is from Safari, which leaves out the frame of a call
// in tail position, and its frame is the one that comes next in the other stack.
func lacksTailCall(e, other *evidence, frame place, rest []place) bool {
	return e.Engine == javaScriptCore && !sameEngine(e, other) && len(rest) > 0 && frame.distance(rest[0]) <= callSlack
}
