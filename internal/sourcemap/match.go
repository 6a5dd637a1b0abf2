package sourcemap

import (
	"path"
	"regexp"
	"strings"

	"github.com/clienterrors/clienterrors/internal/stack"
	"github.com/clienterrors/clienterrors/scrub"
)

// script is a file that has a stored map.
type script struct {
	file   string
	digest []byte
}

// catalog holds a version's scripts by their base name.
type catalog map[string][]script

func newCatalog(digests map[string][]byte) catalog {
	c := catalog{}
	for file, digest := range digests {
		c[path.Base(file)] = append(c[path.Base(file)], script{file, digest})
	}
	return c
}

// find returns the script that was served from a URL's path. A server or CDN may
// add folders in front or drop some, so the longest common ending wins. Folders that
// disagree are forgiven only if the name holds a hash. A tie finds nothing.
func (c catalog) find(urlPath string) (best script, found bool) {
	want := strings.Split(urlPath, "/")
	bestScore := 0
	for _, s := range c.named(path.Base(urlPath)) {
		have := strings.Split(s.file, "/")
		common := 1
		for common < min(len(want), len(have)) && isPart(want[len(want)-1-common], have[len(have)-1-common]) {
			common++
		}
		score := 3 * common
		switch {
		case common == len(have):
			score += 2
		case common == len(want):
			score++
		case common == 1 && !stack.IsHashed(s.file):
			continue
		}
		if score > bestScore {
			best, bestScore, found = s, score, true
		} else if score == bestScore && string(s.digest) != string(best.digest) {
			found = false
		}
	}
	return best, found
}

// named returns the scripts that a base name can stand for.
func (c catalog) named(base string) []script {
	if !placeholder.MatchString(base) {
		return c[base]
	}
	var scripts []script
	for name, same := range c {
		if isPart(base, name) {
			scripts = append(scripts, same...)
		}
	}
	return scripts
}

// placeholder spans all that scrubbing replaced in one part of a path.
var placeholder = func() *regexp.Regexp {
	var words []string
	for _, kind := range scrub.Kinds() {
		words = append(words, kind.String())
	}
	one := `\[(?:` + strings.Join(words, "|") + `)\]`
	return regexp.MustCompile(one + `(?:.*` + one + `)?`)
}()

// isPart reports whether part of a reported path, scrubbed or not, can be the stored one.
func isPart(reported, stored string) bool {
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
