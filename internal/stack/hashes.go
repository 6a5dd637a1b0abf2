package stack

import (
	"path"
	"regexp"
	"strings"
)

// This file alone decides what a content hash in a script's name is. When in doubt it takes
// a name for a word, since a script that is wrongly taken for hashed could get the source
// map of another release.

var (
	// hexHash is what webpack and Parcel write, as in main.7849ac44.js.
	hexHash = regexp.MustCompile(`(?:^|[-._~])([0-9a-f]{6,})(?:$|[-._~])`)
	// shortHash is what Vite, Rollup, esbuild and Angular write, as in index-BGjaYtjk.js.
	shortHash = regexp.MustCompile(`(?:^|[-.])([\w-]{8})(?:\.(?:min|chunk|bundle))?$`)
	// longHash is what Turbopack writes, as in 32gx9jov6-a-s.js.
	longHash = regexp.MustCompile(`(?:^|[-._])([0-4][0-9a-z_~.-]{12})$`)

	letterAndDigit = regexp.MustCompile(`[a-z]\d|\d[a-z]`)
	// words is a name such as Checkout, UserList or Error404.
	words = regexp.MustCompile(`^(?:[-_]?(?:[A-Z][a-z]{2,}|[a-z]{3,}))+[-_]?\d*$`)
	// unpronounceable finds five consonants in a row, a word with no vowel, a start such as Bk, or an end such as q.
	unpronounceable = regexp.MustCompile(`[b-df-hj-np-tv-xz]{5}|(?:^|[-_])[b-df-hj-np-tv-xz]+(?:[^a-z]|$)|` +
		`[B-DF-HJ-NP-TV-Z][b-df-hj-np-tv-xz]*(?:[^a-z]|$)|[B-DF-HJ-NP-RTV-XZ][^aeiouyhlrw]|[jqv](?:[^aeiou]|$)`)
	// numberedName is a name such as 404-not-found, 2fa-settings or 1.12.0-beta.1.
	numberedName = regexp.MustCompile(`^(?:\d{3,}|2fa|3d)(?:[-_.][a-z]{3,})+$|^\d+\.\d+\.\d`)

	// scrubbedPart is what scrubbing leaves of a hash that it took for a secret.
	scrubbedPart = regexp.MustCompile(`[-._]?\[\w+\]`)
	// numberedFolder is a folder named after a version, a time or a build's id.
	numberedFolder = regexp.MustCompile(`\d+\.\d+|\d{3}|\d[A-Za-z]+\d|[a-z][A-Z]\w*\d`)
)

// hashShapes are the kinds of hash. The pattern's group finds a candidate, and isHash tells it from a word.
var hashShapes = []struct {
	pattern *regexp.Regexp
	isHash  func(string) bool
}{
	{hexHash, func(text string) bool { return len(text) >= 8 || letterAndDigit.MatchString(text) }},
	{shortHash, looksRandom},
	{longHash, func(text string) bool { return !numberedName.MatchString(text) }},
}

func looksRandom(text string) bool {
	if text == strings.ToLower(text) {
		return len(letterAndDigit.FindAllString(text, -1)) >= 3
	}
	return !words.MatchString(text) || unpronounceable.MatchString(text)
}

// cutHash removes a content hash, and the separator before it, from a name.
func cutHash(name string) (rest string, found bool) {
	for _, shape := range hashShapes {
		for _, at := range shape.pattern.FindAllStringSubmatchIndex(name, -1) {
			if shape.isHash(name[at[2]:at[3]]) {
				return name[:at[0]] + name[at[3]:], true
			}
		}
	}
	return name, false
}

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

// HasContentHash reports whether a script's name holds a hash of its content, and so
// stands for the same code in every release.
func HasContentHash(file string) bool {
	_, found := cutHash(stem(file))
	return found
}

// ChunkName returns the part of a script's base name that outlives a release: "cart"
// for "cart-B1xQabcd.js". It is empty if the bundler gave the script no name of its own.
func ChunkName(file string) string {
	name, _ := cutHash(scrubbedPart.ReplaceAllString(stem(file), ""))
	if HasContentHash(name + ".js") { // some bundlers put two hashes in a name
		name, _ = cutHash(name)
	}
	if name == "chunk" || name != "" && isDigit(name[0]) {
		return ""
	}
	return name
}

// BuildName returns the parts of a script's path that tell its builds apart: its
// base name and, unless that is hashed, the folders that are named after a build.
// For "bundles/3c9ddd76/js/app.js" it is "3c9ddd76/app.js".
func BuildName(file string) string {
	folders, name := path.Split(file)
	if HasContentHash(name) || scrubbedPart.MatchString(name) {
		return name
	}
	var parts []string
	for folder := range strings.SplitSeq(folders, "/") {
		if _, isHashed := cutHash(folder); isHashed || numberedFolder.MatchString(folder) || scrubbedPart.MatchString(folder) {
			parts = append(parts, folder)
		}
	}
	return strings.Join(append(parts, name), "/")
}
