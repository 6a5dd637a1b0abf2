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
	libraryScheme = regexp.MustCompile(`^(?:[a-z-]+-extension|webkit-masked-url|resource|chrome|node):`)
	libraryPlace  = regexp.MustCompile(`^(?:(?:node_modules|bower_components|\.yarn|webpack/(?:runtime|bootstrap))\b` +
		`|/(?:unpkg\.com|esm\.sh|cdn\.jsdelivr\.net|cdnjs\.cloudflare\.com|[\w.]+\.sentry-cdn\.com|www\.googletagmanager\.com)/` +
		`|client-errors/sdk\.js)`)
	libraryBundle = regexp.MustCompile(`(?:^|[-_.~])(?:vendors?|polyfills?|sentry|node_modules|react-dom|jquery)[-_.~]` +
		`|^(?:framework|runtime|webpack|turbopack|npm|react|vue|zone|lib-\w+)[-.~]`)
	// contentHash is hex, Rollup's or esbuild's eight characters, or what scrubbing left of one.
	contentHash     = regexp.MustCompile(`(?:^|[-._])[0-9a-f]{6,}\b|[-.][\w-]{8}$|[-._]?\[\w+\]`)
	plainWord       = regexp.MustCompile(`^[-.][a-z-]*[g-z][a-z-]*$`)
	eightCharacters = regexp.MustCompile(`^[\w-]{8}$`)
	// buildFolder is a folder named after a hash, a version or a time, or what scrubbing left of one.
	buildFolder = regexp.MustCompile(`(?:^|[-._])[0-9a-f]{7,}(?:$|[-._])|\d+\.\d+|\d{3}|\d[A-Za-z]+\d|[a-z][A-Z]\w*\d|\[\w+\]`)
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
	return libraryScheme.MatchString(file)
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

// ChunkName returns the part of a script's base name that outlives a release: "cart"
// for "cart-B1xQabcd.js". It is empty if the bundler gave the script no name of its own.
func ChunkName(file string) string {
	name := withoutHash(file)
	isNumbered := name != "" && isDigit(name[0])
	isBareHash := name == stem(file) && eightCharacters.MatchString(name) && name != strings.ToLower(name)
	if isNumbered || isBareHash || name == "chunk" {
		return ""
	}
	return name
}

func withoutHash(file string) string {
	return contentHash.ReplaceAllStringFunc(stem(file), func(part string) string {
		return plainWord.FindString(part) // as in "app-checkout"
	})
}

// IsHashed reports whether a script's name seems to hold a hash of its content.
func IsHashed(file string) bool { return withoutHash(file) != stem(file) }

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

// BuildName returns the parts of a script's path that tell its builds apart: its
// base name and, unless that is hashed, the folders that are named after a build.
// For "bundles/3c9ddd76/js/app.js" it is "3c9ddd76/app.js".
func BuildName(file string) string {
	folders, name := path.Split(file)
	if IsHashed(file) {
		return name
	}
	var parts []string
	for folder := range strings.SplitSeq(folders, "/") {
		if buildFolder.MatchString(folder) {
			parts = append(parts, folder)
		}
	}
	return strings.Join(append(parts, name), "/")
}
