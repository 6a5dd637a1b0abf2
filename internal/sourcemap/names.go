package sourcemap

import (
	"path"
	"regexp"
	"strings"

	"github.com/google/uuid"

	"github.com/clienterrors/clienterrors/scrub"
)

// normalDebugID returns a debug id as it is stored, or "" if the text is none.
func normalDebugID(text string) string {
	if id, err := uuid.Parse(text); err == nil && id != uuid.Nil {
		return id.String()
	}
	return ""
}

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
)

// hasContentHash reports whether a script's name holds a hash of its content, and so
// stands for the same code in every release. It is stricter than stack.IsHashed, because
// a name that is taken for a hash by mistake could get the map of another release.
func hasContentHash(file string) bool {
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	for _, found := range hexHash.FindAllStringSubmatch(stem, -1) {
		if len(found[1]) >= 8 || letterAndDigit.MatchString(found[1]) {
			return true
		}
	}
	if found := shortHash.FindStringSubmatch(stem); found != nil && looksRandom(found[1]) {
		return true
	}
	found := longHash.FindStringSubmatch(stem)
	return found != nil && !numberedName.MatchString(found[1])
}

func looksRandom(text string) bool {
	if text == strings.ToLower(text) {
		return len(letterAndDigit.FindAllString(text, -1)) >= 3
	}
	return !words.MatchString(text) || unpronounceable.MatchString(text)
}

// placeholder spans all that scrubbing replaced in one part of a path.
var placeholder = func() *regexp.Regexp {
	var kinds []string
	for _, kind := range scrub.Kinds() {
		kinds = append(kinds, kind.String())
	}
	one := `\[(?:` + strings.Join(kinds, "|") + `)\]`
	return regexp.MustCompile(one + `(?:.*` + one + `)?`)
}()

// samePart reports whether part of a reported path, scrubbed or not, can be the stored one.
func samePart(reported, stored string) bool {
	if reported == stored {
		return true
	}
	gap := placeholder.FindStringIndex(reported)
	if gap == nil {
		return false
	}
	rest, ok := strings.CutPrefix(stored, reported[:gap[0]])
	return ok && strings.HasSuffix(rest, reported[gap[1]:])
}

// pathFit scores how well a stored script's path fits the path of a URL with the same base
// name; 0 is no fit. A server or CDN may add folders in front or drop some, so the longest
// common ending wins. Folders that disagree are forgiven only if the name holds a hash.
func pathFit(urlPath, file string) int {
	// Each part in common outweighs the bonuses for a path that is matched whole.
	const perPart, wholeFile, wholeURL = 3, 2, 1
	reported, stored := strings.Split(urlPath, "/"), strings.Split(file, "/")
	common := 1
	for common < min(len(reported), len(stored)) && samePart(reported[len(reported)-1-common], stored[len(stored)-1-common]) {
		common++
	}
	switch {
	case common == len(stored):
		return perPart*common + wholeFile
	case common == len(reported):
		return perPart*common + wholeURL
	case common > 1 || hasContentHash(file):
		return perPart * common
	}
	return 0
}
