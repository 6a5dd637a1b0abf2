package stack

// acrossReleases scores two prints of different builds, where lines and columns
// have moved. It is 0 or less unless they can be one bug.
func acrossReleases(a, b *evidence) int {
	like := a.likeness(b)
	switch {
	case like == unlike:
		return 0
	case a.Source[0].Code != 0 && b.Source[0].Code != 0:
		return bySource(a, b, like)
	case differ(a.Source[0].File, b.Source[0].File): // all that a map with no source text tells
		return 0
	}
	return byShape(a, b, like)
}

// bySource asks that the top frame and its callers are the same code in both.
func bySource(a, b *evidence, like likeness) int {
	p, q := a.Source.list(), b.Source.list()
	top := sameCode(p[0], q[0])
	otherFault := like == reworded && (a.Family == 0 || a.Family != b.Family || differ(a.Property, b.Property))
	if top == 0 || otherFault && differ(p[0].Code, q[0].Code) {
		return 0
	}
	score := 100*int(like) + 20*top + routeScore(a, b)
	for i := 1; i < min(len(p), len(q)); i++ {
		same := sameCode(p[i], q[i])
		if same == 0 {
			// A function in between may be new, or inlined in one build alone.
			between := i+1 < len(q) && agree(p[i].Code, q[i+1].Code) > 0 || i+1 < len(p) && agree(q[i].Code, p[i+1].Code) > 0
			if i < int(a.Depth) && !between {
				return 0
			}
			break
		}
		score += 8 * same
	}
	return score
}

// sameCode lets one of a line's text, its function and its file change. It is
// highest if none has, and 0 if more have.
func sameCode(p, q place) int {
	file, function, code := p.File == q.File, p.Function == q.Function, agree(p.Code, q.Code) > 0
	switch {
	case file && function && code:
		return 4
	case file && function:
		return 2
	case code && (file || function):
		return 1
	}
	return 0
}

// byShape weighs what outlives a build with no map: the names that a minifier
// keeps, the scripts' names, the route, and the distances between frames.
func byShape(a, b *evidence, like likeness) int {
	p, q := a.Built.list(), b.Built.list()
	if len(p) == 0 || len(q) == 0 || differ(a.Object, b.Object) || differ(a.Property, b.Property) {
		return 0
	}
	score := routeScore(a, b) + 4*agree(a.Object, b.Object)
	switch shared, shorter := a.sharedWords(b); {
	case like == alike:
		score += 10
	case shared >= 4 && 4*shared >= 3*shorter: // one sentence with another value, most likely
		score -= 4
	default: // it takes more than the route and the script
		score -= 16
	}
	if differ(p[0].Code, q[0].Code) {
		score -= 14
	}
	if a.Release == b.Release && a.Route != b.Route {
		score -= 16 // one build may have an "index" or a "page" chunk for each route
	}
	for i := range min(len(p), len(q), int(a.Depth)+1) {
		if differ(p[i].Function, q[i].Function) {
			if i == 0 || i == 1 && a.sameEngine(b) {
				return 0
			}
			score -= 4
		}
		score += 4*agree(p[i].Function, q[i].Function) + agree(p[i].Code, q[i].Code)
		if i > 0 {
			score += sameGap(p[i-1], p[i], q[i-1], q[i])
		}
	}
	return score + 4*agree(a.Component.Function, b.Component.Function)
}

// sameGap scores how well the distance from a frame to its caller has lasted. Code
// that nobody touched keeps it, give or take the lengths of the minifier's names.
func sameGap(p, pCaller, q, qCaller place) int {
	if p.File != pCaller.File || q.File != qCaller.File || pCaller.Line-p.Line != qCaller.Line-q.Line {
		return 0
	}
	gap := pCaller.Column - p.Column
	switch change := abs(gap - (qCaller.Column - q.Column)); {
	case change == 0:
		return 12
	case change <= 4+abs(gap)/32:
		return 6
	}
	return 0
}
