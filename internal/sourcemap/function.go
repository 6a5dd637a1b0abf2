package sourcemap

import (
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strings"
)

// A map names tokens, not functions, and a minifier may inline a function or drop
// its name. So the name is read from the source: from the nearest line that opens
// a named function and is indented less than the lines below it.

const (
	identifier = `[#\pL_$][\pL\d_$]*`
	decorators = `(?:@[\w$.]+(?:\(.*?\))? +)*`
	modifiers  = `(?:(?:async|static|get|set|public|private|protected|override|readonly|accessor) +)*`
	// maxParagraphs bounds the search in generated data, where thousands of lines open with a brace.
	maxParagraphs = 64
)

var (
	// class Name, or const Name = class. A default export may have no name.
	classHead = regexp.MustCompile(`^` + decorators + `(?:export |default |abstract )*(?:(?:const|let|var) (` + identifier + `) ?= ?|return )?` +
		`class(?: extends\b| ?\{| (` + identifier + `))`)
	// name = anything, among the members of a class
	fieldHead     = regexp.MustCompile(`^` + decorators + modifiers + `(` + identifier + `)[?!]? *(?::.+)?=(?:[^=>]|$)`)
	functionHeads = []*regexp.Regexp{
		// function name(
		regexp.MustCompile(`^[^"'/]*?\bfunction\b[ *]+(` + identifier + `)`),
		// name = () =>, name: function, name = useCallback(
		regexp.MustCompile(`^(?:[a-z]+ )*(?:[\w$]+\.)*(` + identifier + `)(?:: [^=]+ =| ?[=:]) ?` +
			`(?:(?:React\.)?(?:useCallback|memo|forwardRef)\b|(?:async ?)?(?:function\b|(?:<.*>)?\([^()]*(?:\)(?::[^=]+)? ?=>|[({]$)|[\w$]+ ?=>))`),
		// name(a, b) {
		regexp.MustCompile(`^` + decorators + modifiers + `\*?(` + identifier + `)(?:<.*>)?\((?:[^()]|\(\))*\)(?:: [^=]+)? ?\{`),
	}
	// memberHead names a method whose parameters functionHeads cannot read.
	memberHead = regexp.MustCompile(`^` + decorators + modifiers + `\*?(` + identifier + `)(?:<.*>)?\(`)
	keywords   = []string{"if", "for", "while", "switch", "catch", "with", "function", "return", "await"}
)

// enclosingFunction names the function that holds a line, as "name" or "Class.name".
// It returns "" at the top level.
func (t *sourceText) enclosingFunction(line int) string {
	var function, member string
	for head := range t.enclosingHeads(line) {
		if class := classHead.FindStringSubmatch(head); class != nil {
			name := cmp.Or(function, nameIn(member, fieldHead, memberHead), "constructor")
			return cmp.Or(class[2], class[1], "default") + "." + name
		}
		if member = head; function == "" {
			function = nameIn(head, functionHeads...)
		}
	}
	return function
}

// enclosingHeads yields the code of a line, and then the first line of each block around
// it, the innermost first. A head of several lines is joined with its last, as in "f() {".
func (t *sourceText) enclosingHeads(number int) iter.Seq[string] {
	return func(yield func(string) bool) {
		depth, closing, read := maxLineBytes, "", 0
		for index := t.paragraphOf(number); index >= 0 && depth > 0 && read < maxParagraphs; index-- {
			if int(t.paragraphs[index].leastIndent) >= depth {
				continue
			}
			read++
			for _, line := range slices.Backward(t.linesOf(index)) {
				indent, code := splitIndent(line.head)
				switch {
				case line.number > number || len(code) == 0 || indent >= depth:
				case strings.IndexByte(")}{", code[0]) >= 0:
					// This ends a head that starts further up at the same indent.
					depth, closing = indent+1, string(code)
				case !yield(string(code) + closing):
					return
				default:
					depth, closing = indent, ""
				}
			}
		}
	}
}

// nameIn returns the name that the first fitting pattern finds in a line of code, or "".
func nameIn(code string, patterns ...*regexp.Regexp) string {
	for _, pattern := range patterns {
		if found := pattern.FindStringSubmatch(code); found != nil && !slices.Contains(keywords, found[1]) {
			return found[1]
		}
	}
	return ""
}
