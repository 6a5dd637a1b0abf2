package match

import (
	"cmp"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/clienterrors/clienterrors/internal/stack"
)

// A place is one frame, in a script or in a source file. Its texts are hashed.
type place struct {
	// File is a source file's path, or a script's name with its hash.
	File     uint32
	Function uint32
	// Code is what outlives a build: the text of a source line, or a script's name without its hash.
	Code         uint32
	Line, Column int32
	// Hashed is set for a script whose name changes whenever its content does.
	// Masked is set if scrubbing has hidden the hash, so that equal names prove nothing.
	Hashed, Masked bool
}

// places are the top frames of a stack. They end at the first zero place.
type places [5]place

// inlineScript is the File of a script that is part of a page, whichever page that is.
var inlineScript = hash("inline script")

var (
	// wasmIndex finds the number that stands for a WebAssembly function with no name.
	wasmIndex = regexp.MustCompile(`(?:wasm-function\[|^\$func)(\d{1,9})`)
	// formatting is what a formatter or a comment may change in a line of source.
	formatting = regexp.MustCompile(`\s//.*|[\s;,'"]`)
)

// scriptPlace is where a frame lies in the script that the browser ran.
func scriptPlace(f stack.Frame) place {
	file := stack.Path(f.File)
	p := place{Function: hash(lastingName(f.Function)), Line: int32(f.Line), Column: int32(f.Column)}
	if found := wasmIndex.FindStringSubmatch(f.Function); found != nil {
		index, _ := strconv.Atoi(found[1]) // it is all digits
		p.Function, p.Line = hash(found[1]), int32(index)+1
	}
	if stack.IsPage(f.File) {
		p.File, p.Code = inlineScript, inlineScript
		return p
	}
	p.File, p.Hashed = hash(stack.BuildName(file)), namesItsBuild(file)
	p.Code, p.Masked = hash(stack.ChunkName(file)), isMasked(file)
	return p
}

// sourcePlace is where a mapped frame lies in the app's source.
func sourcePlace(f stack.Frame) place {
	o := f.Original
	return place{
		File: hash(o.File), Function: hash(o.Function), Code: hash(formatting.ReplaceAllString(sourceLine(o), "")),
		Line: int32(o.Line), Column: int32(o.Column),
	}
}

func placesOf(frames []stack.Frame, placeOf func(stack.Frame) place) (p places) {
	for i, f := range frames[:min(len(frames), len(p))] {
		p[i] = placeOf(f)
	}
	return p
}

// namesItsBuild reports whether a script's name or folder changes with each build, and has survived scrubbing.
func namesItsBuild(file string) bool {
	isScript := stack.IsScript(file) || path.Ext(file) == ".wasm"
	inBuildFolder := strings.Contains(stack.BuildName(file), "/")
	return isScript && !isMasked(file) && (stack.HasContentHash(file) || inBuildFolder)
}

func isMasked(file string) bool { return strings.Contains(stack.BuildName(file), "[") }

// lastingName returns a function's name as all engines write it, or "" if it is
// anonymous or a minifier's.
func lastingName(function string) string {
	name := function[strings.LastIndexAny(function, "./ ")+1:]
	if isMinified(name) || strings.ContainsAny(name, "<[") || strings.Trim(name, "0123456789") == "" {
		return ""
	}
	return name
}

// sourceLine returns the text of a mapped frame's line, if the map holds it.
func sourceLine(o *stack.Original) string {
	for _, line := range o.Context {
		if line.Line == o.Line {
			return line.Text
		}
	}
	return ""
}

func (p *places) list() []place {
	n := 0
	for n < len(p) && p[n].known() {
		n++
	}
	return p[:n]
}

func (p place) known() bool { return p != place{} }

// far is the distance between places that are not on one line.
const far = 1 << 30

// distance is how many columns apart two places are. Those with no column go by their function.
func (p place) distance(q place) int {
	if p.File != q.File || p.Line != q.Line || p.Column == 0 && p.Function != q.Function {
		return far
	}
	return abs(p.Column - q.Column)
}

// comparePlaces orders the places of one script as they stand in it.
func comparePlaces(p, q place) int {
	return cmp.Or(cmp.Compare(p.Line, q.Line), cmp.Compare(p.Column, q.Column))
}

// compareFrames orders frames in a way that outlives a build, as far as one is known.
func compareFrames(a, b stack.Frame) int {
	if a.Original != nil && b.Original != nil {
		return cmp.Or(cmp.Compare(a.Original.File, b.Original.File), comparePlaces(sourcePlace(a), sourcePlace(b)))
	}
	p, q := scriptPlace(a), scriptPlace(b)
	return cmp.Or(cmp.Compare(p.Code, q.Code), cmp.Compare(p.File, q.File), comparePlaces(p, q))
}

func abs(n int32) int { return int(max(n, -n)) }
