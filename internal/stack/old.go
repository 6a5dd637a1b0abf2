// This file goes as soon as its last callers have moved to package match.

package stack

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/clienterrors/clienterrors/scrub"
)

// v8Frames is how many frames Chromium keeps. The other engines' further frames
// would tell their reports from its.
const v8Frames = 10

// view is a way to look at frames: as they were reported, or through source maps.
type view struct {
	inApp func(Frame) bool
	place func(Frame) place
}

var (
	built = view{
		inApp: func(f Frame) bool { return !IsLibrary(f.File) },
		place: func(f Frame) place {
			file := Path(f.File)
			if strings.Contains(f.File, "://") && !IsScript(file) {
				file = "page" // an inline script, under any route
			}
			return place{
				File: hash(path.Base(file)), Code: hash(ChunkName(file)), Function: hash(lastingName(f.Function)),
				Line: int32(f.Line), Column: int32(f.Column),
			}
		},
	}
	// doubtful takes in the scripts that only their name makes a library's.
	doubtful = view{
		inApp: func(f Frame) bool { return !IsLibrarySource(f.File) && (f.Original == nil || f.InApp) },
		place: built.place,
	}
	source = view{
		inApp: func(f Frame) bool { return f.InApp && f.Original != nil },
		place: func(f Frame) place {
			o := f.Original
			return place{
				File: hash(o.File), Code: hash(notCode.ReplaceAllString(o.text(), "")), Function: hash(o.Function),
				Line: int32(o.Line), Column: int32(o.Column),
			}
		},
	}
	// notCode is what a formatter or a comment may change in a line.
	notCode = regexp.MustCompile(`\s//.*|[\s;,'"]`)
	// superCall is a line that makes an object on behalf of a subclass.
	superCall = regexp.MustCompile(`\bsuper\(|\bclass\b.*\bextends\b`)
)

// blame returns the frames that a bug is known by: the first run of the app's own
// or, if there is none, the component that was rendering.
func (v view) blame(f fault, frames, components []Frame) []Frame {
	if cause := slices.IndexFunc(frames, func(f Frame) bool { return f.CausedBy != "" }); cause >= 0 {
		frames = frames[:cause]
	}
	if f.family == recursion {
		if cycle := v.cycle(frames[:min(len(frames), MaxDepth)]); cycle != nil {
			return cycle
		}
	}
	var run []Frame
	for _, frame := range frames[:min(len(frames), v8Frames)] {
		switch {
		case frame.File == "" || run == nil && makesError(frame, f.name):
		case v.inApp(frame):
			// How deep a recursion went does not count.
			if !slices.ContainsFunc(run, func(f Frame) bool { return f.File == frame.File && f.Line == frame.Line && f.Column == frame.Column }) {
				run = append(run, frame)
			}
		case run != nil:
			return run
		}
	}
	if run == nil {
		return v.component(components)
	}
	return run
}

// cycle returns one frame of an endless recursion, the same wherever the stack ran out.
func (v view) cycle(frames []Frame) []Frame {
	seen := map[place]bool{}
	var repeated []Frame
	for _, f := range frames {
		if f.File != "" && v.inApp(f) {
			if seen[v.place(f)] {
				repeated = append(repeated, f)
			}
			seen[v.place(f)] = true
		}
	}
	if repeated == nil {
		return nil
	}
	return []Frame{slices.MinFunc(repeated, func(a, b Frame) int {
		p, q := v.place(a), v.place(b)
		return cmp.Or(cmp.Compare(p.File, q.File), p.compare(q))
	})}
}

// component skips the host elements, such as "div", that have no place.
func (v view) component(components []Frame) []Frame {
	for _, f := range components {
		named := lastingName(f.Function) != "" && f.Function != strings.ToLower(f.Function)
		if (f.Line > 0 || named) && v.inApp(f) {
			return []Frame{f}
		}
	}
	return nil
}

func (v view) places(frames []Frame) (p places) {
	for i, f := range frames[:min(len(frames), len(p))] {
		p[i] = v.place(f)
	}
	return p
}

// makesError reports whether a frame is the constructor of an Error subclass, which
// Firefox and Safari put on top, and Chromium leaves out.
func makesError(f Frame, errorName string) bool {
	if o := f.Original; o != nil && strings.HasSuffix(o.Function, ".constructor") {
		return superCall.MatchString(o.text())
	}
	return errorName != "" && (f.Function == errorName || f.Original != nil && f.Original.Function == errorName)
}

// lastingName returns a function's name as all engines have it, or "" if it is
// anonymous or a minifier's.
func lastingName(function string) string {
	name := function[strings.LastIndexAny(function, "./ ")+1:]
	if isMinified(name) || strings.ContainsAny(name, "<[") || strings.Trim(name, "0123456789") == "" {
		return ""
	}
	return name
}

// text is the source line, if the map holds it.
func (o *Original) text() string {
	for _, line := range o.Context {
		if line.Line == o.Line {
			return line.Text
		}
	}
	return ""
}

// bug is a set of prints that are taken for one bug.
type bug struct {
	// identity is 0 until the set holds a known print.
	identity int64
	// witnesses are some of its prints that have frames, by release.
	witnesses map[uint32][]*evidence
	// scope is that of its prints with no frames.
	scope uint32
	// into is the bug that this one has become part of.
	into *bug
}

func (b *bug) root() *bug {
	for b.into != nil {
		if b.into.into != nil {
			b.into = b.into.into
		}
		b = b.into
	}
	return b
}

func (b *bug) admit(e *evidence) {
	if !e.placed() {
		b.scope = cmp.Or(b.scope, e.Scope)
		return
	}
	if b.witnesses == nil {
		b.witnesses = map[uint32][]*evidence{}
	}
	b.witnesses[e.Release] = append(b.witnesses[e.Release], e)
	if all := b.witnesses[e.Release]; len(all) > maxWitnesses {
		b.witnesses[e.Release] = all[1:]
	}
}

// join makes b part of other, unless they are known to be two bugs.
func (b *bug) join(other *bug) {
	if b == other || b.identity != 0 && other.identity != 0 || b.contradicts(other) {
		return
	}
	for _, witnesses := range b.witnesses {
		for _, e := range witnesses {
			other.admit(e)
		}
	}
	other.identity, other.scope, b.into = cmp.Or(other.identity, b.identity), cmp.Or(other.scope, b.scope), other
}

// contradicts reports whether two bugs have been seen at different places of one build
// or, having no place, in different scopes.
func (b *bug) contradicts(other *bug) bool {
	if b.witnesses == nil && other.witnesses == nil {
		return differ(b.scope, other.scope)
	}
	for release, witnesses := range b.witnesses {
		for _, mine := range witnesses {
			for _, theirs := range other.witnesses[release] {
				if mine.sameBuild(theirs) && samePlace(mine, theirs) == 0 {
					return true
				}
			}
		}
	}
	return false
}

// The engines point at different columns of one expression: this far apart for a
// call, and this far for a property that could not be read.
const (
	callSlack  = 32
	faultSlack = 64
)

// likeness is how alike two faults are, apart from where they happened.
type likeness int

const (
	unlike likeness = iota
	// reworded faults may be one in the words of two engines, or with other values.
	reworded
	alike
)

func (e *evidence) sameEngine(o *evidence) bool { return e.Engine == o.Engine && e.Engine != anyEngine }

// sameBuild is false for two releases, and for one whose script has come with two hashes.
func (e *evidence) sameBuild(o *evidence) bool {
	rebuilt := func(p, q place) bool { return agree(p.Code, q.Code) > 0 && p.File != q.File }
	for i := range e.Built {
		if rebuilt(e.Built[i], o.Built[i]) {
			return false
		}
	}
	return e.Release == o.Release && !rebuilt(e.Component, o.Component)
}

func (e *evidence) likeness(o *evidence) likeness {
	shared, shorter := e.sharedWords(o)
	switch {
	case e.Fault == o.Fault:
		return alike
	case e.Kind != o.Kind:
		return unlike
	case differ(e.Family, o.Family) && e.Family != nullFamily && o.Family != nullFamily:
		return unlike
	case agree(e.Family, o.Family) > 0, e.Native && o.Native && !e.sameEngine(o), shared > 0 && 2*shared >= shorter:
		return reworded
	}
	return unlike
}

// nullFamily is what one engine may call any misuse of undefined.
var nullFamily = hash(nullAccess)

// sharedWords counts the words that two messages share, and those of the shorter one.
func (e *evidence) sharedWords(o *evidence) (shared, shorter int) {
	for i, word := range e.Words {
		if word != 0 && o.Words[i] != 0 {
			shorter++
		}
		if word != 0 && slices.Contains(o.Words[:], word) {
			shared++
		}
	}
	return shared, shorter
}

// differ reports whether two hashes are both known, and not equal.
func differ(a, b uint32) bool { return a != 0 && b != 0 && a != b }

// agree is 1 if two hashes are known and equal, and else 0.
func agree[T uint8 | uint32](a, b T) int {
	if a != 0 && a == b {
		return 1
	}
	return 0
}

// withinRelease scores two prints of one release, where positions are proof.
// It is 0 unless they can be one bug.
func withinRelease(a, b *evidence) int {
	like := a.likeness(b)
	if like == unlike {
		return 0
	}
	if score := samePlace(a, b); score > 0 {
		return int(like)*10_000 + score + routeScore(a, b)
	}
	return 0
}

// samePlace scores how well two stacks of one release lie on each other, and is 0 if
// they do not. Either may end early, as after an await in Firefox. Either may have
// frames on top that the other lacks: an Error's constructors, or a wrapper of fetch.
func samePlace(a, b *evidence) (best int) {
	mapped := a.mapped() && b.mapped()
	p, q := a.Built.list(), b.Built.list()
	if mapped {
		p, q = a.Source.list(), b.Source.list()
	} else if c, d := a.Component, b.Component; c != (place{}) && d != (place{}) && c.distance(d) > faultSlack {
		return 0
	}
	const extraFrames = 2
	for extra := range extraFrames + 1 {
		best = max(best, overlay(a, b, p[min(extra, len(p)):], q, mapped), overlay(a, b, p, q[min(extra, len(q)):], mapped))
	}
	return best
}

func overlay(a, b *evidence, p, q []place, mapped bool) (score int) {
	for i := 0; i < len(p) && i < len(q); i++ {
		slack, distance := callSlack, p[i].distance(q[i])
		switch lines := abs(p[i].Line - q[i].Line); {
		case a.sameEngine(b):
			slack = 0
		case i == 0 && a.Native:
			slack = faultSlack
			if mapped && p[i].File == q[i].File && p[i].Function == q[i].Function && lines <= 3 {
				distance = min(distance, faultSlack-3+lines) // one expression over several lines
			}
		case i > 0 && distance > slack:
			// Safari leaves out the frame of a call in tail position.
			if a.Engine == javaScriptCore && i+1 < len(q) && p[i].distance(q[i+1]) <= slack ||
				b.Engine == javaScriptCore && i+1 < len(p) && q[i].distance(p[i+1]) <= slack {
				return score
			}
		}
		if distance > slack {
			if i < int(min(a.Depth, b.Depth)) {
				return 0
			}
			break
		}
		score += 2*faultSlack - distance
	}
	return score
}

// distance is how many columns apart two places on one line are.
func (p place) distance(q place) int {
	if p.File != q.File || p.Line != q.Line || p.Column == 0 && p.Function != q.Function {
		return 1 << 30
	}
	return abs(p.Column - q.Column)
}

func (p place) compare(q place) int {
	return cmp.Or(cmp.Compare(p.Line, q.Line), cmp.Compare(p.Column, q.Column))
}

func abs(n int32) int { return int(max(n, -n)) }

func routeScore(a, b *evidence) int { return 2*agree(a.Route, b.Route) + 2*agree(a.Section, b.Section) }

// withoutPlace scores two prints of which one at least has no frame of the app.
func withoutPlace(a, b *evidence) int {
	switch {
	case a.Fault != b.Fault || differ(a.Scope, b.Scope):
		return 0
	case a.placed() || b.placed():
		return 10 + routeScore(a, b) + agree(a.Release, b.Release)
	}
	return 100
}

// evidence is what is kept of a signature to compare others with. Its text is
// hashed, and 0 stands for unknown. It is stored as it lies here, field by field.
type evidence struct {
	// Kind is the error's name, and Fault its message without wording and values.
	Kind, Fault uint32
	// Family, Property and Object are those of a fault that an engine found.
	Family, Property, Object uint32
	// Words are the first words of any other message.
	Words [16]uint16
	// Scope is 0 for the handlers that catch anything.
	Scope uint32
	// Release is the version or, with none, the top frame's script.
	Release uint32
	// Route and its first Section are one report's, and outlive it. A byte gives nothing away.
	Route, Section uint8
	Engine         engine
	// Native is set if the error's name is one that the engines throw.
	Native bool
	// Depth is how many frames tell this bug from another.
	Depth uint8
	// Built holds the app's top frames as reported, and Source as the maps give them.
	Built, Source places
	// Component is the top of the component stack, as reported.
	Component place
}

// place is one frame: in a script or, with a map, in a source file.
type place struct {
	File, Function uint32
	// Code is the text of a source line, or the name of a script without its hash.
	Code         uint32
	Line, Column int32
}

// places ends at its first zero.
type places [5]place

func (p *places) list() []place {
	n := 0
	for n < len(p) && p[n] != (place{}) {
		n++
	}
	return p[:n]
}

func (e *evidence) placed() bool { return e.Built[0] != place{} || e.mapped() }
func (e *evidence) mapped() bool { return e.Source[0] != place{} }

func (e *evidence) encode() []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, e) // its size is fixed
	return data
}

func decodeEvidence(data []byte) (e evidence, ok bool) {
	_, err := binary.Decode(data, binary.LittleEndian, &e)
	return e, err == nil
}

// newEvidence describes all of a report but its frames.
func newEvidence(t Trace, f fault) evidence {
	kind := f.name
	if isMinified(kind) { // as after this.name = this.constructor.name
		kind = "Error"
	}
	e := evidence{
		Kind: hash(kind), Family: hash(f.family), Property: hash(f.property), Object: hash(f.object),
		Release: hash(t.AppVersion), Engine: cmp.Or(f.engine, engineOf(t)), Native: engineError.MatchString(f.name),
	}
	switch {
	case f.family == "":
		text := string(skeleton(nil, Trace{Scope: t.Scope, ErrorName: f.name, Message: f.message}))
		e.Fault = hash(kind, text)
		for i, word := range strings.Fields(strings.ReplaceAll(text, value, "")) {
			if i < len(e.Words) {
				e.Words[i] = uint16(hash(word))
			}
		}
	case f.property == "":
		e.Fault = hash(f.family, "", f.object)
	default:
		e.Fault = hash(f.family, f.property)
	}

	// A slip in a function is that function's bug, or its caller's. A function that
	// throws on purpose often does so for a helper, whose caller is to blame.
	switch f.family {
	case recursion:
		e.Depth = 1
	case nullAccess, notCalled:
		e.Depth = 2
	default:
		e.Depth = 3
	}
	switch t.Scope {
	case "window.error", "unhandledrejection", "error-boundary", "sentry", "manual", "react.uncaught", "react.recoverable":
		// These say only how the error was caught.
	default:
		e.Scope = hash(t.Scope)
	}
	section, _, _ := strings.Cut(strings.TrimPrefix(t.Route, "/"), "/")
	e.Route = uint8(hash(string(skeleton(nil, Trace{Message: strings.ReplaceAll(t.Route, "/", " ")}))))
	e.Section = uint8(hash(section))
	return e
}

// engineOf goes by the browser first, as Sentry's stacks are all stored in V8's form.
func engineOf(t Trace) engine {
	switch {
	case strings.HasPrefix(t.Browser, "Safari") || strings.Contains(t.Stack, "@[native code]"):
		return javaScriptCore
	case strings.HasPrefix(t.Browser, "Firefox") || strings.Contains(t.Stack, "<@"):
		return spiderMonkey
	case IsV8(t.Stack):
		return v8
	}
	return anyEngine
}

// keys lead to the prints with the same fault, or with another at the same place.
func (e *evidence) keys() []int64 {
	key := func(parts ...uint32) int64 {
		data, _ := binary.Append(nil, binary.LittleEndian, parts)
		return sum(data)
	}
	keys := []int64{key(e.Fault)}
	if top := e.Source[0]; e.mapped() {
		keys = append(keys, key(e.Kind, top.File, top.Function))
	}
	if top := e.Built[0]; top != (place{}) {
		const stretch = 4 * faultSlack
		from, to := max(0, top.Column-faultSlack/2)/stretch, (top.Column+faultSlack/2)/stretch
		for at := from; at <= to; at++ {
			keys = append(keys, key(e.Kind, top.File, uint32(top.Line), uint32(at)))
		}
	}
	if e.placed() && e.Words[0] != 0 {
		keys = append(keys, key(e.Kind, uint32(e.Words[0])))
	}
	return keys
}

// fault is what went wrong, apart from where, and from how an engine words it.
type fault struct {
	name, message string
	// family is empty for a message that the app or a library wrote.
	family, property, object string
	engine                   engine
}

var (
	// heading is what window.onerror and String(error) put before a message.
	heading = regexp.MustCompile(`^(?:Uncaught (?:\(in promise\) )?|uncaught exception: )?(?:(\w*(?:Error|Exception)): )?`)
	// members finds the last two names of an expression such as "e.order.total(...)".
	members = regexp.MustCompile(`(?:\.([\w$]+))?\.([\w$]+)(?:\(\.\.\.\)|\))?$`)
	// reactError is followed by a link and advice that change with React's version.
	reactError = regexp.MustCompile(`^Minified React error #\d+`)
)

func readFault(t Trace) fault {
	f := fault{name: t.ErrorName, message: t.Message}
	if t.fromBrowser() {
		return f
	}
	if found := heading.FindStringSubmatch(f.message); len(found[0]) < len(f.message) {
		f.name, f.message = cmp.Or(f.name, found[1]), f.message[len(found[0]):]
	}
	switch {
	case domError.MatchString(f.name):
		f.family = f.name
	case reactError.MatchString(f.message):
		f.family = reactError.FindString(f.message)
	case f.name == "" || f.name == "ChunkLoadError" || engineError.MatchString(f.name):
		for _, w := range wordings {
			if found := w.pattern.FindStringSubmatch(f.message); found != nil {
				f.read(w, found)
				break
			}
		}
	}
	return f
}

func (f *fault) read(w wording, found []string) {
	f.family, f.engine = w.family, w.engine
	for i, part := range w.pattern.SubexpNames() {
		switch part {
		case "property":
			f.property = found[i]
		case "object":
			_, f.object = lastMembers(found[i])
		case "expression":
			f.object, f.property = lastMembers(found[i])
		}
	}
	if strings.ContainsAny(f.property, "0123456789") || f.family == notCalled && isMinified(f.property) {
		f.property = "" // an index, an id or a renamed export
	}
}

// lastMembers leaves out the variable that an expression starts with, which a minifier renames.
func lastMembers(expression string) (object, property string) {
	if found := members.FindStringSubmatch(expression); found != nil {
		return found[1], found[2]
	}
	return "", ""
}

func isMinified(name string) bool { return len(name) <= 3 }

// Print describes the reports of one signature.
type Print struct {
	// Title and Culprit name a group: its error, and the function and file it comes from.
	Title, Culprit string
	// Keys find the prints to compare this one with: those that share a key.
	Keys []int64
	// Evidence is what Identify compares. It holds hashes and positions, and no text.
	Evidence []byte
}

// Fingerprint describes a report, given the frames of its stack and of its component stack.
func Fingerprint(t Trace, frames, components []Frame) Print {
	f := readFault(t)
	e := newEvidence(t, f)
	var blamed []Frame
	if !t.fromBrowser() {
		reported, mapped := built.blame(f, frames, components), source.blame(f, frames, components)
		if reported == nil && !reactError.MatchString(f.message) { // which is surely a library's
			reported = doubtful.blame(f, frames, components)
		}
		e.Built, e.Source = built.places(reported), source.places(mapped)
		e.Component = built.places(built.component(components))[0]
		e.Release = cmp.Or(e.Release, e.Built[0].File)
		blamed = slices.Concat(mapped, reported)
	}
	return Print{Title: title(f), Culprit: culprit(blamed), Keys: e.keys(), Evidence: e.encode()}
}

func title(f fault) string {
	line, _, _ := strings.Cut(strings.TrimSpace(f.message), "\n")
	if f.name == "" || f.name == line {
		return line
	}
	return f.name + ": " + line
}

func culprit(frames []Frame) string {
	if len(frames) == 0 {
		return ""
	}
	f := frames[0]
	function, file := lastingName(f.Function), strings.TrimPrefix(path.Base("/"+Path(f.File)), "/")
	if f.Original != nil {
		function, file = f.Original.Function, f.Original.File
	}
	if function == "" || file == "" {
		return function + file
	}
	return function + " (" + file + ")"
}

const (
	// maxPeers is how many earlier prints of each key a fresh one is compared with.
	maxPeers = 200
	// maxWitnesses is how many of the latest prints of each release speak for a bug.
	maxWitnesses = 8
)

// Known is a print that has its identity.
type Known struct {
	Identity int64
	Evidence []byte
}

// node is a print, and the bug that it is taken for so far.
type node struct {
	evidence
	bug *bug
	// peers are the earlier nodes that share a key with a fresh one.
	peers []*node
	// rank is its place in the code among the lookalikes bugs of its release.
	rank, lookalikes int
}

// Identify returns the identity of each fresh print's bug: a known one, or a new one.
//
// It joins the likeliest pairs first: within a release, then across builds, then
// those with no frames. Prints at different places of one build never end up
// together, and known identities stay apart.
func Identify(known []Known, fresh []Print) []int64 {
	nodes, ofFresh := gather(known, fresh)
	joinBest(nodes, func(a, b *node) int {
		if !a.placed() || !b.placed() || a.Release != b.Release {
			return 0
		}
		return withinRelease(&a.evidence, &b.evidence)
	})
	rankLookalikes(nodes)
	joinBest(nodes, func(a, b *node) int {
		if !a.placed() || !b.placed() || a.sameBuild(&b.evidence) {
			return 0
		}
		score := acrossReleases(&a.evidence, &b.evidence)
		if score > 0 && a.rank == b.rank {
			if score++; a.lookalikes == b.lookalikes {
				score += 7
			}
		}
		return score
	})
	joinBest(nodes, func(a, b *node) int {
		if a.placed() && b.placed() {
			return 0
		}
		return withoutPlace(&a.evidence, &b.evidence)
	})

	identities := make([]int64, len(fresh))
	for i, n := range ofFresh {
		b := n.bug.root()
		b.identity = cmp.Or(b.identity, sum(fresh[i].Evidence))
		identities[i] = b.identity
	}
	return identities
}

// gather makes one node of each distinct evidence, and returns that of each fresh print too.
func gather(known []Known, fresh []Print) (nodes, ofFresh []*node) {
	byEvidence, byKey, bugs := map[evidence]*node{}, map[int64][]*node{}, map[int64]*bug{}
	add := func(e evidence, b *bug) *node {
		if twin := byEvidence[e]; twin != nil {
			return twin
		}
		n := &node{evidence: e, bug: b}
		b.admit(&n.evidence)
		for _, key := range e.keys() {
			earlier := byKey[key]
			if b.identity == 0 {
				n.peers = append(n.peers, earlier[max(0, len(earlier)-maxPeers):]...)
			}
			byKey[key] = append(earlier, n)
		}
		nodes, byEvidence[e] = append(nodes, n), n
		return n
	}
	for _, k := range known {
		if e, ok := decodeEvidence(k.Evidence); ok {
			bugs[k.Identity] = cmp.Or(bugs[k.Identity], &bug{identity: k.Identity})
			add(e, bugs[k.Identity])
		}
	}
	for _, p := range fresh {
		e, _ := decodeEvidence(p.Evidence) // those that could not be read are one bug
		ofFresh = append(ofFresh, add(e, &bug{}))
	}
	return nodes, ofFresh
}

// joinBest joins the bugs of each pair that scores above 0, the highest first.
func joinBest(nodes []*node, score func(a, b *node) int) {
	type pair struct {
		a, b  *node
		score int
	}
	var pairs []pair
	for _, a := range nodes {
		// One pair for each other bug is enough: its best.
		best := map[*bug]int{}
		for _, b := range a.peers {
			other := b.bug.root()
			if other == a.bug.root() {
				continue
			}
			p := pair{a, b, score(a, b)}
			if i, seen := best[other]; p.score > 0 && !seen {
				best[other], pairs = len(pairs), append(pairs, p)
			} else if seen && p.score > pairs[i].score {
				pairs[i] = p
			}
		}
	}
	slices.SortStableFunc(pairs, func(p, q pair) int { return cmp.Compare(q.score, p.score) })
	for _, p := range pairs {
		a, b := p.a.bug.root(), p.b.bug.root()
		// A report with no frames is no bridge between two bugs that have some.
		if p.a.placed() && p.b.placed() || a.witnesses == nil || b.witnesses == nil {
			a.join(b)
		}
	}
}

// rankLookalikes orders the bugs that have one fault in one script of a release.
// Code seldom changes its order, so the second of three is the second in the next too.
func rankLookalikes(nodes []*node) {
	type kind struct {
		release, fault, script uint32
		engine                 engine
	}
	kinds := map[kind][]*node{}
	for _, n := range nodes {
		k := kind{n.Release, n.Fault, n.Built[0].File, n.Engine}
		kinds[k] = append(kinds[k], n)
	}
	for _, same := range kinds {
		slices.SortStableFunc(same, func(a, b *node) int { return slices.CompareFunc(a.Built[:], b.Built[:], place.compare) })
		ranks := map[*bug]int{}
		for _, n := range same {
			ranks[n.bug.root()] = cmp.Or(ranks[n.bug.root()], len(ranks)+1)
		}
		for _, n := range same {
			n.rank, n.lookalikes = ranks[n.bug.root()], len(ranks)
		}
	}
}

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

const (
	// value stands in a skeleton for whatever changes from one occurrence to the next.
	value = "*"
	// maxSkeleton is how many bytes of a message count.
	maxSkeleton = 256
	cspScope    = "csp-violation"
	crashScope  = "crash"
)

// fromBrowser reports whether the browser wrote a report about itself. The exact
// message is then the whole identity.
func (t Trace) fromBrowser() bool { return t.Scope == cspScope || t.Scope == crashScope }

// skeleton appends the words of a message, one space apart. Numbers, ids, URLs,
// placeholders and quoted text become one value each. The engines quote property
// names, which are code and so stay, as do the words of a thrown object's JSON.
func skeleton(out []byte, t Trace) []byte {
	text := t.Message
	if t.fromBrowser() {
		return append(out, text[:min(len(text), maxSkeleton)]...)
	}
	quotesCode := t.ErrorName == "TypeError" || t.ErrorName == "ReferenceError" || strings.HasPrefix(text, "{") ||
		strings.Contains(text[:min(len(text), len("Uncaught ReferenceError"))], "eError")
	for i := 0; i < len(text) && len(out) < maxSkeleton; {
		c := text[i]
		if i == 0 || text[i-1] <= ' ' {
			if end := oldAddressEnd(text, i); end > i {
				out, i = oldAppendValue(out), end
				continue
			}
		}
		if end := oldEnclosedEnd(text, i, quotesCode); end > i {
			out, i = oldAppendValue(out), end
			continue
		}
		if classes[c] == 0 {
			i++
			continue
		}
		start, seen := i, byte(0)
		for ; i < len(text) && classes[text[i]] != 0; i++ {
			seen |= classes[text[i]]
		}
		if seen&oldDigit != 0 && !bytes.HasSuffix(out, []byte("React error ")) {
			out = oldAppendValue(out)
		} else if seen != oldDash {
			out = append(append(out, text[start:min(i, start+maxSkeleton)]...), ' ')
		}
	}
	return bytes.TrimSuffix(out, []byte(" "))
}

func oldAppendValue(out []byte) []byte {
	if bytes.HasSuffix(out, []byte(value+" ")) {
		return out
	}
	return append(out, value+" "...)
}

// oldAddressEnd returns the end of the URL or path at text[i:], or i.
func oldAddressEnd(text string, i int) int {
	end, slash := i, false
	for ; end < len(text) && text[end] > ' '; end++ {
		slash = slash || text[end] == '/'
	}
	if !slash || oldIsQuote(text[i]) || text[i] == '{' {
		return i
	}
	return end
}

// oldEnclosedEnd returns the end of the quoted text or placeholder that opens at text[i], or i.
// JSON within a sentence takes the rest of the text.
func oldEnclosedEnd(text string, i int, quotesCode bool) int {
	open := text[i]
	switch {
	case open == '{' && text[0] != '{':
		return len(text)
	case open == '[':
		return i + scrub.PlaceholderLen(text[i:])
	case oldIsQuote(open) && !quotesCode && (i == 0 || classes[text[i-1]] == 0):
		for j := i + 1; j < len(text); j++ {
			if text[j] == open && (j+1 == len(text) || classes[text[j+1]] == 0) {
				return j + 1
			}
		}
		return len(text)
	}
	return i
}

func oldIsQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

// The classes of the bytes that make up a word.
const (
	letter byte = 1 << iota
	oldDigit
	oldDash
)

var classes = func() (table [256]byte) {
	for c := range table {
		switch {
		case c >= '0' && c <= '9':
			table[c] = oldDigit
		case c == '-':
			table[c] = oldDash
		case c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_' || c == '$' || c >= 0x80:
			table[c] = letter
		}
	}
	return table
}()

// engine is a JavaScript engine. Each words a fault in its own way, and points at
// its own column of the same expression.
type engine uint8

const (
	anyEngine      engine = iota
	v8                    // Chromium
	spiderMonkey          // Firefox
	javaScriptCore        // Safari
)

// The families that grouping treats in a way of their own.
const (
	nullAccess = "null access"
	notCalled  = "not a function"
	recursion  = "recursion"
)

// wording is how an engine says that a fault of some family happened. The
// pattern may capture a property's name, the object that lacked it, or an
// expression that ends in both.
type wording struct {
	family  string
	engine  engine
	pattern *regexp.Regexp
}

func words(family string, e engine, pattern string) wording {
	return wording{family, e, regexp.MustCompile(`^(?:` + pattern + `)`)}
}

var wordings = []wording{
	words(recursion, anyEngine, `Maximum call stack size exceeded|too much recursion`),

	words("not iterable", v8, `.* is not iterable \(cannot read property`),
	words("not iterable", anyEngine, `.* is not (?:async )?iterable|can't access property Symbol\.iterator|Spread syntax requires`),

	words(nullAccess, v8, `Cannot (?:read|set) properties of \w+ \(\w+ '(?P<property>.*)'\)`),
	words(nullAccess, v8, `Cannot (?:read|set|destructure) property '(?P<property>.*?)' of `),
	words(nullAccess, spiderMonkey, `can't access property "?(?P<property>.*?)"?(?:, (?P<object>.*) is| of) (?:undefined|null)$`),
	words(nullAccess, spiderMonkey, `(?P<object>\S+|\S*\(.*\)\S*) is (?:undefined|null)$|(?:undefined|null) has no properties`),
	words(nullAccess, javaScriptCore, `(?:undefined|null) is not an object \(evaluating '(?P<expression>.*)'\)`),
	words(nullAccess, javaScriptCore, `Cannot destructure property '(?P<property>.*)' from |Right side of assignment cannot be destructured`),
	words(nullAccess, anyEngine, `Cannot convert undefined or null to object|can't convert (?:undefined|null) to object`),

	words(notCalled, javaScriptCore, `(?P<expression>.*?) is not a function\. \(In `),
	words(notCalled, anyEngine, `(?P<expression>.*) is not a function`),
	words("not a constructor", anyEngine, `.* is not a constructor`),
	words("not defined", anyEngine, `(?P<property>\S+) is not defined$`),
	words("not defined", javaScriptCore, `Can't find variable: (?P<property>\S+)`),
	words("not initialized", anyEngine, `(?:Cannot|can't) access (?:.* before initialization|uninitialized variable)`),
	words("read-only", anyEngine, `Assignment to constant variable|invalid assignment to const|Cannot assign to read only property`+
		`|".*" is read-only|Attempted to assign to readonly property`),
	words("not extensible", anyEngine, `(?:Cannot add|can't define|Attempting to define) .* not extensible`),

	words("script not loaded", anyEngine, `(?:Failed to fetch|error loading) dynamically imported module`+
		`|Importing a module script failed|Loading chunk \S+ failed|Failed to load chunk`),
	words("network", anyEngine, `(?:Failed to fetch|NetworkError when attempting to fetch resource\.|Load failed`+
		`|The (?:Internet connection appears to be offline|network connection was lost)\.)(?: \(\S+\))?$`),
	words("not JSON", v8, `(?s:.*) is not valid JSON|.* JSON at position \d|.*Unexpected end of JSON input`),
	words("not JSON", spiderMonkey, `JSON\.parse: `),
	words("not JSON", javaScriptCore, `JSON Parse error: `),
	words("cyclic JSON", anyEngine, `Converting circular structure to JSON|cyclic object value|JSON\.stringify cannot serialize cyclic`),
	words("bad URL", anyEngine, `Failed to construct 'URL'|URL constructor: |.* cannot be parsed as a URL`),
	words("bad URI", anyEngine, `URI malformed|malformed URI sequence|URI error`),
	words("bad date", anyEngine, `Invalid time value|[Ii]nvalid [Dd]ate$|.*date value is not finite`),
	words("bad length", anyEngine, `[Ii]nvalid array length|Array size is not a small enough positive integer`),
	words("bad count", anyEngine, `Invalid count value|repeat count must be|String\.prototype\.repeat argument`),
	words("bad digits", anyEngine, `to(?:Fixed|Precision)\(\) .*argument must be|precision \S+ out of range`),
	words("bad currency", anyEngine, `[Ii]nvalid currency code|currency is not a well-formed`),
	words("bad locale", anyEngine, `Incorrect locale information|[Ii]nvalid language tag`),
	words("bad time zone", anyEngine, `[Ii]nvalid time zone`),
	words("bad pattern", anyEngine, `Invalid regular expression|unterminated (?:parenthetical|character class)|nothing to repeat|unmatched \) in regular`),
	words("bad selector", anyEngine, `.* is not a valid selector`),
	words("bad BigInt", anyEngine, `Cannot mix BigInt|can't convert BigInt to number|Invalid mix of BigInt`),
	words("empty reduce", anyEngine, `[Rr]educe of empty array`),
	words("not a child", anyEngine, `.* is not a child of this node|The object can not be found here`),
}

// The names of the errors that the engines throw. Those of the DOM say all there is
// to say, but for the few that apps give to errors of their own.
var (
	domError    = regexp.MustCompile(`^(?:Abort|DataClone|HierarchyRequest|IndexSize|InvalidCharacter|NotAllowed|QuotaExceeded|Security)Error$`)
	engineError = regexp.MustCompile(`^(?:Type|Range|Reference|Syntax|URI|Internal|InvalidState|NotFound|NotSupported|Network|Timeout)Error$`)
)

func nonZero(n uint64) int64 { return int64(n | 1) }

// hash is a stable hash of some strings. It is 0 only if they are all empty.
func hash(parts ...string) uint32 {
	joined := strings.Join(parts, "\x00")
	if len(joined) < len(parts) {
		return 0
	}
	return uint32(xxhash.Sum64String(joined)) | 1
}

// sum is a stable hash of data, and never 0.
func sum(data []byte) int64 { return nonZero(xxhash.Sum64(data)) }
