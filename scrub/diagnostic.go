package scrub

import (
	"slices"
	"strings"
)

// Some debugging detail looks like private data, and is known by where it stands.

// errorPages are where frameworks explain a minified error. The query holds its number and arguments.
var errorPages = []string{
	"reactjs.org/docs/error-decoder.html", "legacy.reactjs.org/docs/error-decoder.html", "facebook.github.io/react/docs/error-decoder.html",
	"react.dev/errors/", "redux.js.org/Errors", "redux-toolkit.js.org/Errors", "errors.angularjs.org/",
}

var errorParameters = words("invariant args code p")

// isErrorLink reports whether the ? at i starts the query of an error page, with no parameter but that page's own.
func (s *scanner) isErrorLink(i int) bool {
	_, page, _ := strings.Cut(s.pathBefore(i), "://")
	isKnown := slices.ContainsFunc(errorPages, func(known string) bool { return strings.HasPrefix(page, known) })
	level := s.percentDepth(i)
	for at := i; isKnown && at < min(i+4*lookAround, len(s.text)); at++ {
		switch b := s.text[at]; {
		case s.percentDepth(at) > level:
		case at == i || b == '&':
			isKnown = errorParameters.has(s.wordAt(at + 1))
		case b == '?' || s.is(at, space):
			return b != '?'
		}
	}
	return isKnown
}

// packageFolderEnd is the end of the folder in which pnpm keeps a package, if the run from
// start to end is the "pnpm" before it, or 0. Such a name lists versions and may end in a
// hash: .pnpm/next@14.1.0_react@18.2.0_6f2a….
func (s *scanner) packageFolderEnd(start, end int) int {
	if store := s.text[start:end]; store != "pnpm" && store != "bun" && store != "deno" || !oneOf(s.at(end), `/\`) {
		return 0
	}
	folderEnd := s.span(end+1, tokenChar, ".@+")
	name, version, hasVersion := strings.Cut(strings.TrimPrefix(s.text[end+1:folderEnd], "@"), "@")
	v := view{text: version}
	isShortened := !hasVersion && strings.Contains(name, "_") && s.follows(folderEnd+1, "node_modules")
	if major := v.skip(0, digit); major > 0 && (v.at(major) == '.' || v.at(major) == '_') || isShortened {
		return folderEnd
	}
	return 0
}
