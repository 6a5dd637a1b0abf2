package grouping

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/mod/semver"

	"github.com/clienterrors/clienterrors/internal/collect"
)

// versionPattern takes semantic versions and their everyday relatives: v1.2,
// 2027.01.02.3 and shop@1.2.0-rc.1+5. Seven or more digits alone are not a version
// number, as the hash of a commit may look like that.
var versionPattern = regexp.MustCompile(`^(?:.*@)?[vV]?(\d{1,6}|\d{1,18}(?:\.\d{1,18})+)(-[0-9A-Za-z.-]+)?(?:\+.*)?$`)

// A versionNumber is a parsed version. It has no parts if the version did not parse.
type versionNumber struct {
	parts []int64
	// prerelease is empty, or starts with a hyphen.
	prerelease string
}

func parseVersion(version string) (n versionNumber) {
	found := versionPattern.FindStringSubmatch(version)
	if found == nil {
		return n
	}
	for part := range strings.SplitSeq(found[1], ".") {
		value, _ := strconv.ParseInt(part, 10, 64) // The pattern allows only digits that fit.
		n.parts = append(n.parts, value)
	}
	// 1.2 is the same as 1.2.0.
	for len(n.parts) > 1 && n.parts[len(n.parts)-1] == 0 {
		n.parts = n.parts[:len(n.parts)-1]
	}
	n.prerelease = found[2]
	return n
}

// hashedPrefix starts a prerelease whose words have been replaced by their hash.
const hashedPrefix = "--"

// splitPrerelease returns a hash of a prerelease's words, and the number that ends it or else 0.
func splitPrerelease(prerelease string) (hashedWords string, number int64) {
	words := strings.TrimRight(prerelease, "0123456789")
	number, _ = strconv.ParseInt(prerelease[len(words):], 10, 64)
	if strings.HasPrefix(words, hashedPrefix) {
		return words, number
	}
	return fmt.Sprintf("%s%d.", hashedPrefix, crc32.ChecksumIEEE([]byte(words))), number
}

// comparePrereleases orders two prereleases of one version. Hashed words have no order,
// so it returns 0 if one has them and the other has different words.
func comparePrereleases(a, b string) int {
	if a == "" || b == "" || !strings.HasPrefix(a, hashedPrefix) && !strings.HasPrefix(b, hashedPrefix) {
		return semver.Compare("v0.0.0"+a, "v0.0.0"+b)
	}
	wordsA, numberA := splitPrerelease(a)
	wordsB, numberB := splitPrerelease(b)
	if wordsA != wordsB {
		return 0
	}
	return cmp.Compare(numberA, numberB)
}

// digits writes the number with a hash in place of the words of its prerelease, which are reported text.
func (n versionNumber) digits() string {
	if n.parts == nil {
		return ""
	}
	text := strings.Join(collect.Pluck(n.parts, func(part int64) string { return strconv.FormatInt(part, 10) }), ".") + ".0"
	if n.prerelease != "" {
		hashedWords, number := splitPrerelease(n.prerelease)
		text += hashedWords + strconv.FormatInt(number, 10)
	}
	return text
}

// A releaseRank holds what gives a release its place among those of its app.
type releaseRank struct {
	number    versionNumber
	firstSeen time.Time
}

// compare is negative if r is the earlier release. It goes by version number where
// both have one, and otherwise by when they were first seen.
func (r releaseRank) compare(other releaseRank) int {
	byNumber := 0
	if a, b := r.number, other.number; a.parts != nil && b.parts != nil {
		byNumber = cmp.Or(slices.Compare(a.parts, b.parts), comparePrereleases(a.prerelease, b.prerelease))
	}
	return cmp.Or(byNumber, r.firstSeen.Compare(other.firstSeen))
}

// sortReleases puts the latest release first. With several apps, or with versions
// of which only some are numbers, compare is no total order. So the releases take
// their places by when they were first seen, and then the numbered ones of each app
// trade places until they are in the order of their numbers.
func sortReleases[T any](releases []T, describe func(T) (app string, rank releaseRank)) {
	rankOf := func(release T) releaseRank {
		_, rank := describe(release)
		return rank
	}
	slices.SortStableFunc(releases, func(a, b T) int { return rankOf(b).firstSeen.Compare(rankOf(a).firstSeen) })
	numbered := map[string][]int{}
	for i, release := range releases {
		if app, rank := describe(release); rank.number.parts != nil {
			numbered[app] = append(numbered[app], i)
		}
	}
	for _, places := range numbered {
		ofApp := collect.Pluck(places, func(i int) T { return releases[i] })
		slices.SortStableFunc(ofApp, func(a, b T) int { return rankOf(b).compare(rankOf(a)) })
		for i, place := range places {
			releases[place] = ofApp[i]
		}
	}
}
