package match

// Between two builds, lines and columns have moved. With source maps, errors are
// compared by their code. Without, they are compared by what a minifier leaves alone.

// scoreAcrossBuilds scores two errors of different builds. It is 0 or less unless they can be one bug.
func scoreAcrossBuilds(a, b *evidence) int {
	like := likenessOf(a, b)
	switch {
	case like == unlike:
		return 0
	case a.Mapped[0].Code != 0 && b.Mapped[0].Code != 0:
		return scoreBySource(a, b, like)
	case differ(a.Mapped[0].File, b.Mapped[0].File): // a map with no source text tells only this
		return 0
	}
	return scoreByShape(a, b, like)
}

// The weights of a comparison by source.
const (
	sourceLikenessWeight = 100
	topLineWeight        = 20
	callerLineWeight     = 8
)

// scoreBySource asks that the top frame and its callers are the same code in both builds.
func scoreBySource(a, b *evidence, like likeness) int {
	p, q := a.Mapped.list(), b.Mapped.list()
	top := sameCode(p[0], q[0])
	mayBeOtherFault := like == reworded && (!agree(a.Family, b.Family) || differ(a.Property, b.Property))
	needsSameText := mayBeOtherFault || compareBuilds(a, b) == maybeRebuilt
	if top == otherCode || needsSameText && differ(p[0].Code, q[0].Code) {
		return 0
	}
	score := sourceLikenessWeight*int(like) + topLineWeight*top + circumstanceScore(a, b)
	for i := 1; i < min(len(p), len(q)); i++ {
		same := sameCode(p[i], q[i])
		if same != otherCode {
			score += callerLineWeight * same
			continue
		}
		// A function in between may be new, or inlined in one build alone.
		if i >= depthOf(a, b) || comesNext(p[i], q[i+1:]) || comesNext(q[i], p[i+1:]) {
			break
		}
		return 0
	}
	return score
}

func comesNext(frame place, rest []place) bool {
	return len(rest) > 0 && agree(frame.Code, rest[0].Code)
}

// How much of a line of source has stayed the same.
const (
	otherCode     = 0
	movedCode     = 1 // its function was renamed, or went to another file
	editedCode    = 2
	unchangedCode = 4
)

// sameCode lets one of a line's text, its function and its file change.
func sameCode(p, q place) int {
	file, function, text := p.File == q.File, p.Function == q.Function, agree(p.Code, q.Code)
	switch {
	case file && function && text:
		return unchangedCode
	case file && function:
		return editedCode
	case text && (file || function):
		return movedCode
	}
	return otherCode
}

// The points of a comparison by shape. The same fault is enough for a match unless
// something speaks against it, while a reworded one needs more than a route and a script.
const (
	alikePoints        = 10
	sameSentencePoints = -4
	rewordedPoints     = -16

	// namePoints are for a function, object or component of the same name.
	namePoints       = 4
	scriptNamePoints = 1
	// unmovedPoints are for the same position in a script that has not changed.
	unmovedPoints = 8

	otherScriptPoints = -14
	otherNamePoints   = -14
	// otherChunkPoints are for what may be two chunks of one build, and no rebuild at all.
	otherChunkPoints = -16
	ruledOut         = -1000
)

// scoreByShape weighs what outlives a build that has no map: the names that a minifier
// keeps, the scripts' names and the route.
func scoreByShape(a, b *evidence, like likeness) int {
	p, q := a.Reported.list(), b.Reported.list()
	if len(p) == 0 || len(q) == 0 || differ(a.Object, b.Object) || differ(a.Property, b.Property) {
		return 0
	}
	frames := framesPoints(a, b, p, q)
	if mayHaveConstructor(a, b) && len(p) > 1 {
		frames = max(frames, framesPoints(a, b, p[1:], q))
	}
	if mayHaveConstructor(b, a) && len(q) > 1 {
		frames = max(frames, framesPoints(a, b, p, q[1:]))
	}
	// One build may have many chunks with no name, and an "index" or "page" chunk for each route.
	mayBeOtherChunk := a.Release == b.Release && (a.Route != b.Route || compareBuilds(a, b) == maybeRebuilt)
	return faultPoints(a, b, like) + frames + circumstanceScore(a, b) +
		pointsIf(agree(a.Object, b.Object), namePoints) +
		pointsIf(agree(a.Component.Function, b.Component.Function), namePoints) +
		pointsIf(mayBeOtherChunk && !isCopy(p[0], q[0]), otherChunkPoints)
}

// isCopy reports whether two frames are in one function that the bundler has put into two chunks.
func isCopy(p, q place) bool { return agree(p.Function, q.Function) }

// otherScript reports whether two frames are in different chunks of the app, in any build.
func otherScript(p, q place) bool {
	return differ(p.Code, q.Code) || p.Hashed && q.Hashed && p.Code != q.Code
}

// mayHaveConstructor reports whether e may have the constructor of an Error subclass
// on top of its stack where other has not. Only Chromium leaves that frame out.
func mayHaveConstructor(e, other *evidence) bool {
	return !e.Native && e.Engine != v8 && other.Engine == v8 && e.Reported[0].Function == 0
}

// framesPoints compares frames of a with frames of b. Those that tell one bug from
// another can speak against a match, and the next one can only add to it.
func framesPoints(a, b *evidence, p, q []place) (points int) {
	depth := depthOf(a, b)
	for i := range min(len(p), len(q), depth+1) {
		points += pointsIf(agree(p[i].Function, q[i].Function), namePoints) + pointsIf(agree(p[i].Code, q[i].Code), scriptNamePoints)
		if i == depth {
			break
		}
		renamed := differ(p[i].Function, q[i].Function)
		moved := unchangedScript(p[i], q[i]) && p[i].distance(q[i]) > 0
		if renamed && i == 0 || sameEngine(a, b) && (moved || renamed && i == 1) {
			return ruledOut
		}
		points += pointsIf(renamed, otherNamePoints) + pointsIf(otherScript(p[i], q[i]), otherScriptPoints)
		points += pointsIf(i == 0 && unchangedScript(p[i], q[i]) && !moved, unmovedPoints)
	}
	return points
}

func faultPoints(a, b *evidence, like likeness) int {
	switch {
	case like == alike:
		return alikePoints
	case sameSentence(a, b):
		return sameSentencePoints
	}
	return rewordedPoints
}

func unchangedScript(p, q place) bool { return p.Hashed && p.File == q.File }
