package frame

import "strings"

// parseV8 reads what follows "at ": "name (location)", a location, or a name alone.
func parseV8(p part) (Frame, bool) {
	var f Frame
	p.trim("async ")
	p.text = strings.TrimSuffix(p.text, " {") // Node prints an error's properties after its last frame.
	open := strings.Index(p.text, " (")
	if open >= 0 && strings.HasSuffix(p.text, ")") {
		f.nameV8(p.upTo(open))
		location := p.upTo(len(p.text) - 1).from(open + 2)
		location.trim("address at ") // Hermes bytecode
		if strings.HasPrefix(location.text, "eval at ") {
			location = evalOrigin(location)
		}
		placed := f.locate(location)
		return f, f.File == "" || isFile(f.File) && (placed || strings.ContainsAny(f.File, `./\`))
	}
	if strings.HasPrefix(p.text, "eval at ") {
		p = evalOrigin(p)
	}
	if f.locate(p) {
		return f, f.File == "" || isFile(f.File)
	}
	if strings.Contains(p.text, "://") {
		return f, isFile(p.text)
	}
	f = Frame{}
	f.nameV8(p)
	return f, p.text != "" && !strings.Contains(f.Function, " ")
}

func (f *Frame) nameV8(name part) {
	name.trim("new ")
	name.text, _, _ = strings.Cut(name.text, " [as ")
	if name.text != "<anonymous>" {
		f.Function, f.FunctionAt = name.text, name.at
	}
}

// evalOrigin finds the innermost location of "eval at f (eval at g (location)), <anonymous>:1:2".
func evalOrigin(p part) part {
	if end := strings.LastIndex(p.text, "), "); end >= 0 {
		p = p.upTo(end + 1)
	}
	for strings.HasPrefix(p.text, "eval at ") {
		open := strings.Index(p.text, " (")
		if open < 0 || !strings.HasSuffix(p.text, ")") {
			return p.upTo(0)
		}
		p = p.upTo(len(p.text) - 1).from(open + 2)
	}
	return p
}

// parseReact reads what follows "in " in the component stacks of React 16 and
// React Native: "Name", "Name (at file:line)" or "Name (created by Owner)".
func parseReact(p part) (Frame, bool) {
	name, rest, more := strings.Cut(p.text, " (")
	f := Frame{Function: name, FunctionAt: p.at}
	if name == "" || strings.Contains(name, " ") || more && !strings.HasSuffix(rest, ")") {
		return Frame{}, false
	}
	if !more || strings.HasPrefix(rest, "created by ") {
		return f, true
	}
	location := p.upTo(len(p.text) - 1).from(len(name) + 2)
	placed := location.trim("at ") && f.locate(location)
	return f, placed
}
