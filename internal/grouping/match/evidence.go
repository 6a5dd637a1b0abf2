package match

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strconv"
	"strings"

	"github.com/clienterrors/clienterrors/internal/stack"
)

// evidence is what is kept of a signature to compare others with. Its texts are
// hashed, and 0 stands for unknown. It is stored field by field as it lies here,
// so any change to it needs a new Version.
type evidence struct {
	Version uint8
	// Partition is the app and the fingerprint. Evidence of two partitions is never compared.
	Partition int64

	// Kind is the error's name, and Fault its message without wording and values.
	Kind, Fault uint32
	// Family, Property and Object are those of a fault that an engine found.
	Family, Property, Object uint32
	// Words are the first words of any other message.
	Words  [16]uint16
	Engine engine
	// Arguments are those of a React error. They are values, and count only where nothing else is known.
	Arguments uint32
	// Native is set if the error's name is one that the engines throw.
	Native bool

	Traits traits
	// OfRequest is set if the error says no more than that a request failed.
	OfRequest bool
	// Scope is 0 for the handlers that catch anything.
	Scope uint32
	// Section is the start of the route, and Route all of it. They are one report's
	// and outlive it, so their hashes are too short to give anything away.
	Section uint16
	Route   uint8
	// ByRoute is set if the route is the best that is known of the error.
	ByRoute bool

	// Release is the version or, when there is none, the top frame's script.
	Release uint32
	// DebugID is that of the top frame's script. Page is its URL, if it is inline.
	DebugID uint32
	Page    uint16
	// HasAppFrames is false if the error has no frame of the app's own.
	HasAppFrames bool
	// Depth is how many frames tell this bug from another.
	Depth uint8
	// Reported holds the blamed frames as the browser gave them, and Mapped as the maps do.
	Reported, Mapped places
	// Component is the top of the component stack, as reported.
	Component place
}

// traits tell two bugs apart whatever else they share, when both have the trait.
// A report may lack one because it came from another SDK or an older one.
type traits [traitCount]uint32

const (
	statusTrait = iota
	errorCodeTrait
	messageCodeTrait
	methodTrait
	endpointTrait
	traitCount
)

func (t *traits) conflict(other *traits) bool {
	for i := range t {
		if differ(t[i], other[i]) {
			return true
		}
	}
	return false
}

// catchAllScopes say only how an error was caught.
var catchAllScopes = []string{
	"window.error", "unhandledrejection", "console.error", "error-boundary", "sentry", "manual", "react.uncaught", "react.recoverable",
}

func newEvidence(t *stack.Trace, f *fault, b *blame, r *request) evidence {
	route := strings.Replace(t.Route, "#", "", 1)
	e := evidence{
		Version: Version, Partition: partitionOf(t.App, strconv.FormatBool(t.FingerprintAlone()), fingerprintOf(t, b)...),
		Traits: traitsOf(t, f, r), OfRequest: r.isTheFault, ByRoute: r.routeCounts(f, b.placed),
		Section:      uint16(hash(string(stack.AppendSection(nil, t.Route)))),
		Route:        uint8(hash(string(stack.Request{Path: route}.AppendEndpoint(nil, route)))),
		HasAppFrames: b.placed, Depth: uint8(f.depth()),
		Reported: placesOf(b.reported, scriptPlace), Mapped: placesOf(b.mapped, sourcePlace),
		Component: placesOf(b.component, scriptPlace)[0],
	}
	e.setFault(f)
	e.Release = cmp.Or(hash(t.AppVersion), e.Reported[0].File)
	if !slices.Contains(catchAllScopes, t.Scope) && f.family != scriptNotLoaded {
		e.Scope = hash(t.Scope)
	}
	if len(b.reported) > 0 {
		script := b.reported[0].File
		if e.DebugID = hash(t.DebugIDs[script]); stack.IsPage(script) {
			e.Page = uint16(hash("/", stack.Path(script)))
		}
	}
	return e
}

func partitionOf(app, kind string, values ...string) int64 {
	return hash64([]byte(strings.Join(append([]string{app, kind}, values...), "\x00")))
}

// fingerprintOf returns what the elements of a report's fingerprint stand for, all but "{{ default }}".
func fingerprintOf(t *stack.Trace, b *blame) (values []string) {
	var function, file string
	if frames := b.frames(); len(frames) > 0 {
		// These are the names that outlive a build.
		if function, file, _ = nameOf(frames[0]); frames[0].Original == nil {
			file = stack.ChunkName(file)
		}
	}
	for _, element := range t.Fingerprint {
		if !stack.IsDefaultFingerprint(element) {
			values = append(values, t.FingerprintValue(element, function, file))
		}
	}
	return values
}

func traitsOf(t *stack.Trace, f *fault, r *request) traits {
	if f.family == scriptNotLoaded {
		return traits{} // each bundler and browser has codes of its own for it
	}
	all := traits{
		statusTrait: uint32(r.status), messageCodeTrait: uint32(f.message.Code), methodTrait: hash(r.method),
	}
	if r.hasOwnEndpoint() {
		all[endpointTrait] = hash(r.endpoint)
	}
	// Axios's code for a lost connection depends on the browser.
	if t.ErrorCode != strconv.Itoa(r.status) && (f.family != network || !f.isFromAxios()) {
		all[errorCodeTrait] = hash(t.ErrorCode)
	}
	return all
}

func (e *evidence) setFault(f *fault) {
	kind := f.name
	if isMinified(kind) { // as after this.name = this.constructor.name
		kind = "Error"
	}
	e.Kind, e.Native, e.Engine = hash(kind), f.isNative(), f.engine
	e.Arguments = uint32(f.message.Arguments)
	e.Family, e.Property, e.Object = hash(f.family), hash(f.property), hash(f.object)
	switch {
	case f.family == "":
		template := string(f.template)
		e.Fault = hash(kind, template)
		words := strings.Fields(strings.ReplaceAll(template, stack.Value, ""))
		for i, word := range words[:min(len(words), len(e.Words))] {
			e.Words[i] = uint16(hash(word))
		}
	case f.property == "":
		e.Fault = hash(f.family, "", f.object)
	default:
		e.Fault = hash(f.family, f.property)
	}
}

func (e *evidence) isMapped() bool { return e.Mapped[0].known() }

func (e *evidence) encode() []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, e) // it cannot fail, as the size is fixed
	return data
}

func decodeEvidence(data []byte) (e evidence, ok bool) {
	n, err := binary.Decode(data, binary.LittleEndian, &e)
	return e, err == nil && n == len(data) && e.Version == Version
}

// keyColumns is the width of the stretch of a line that one key stands for.
const keyColumns = 4 * faultSlack

// keys lead to all evidence that could be of the same bug. The first is shared by all
// reports of the fault. The others still find the likeliest when a fault has very many,
// and find those that are worded otherwise.
func (e *evidence) keys() (keys []int64) {
	add := func(parts ...uint32) {
		data, _ := binary.Append(binary.LittleEndian.AppendUint64(nil, uint64(e.Partition)), binary.LittleEndian, parts)
		keys = append(keys, hash64(data))
	}
	add(e.Fault)
	kind := e.Kind
	if e.Native {
		kind = 0 // the engines do not even agree on an error's name
	}
	if endpoint := e.Traits[endpointTrait]; endpoint != 0 {
		add(kind, endpoint, e.Traits[statusTrait])
	} else if !e.HasAppFrames && (e.Traits != traits{} || e.ByRoute) {
		add(slices.Concat([]uint32{e.Fault, uint32(pointsIf(e.ByRoute, int(e.Section)))}, e.Traits[:])...)
	}
	if !e.HasAppFrames {
		return keys
	}
	if top := e.Mapped[0]; top.known() {
		add(kind, top.File, top.Function)
	}
	if top := e.Reported[0]; top.known() {
		if top.File == inlineScript {
			top.Line = 0
		}
		for stretch := max(0, top.Column-faultSlack/2) / keyColumns; stretch <= (top.Column+faultSlack/2)/keyColumns; stretch++ {
			add(kind, top.File, uint32(top.Line), uint32(stretch))
		}
	}
	if e.Words[0] != 0 {
		add(e.Kind, uint32(e.Words[0]))
	}
	return keys
}
