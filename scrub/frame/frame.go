// Package frame parses one line of a JavaScript stack trace, as V8, SpiderMonkey,
// JavaScriptCore, Hermes and React's component stacks write it.
package frame

import "strings"

// Frame is one call site. Its strings are slices of the parsed line.
type Frame struct {
	// Function is the name without "async ", "new ", " [as alias]" or Firefox's
	// "cause*" prefix. It is empty for an anonymous function.
	Function string
	// File is a URL or path, with its query. It is empty when the engine names
	// none, as for built-in functions. For evaluated code it is the file that called eval.
	File string
	// Line and Column count from 1, and are 0 when unknown. For evaluated code they
	// place the call to eval. For WebAssembly they are 0.
	Line, Column int
	// FunctionAt and FileAt are the byte offsets of Function and File in the line.
	FunctionAt, FileAt int
}

// Parse reads one line of a stack. It reports false for anything else, such as
// the message that V8 puts first. It does not allocate.
func Parse(line string) (Frame, bool) {
	start, end := 0, len(line)
	for start < end && (line[start] == ' ' || line[start] == '\t') {
		start++
	}
	for end > start && line[end-1] <= ' ' {
		end--
	}
	text := part{line[start:end], start}
	if text.trim("at ") {
		return parseV8(text)
	}
	if text.trim("in ") {
		return parseReact(text)
	}
	return parseGecko(text)
}

// part is a piece of a line that knows its offset.
type part struct {
	text string
	at   int
}

func (p part) from(i int) part { return part{p.text[i:], p.at + i} }
func (p part) upTo(i int) part { return part{p.text[:i], p.at} }

// trim drops a prefix and reports whether it was there.
func (p *part) trim(prefix string) bool {
	if !strings.HasPrefix(p.text, prefix) {
		return false
	}
	*p = p.from(len(prefix))
	return true
}

// locate reads "file:line:column" into f and reports whether a position was there.
func (f *Frame) locate(p part) bool {
	file, found := p.text, false
	if rest, last, ok := cutNumber(file); ok {
		file, f.Line, found = rest, last, true
		if rest, line, ok := cutNumber(file); ok {
			file, f.Line, f.Column = rest, line, last
		}
	} else if i := strings.Index(file, ":wasm-function["); i >= 0 {
		file, found = file[:i], true
	}
	if !isBuiltIn(file) {
		f.File, f.FileAt = file, p.at
	}
	return found
}

func isBuiltIn(file string) bool {
	switch file {
	case "<anonymous>", "native", "[native code]", "[wasm code]", "unknown location":
		return true
	}
	return strings.HasPrefix(file, "index ")
}

// MaxDigits bounds a line or column: no script is 100 MB long, and a longer
// number may be a phone number dressed as a position.
const MaxDigits = 8

// cutNumber splits a final ":123" off text.
func cutNumber(text string) (rest string, n int, ok bool) {
	i, scale := len(text)-1, 1
	for ; i >= 0 && text[i]-'0' <= 9; i-- {
		if len(text)-i > MaxDigits {
			return text, 0, false
		}
		n += int(text[i]-'0') * scale
		scale *= 10
	}
	if scale == 1 || i < 0 || text[i] != ':' {
		return text, 0, false
	}
	return text[:i], n, true
}

// isFile tells a file from the prose and clock times that also end in ":12".
func isFile(file string) bool {
	first, _, spaced := strings.Cut(file, " ")
	if spaced {
		return strings.ContainsAny(first, `/\`)
	}
	return strings.Trim(file, "0123456789:-T") != ""
}
