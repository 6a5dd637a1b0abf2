package frame

import "strings"

// parseGecko reads the form that Firefox and Safari share: "name@location", or
// in Safari a location alone.
func parseGecko(p part) (Frame, bool) {
	var f Frame
	at := strings.IndexByte(p.text, '@')
	named := at >= 0 && !strings.Contains(p.text[:at], "://")
	if named {
		name := p.upTo(at)
		name = name.from(strings.LastIndexByte(name.text, '*') + 1)
		if !isGeckoName(name.text) {
			return Frame{}, false
		}
		f.Function, f.FunctionAt = name.text, name.at
		p = p.from(at + 1)
	}
	if file, line, ok := cutEval(p.text); ok {
		f.File, f.FileAt, f.Line = file, p.at, line
		return f, isFile(file)
	}
	placed := f.locate(p)
	switch {
	case f.File == "":
		return f, named && (placed || p.text != "") || p.text == "[native code]"
	case named:
		return f, f.File == "debugger eval code" || isFile(f.File) && (placed || strings.Contains(f.File, "://"))
	}
	return f, placed && isFile(f.File) && strings.ContainsAny(f.File, "./")
}

// isGeckoName tells a function's name from a sentence that leads up to an "@".
func isGeckoName(name string) bool {
	first, rest, spaced := strings.Cut(name, " ")
	if !spaced || rest == "code" { // Safari's "global code", "module code" and "eval code"
		return true
	}
	return (first == "get" || first == "set" || first == "bound" || first == "async") && !strings.Contains(rest, " ")
}

// cutEval reads Firefox's "file line 40 > eval:2:9".
func cutEval(location string) (file string, line int, ok bool) {
	file, rest, ok := strings.Cut(location, " line ")
	if !ok {
		return "", 0, false
	}
	digits := 0
	for ; digits < min(len(rest), MaxDigits) && rest[digits]-'0' <= 9; digits++ {
		line = line*10 + int(rest[digits]-'0')
	}
	return file, line, digits > 0 && strings.HasPrefix(rest[digits:], " > ")
}
