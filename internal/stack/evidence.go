package stack

import (
	"cmp"
	"encoding/binary"
	"strings"
)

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
	case isV8(t.Stack):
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
