package format

import (
	"cmp"
	"strings"

	"github.com/clienterrors/clienterrors/internal/stack"
)

// violation is a breach of a Content Security Policy.
type violation struct {
	effective, violated string
	// blocked is a URL, a scheme alone, or a keyword such as "inline".
	blocked, document, source string
	line, column              int64
	reportOnly                bool
}

// readMember takes the names of report-to and of report-uri.
func (v *violation) readMember(r *reader, name []byte) {
	switch string(name) {
	case "effectiveDirective", "effective-directive":
		v.effective = r.text()
	case "violatedDirective", "violated-directive":
		v.violated = r.text()
	case "blockedURL", "blockedURI", "blocked-uri":
		v.blocked = r.text()
	case "documentURL", "documentURI", "document-uri":
		v.document = r.text()
	case "sourceFile", "source-file":
		v.source = r.text()
	case "lineNumber", "line-number":
		v.line = r.integer()
	case "columnNumber", "column-number":
		v.column = r.integer()
	case "disposition":
		v.reportOnly = string(r.bytes()) == "report"
	}
}

// directive returns the directive's name. Older browsers follow it with its value.
func (v *violation) directive() string {
	name, _, _ := strings.Cut(strings.TrimSpace(cmp.Or(v.effective, v.violated)), " ")
	return visible(name)
}

func (v *violation) byExtension() bool {
	return stack.IsExtension(v.blocked) || stack.IsExtension(v.source)
}

var blockedKeywords = map[string]string{
	"inline":               "inline code",
	"wasm-eval":            "WebAssembly",
	"data":                 "a data URL",
	"blob":                 "a blob URL",
	"trusted-types-policy": "a Trusted Types policy",
	"trusted-types-sink":   "a string given to a DOM sink",
}

// describe words the violation alike for every browser and way of reporting.
// The message names the blocked origin, which is what a policy allows, so that
// all of one host's files are one group; the path is left to the stack.
func (v *violation) describe() (message, stackTrace string) {
	origin, path := splitURL(v.blocked)
	verb := " blocked "
	if v.reportOnly {
		verb = " (report only) would have blocked "
	}
	message = v.directive() + verb + cmp.Or(blockedKeywords[origin], origin, unnamed(v.directive()))

	t := trace{heading: heading("CSPViolation", message+path)}
	if sourceOrigin, sourcePath := splitURL(v.source); sourcePath != "" {
		t.frames = []callSite{{file: []byte(sourceOrigin + sourcePath), line: v.line, column: v.column}}
	}
	if path == "" && t.frames == nil {
		return message, ""
	}
	return message, stackText(t)
}

// unnamed words what a report leaves empty: inline code in older browsers, and
// otherwise a URL that is withheld, as that of a frame may be.
func unnamed(directive string) string {
	if directive == "default-src" || strings.HasPrefix(directive, "script-src") || strings.HasPrefix(directive, "style-src") {
		return blockedKeywords["inline"]
	}
	return "an undisclosed URL"
}

// splitURL drops a URL's credentials, query and fragment. Of one with no host,
// such as a data URL, it returns the scheme alone.
func splitURL(address string) (origin, path string) {
	scheme, rest, _ := strings.Cut(address, ":")
	rest, hasHost := strings.CutPrefix(rest, "//")
	if !hasHost {
		return scheme, ""
	}
	if end := strings.IndexAny(rest, "?#"); end >= 0 {
		rest = rest[:end]
	}
	host, path, _ := strings.Cut(rest, "/")
	return scheme + "://" + host[strings.LastIndexByte(host, '@')+1:], "/" + path
}
