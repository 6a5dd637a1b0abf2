package sourcemap

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// A map names tokens, not functions, and a minifier may inline a function or drop
// its name. So the name is read from the source: from the nearest line that opens
// a named function and is indented less than the lines below it.

const identifier = `[#\pL_$][\pL\d_$]*`

var (
	classHead     = regexp.MustCompile(`^(?:export |default |abstract )*class (` + identifier + `)`)
	functionHeads = []*regexp.Regexp{
		// function name(
		regexp.MustCompile(`^[^"'/]*?\bfunction\b[ *]+(` + identifier + `)`),
		// name = () =>, name: function, name = useCallback(
		regexp.MustCompile(`^(?:[a-z]+ )*(?:[\w$]+\.)*(` + identifier + `)(?:: [^=]+ =| ?[=:]) ?` +
			`(?:(?:React\.)?(?:useCallback|memo|forwardRef)\b|(?:async ?)?(?:function\b|(?:<.*>)?\([^()]*(?:\)(?::[^=]+)? ?=>|[({]$)|[\w$]+ ?=>))`),
		// name(a, b) {
		regexp.MustCompile(`^(?:(?:async|static|get|set|public|private|protected|override) )*\*?(` + identifier + `)` +
			`(?:<.*>)?\((?:[^()]|\(\))*\)(?:: [^=]+)? ?\{`),
	}
	keywords = []string{"if", "for", "while", "switch", "catch", "with", "function", "return", "await"}
)

// enclosingFunction names the function that holds the line at start, as "name" or
// "Class.name". It returns "" at the top level.
func enclosingFunction(content string, start int) string {
	function, closing := "", ""
	for depth := maxLineBytes; ; start = previousLine(content, start) {
		line, _, _ := strings.Cut(content[start:min(len(content), start+maxLineBytes)], "\n")
		code := strings.TrimLeft(line, " \t")
		indent := len(line) - len(code)
		code = strings.TrimSpace(code)
		if code != "" && indent < depth && !strings.ContainsAny(code[:1], "/*") {
			if strings.ContainsAny(code[:1], ")}{") {
				// This ends a head that starts further up at the same indent.
				depth, closing = indent+1, code
			} else if class := classHead.FindStringSubmatch(code); class != nil {
				return method(class[1], function)
			} else {
				function = cmp.Or(function, functionName(code+closing))
				depth, closing = indent, ""
			}
		}
		if start == 0 || depth == 0 {
			return function
		}
	}
}

func functionName(code string) string {
	for _, head := range functionHeads {
		if found := head.FindStringSubmatch(code); found != nil && !slices.Contains(keywords, found[1]) {
			return found[1]
		}
	}
	return ""
}

func method(class, function string) string {
	return class + "." + cmp.Or(function, "constructor")
}
