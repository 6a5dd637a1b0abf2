package stack

import (
	"net/url"
	"path"
	"regexp"
	"strings"
)

var (
	// These are anchored, and tried at the start of a URL and at each slash in it:
	// one pattern that may match anywhere is many times slower.
	libraryScheme = regexp.MustCompile(`^(?:resource|chrome|node):`)
	libraryPlace  = regexp.MustCompile(`^(?:(?:node_modules|bower_components|\.yarn|webpack/(?:runtime|bootstrap))\b` +
		`|/(?:unpkg\.com|esm\.sh|cdn\.jsdelivr\.net|cdnjs\.cloudflare\.com|[\w.]+\.sentry-cdn\.com|www\.googletagmanager\.com)/` +
		`|client-errors/sdk\.js)`)
	libraryBundle = regexp.MustCompile(`(?:^|[-_.~])(?:vendors?|polyfills?|sentry|node_modules|react-dom|jquery)[-_.~]` +
		`|^(?:framework|runtime|webpack|turbopack|npm|react|vue|zone|lib-\w+)[-.~]`)
)

// IsLibrary guesses from its URL whether a script holds none of the app's own code.
func IsLibrary(file string) bool {
	return IsLibrarySource(file) || strings.Contains(file, "://") && libraryBundle.MatchString(path.Base(Path(file)))
}

// IsLibrarySource reports whether a source file lies among the app's dependencies.
func IsLibrarySource(file string) bool {
	for rest, more := file, true; more; _, rest, more = strings.Cut(rest, "/") {
		if libraryPlace.MatchString(rest) {
			return true
		}
	}
	return IsExtension(file) || libraryScheme.MatchString(file)
}

// Path returns the decoded path of a script's URL, without origin, query, fragment or leading slash.
func Path(file string) string {
	if i := strings.IndexAny(file, "?#"); i >= 0 {
		file = file[:i]
	}
	if _, rest, ok := strings.Cut(file, "://"); ok {
		_, file, _ = strings.Cut(rest, "/")
	}
	if decoded, err := url.PathUnescape(file); err == nil {
		file = decoded
	}
	return strings.TrimLeft(strings.ReplaceAll(file, `\`, "/"), "/")
}

// IsScript tells a script's path from that of a page with an inline script.
func IsScript(file string) bool {
	switch path.Ext(file) {
	case ".js", ".mjs", ".cjs", ".jsx", ".ts", ".tsx", ".vue", ".svelte", ".bundle", ".jsbundle":
		return true
	}
	return false
}

// IsPage reports whether a frame's URL is that of a page, and not of a script.
func IsPage(url string) bool {
	file := Path(url)
	return hasAnyPrefix(url, "http://", "https://", "file://") && !IsScript(file) && path.Ext(file) != ".wasm"
}

// IsExtension knows what browsers put in place of the URL of an extension's script or a user script.
func IsExtension(url string) bool {
	scheme, _, _ := strings.Cut(url, ":")
	switch scheme {
	case "webkit-masked-url", "user-script", "sandbox eval code":
		return true
	}
	return strings.HasSuffix(scheme, "-extension") && !strings.Contains(scheme, "/")
}
