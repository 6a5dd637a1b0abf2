package release

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	// numberPattern takes semantic versions and their everyday relatives: v1.2,
	// 2027.01.02.3 and shop@1.2.0-rc.1+5. Seven or more digits alone are not a number,
	// here or in a suffix, as the hash of a commit may look like that.
	numberPattern = regexp.MustCompile(`^(?:.*@)?[vV]?(\d{1,6}|\d{1,18}(?:\.\d{1,18})+)([-+].*)?$`)

	// suffixPattern takes the suffixes that have an order. Their parts are a stage with
	// its number, the commits that git describe counts since the tag, and a build number.
	suffixPattern = regexp.MustCompile(`^(?i)(?:-(` + strings.Join(stages, "|") + `)[.-]?(\d{1,6})?)?` +
		`(?:-(\d{1,6})-g[0-9a-f]{4,}(?:-dirty)?)?` +
		`(?:[-+](?:build[.-]?)?(\d{1,6}(?:\.\d{1,18})*))?$`)
)

// stages come before the release itself, in this order.
var stages = []string{"alpha", "beta", "rc"}

// A Number is what a version says about its place among others.
type Number struct {
	// parts are the numbers between the dots. There are none if the version is no number.
	parts  []int64
	suffix suffixKind
	// rank orders the suffixes of one kind. It holds the stage, the stage's number, the
	// commits since the tag, and then the parts of the build number.
	rank []int64
}

// A suffixKind says what follows the parts. Only suffixes of one kind can be compared.
type suffixKind int

const (
	// unorderedSuffix is a hash, or words of the team's own.
	unorderedSuffix suffixKind = iota
	// tagSuffix is nothing at all, a stage, or what git describe adds.
	tagSuffix
	// buildSuffix ends with a build number.
	buildSuffix
)

// Parse reads a version. Any text is one, though not every version has a number.
func Parse(version string) Number {
	found := numberPattern.FindStringSubmatch(version)
	if found == nil {
		return Number{}
	}
	n := Number{parts: parseParts(found[1])}
	suffix := suffixPattern.FindStringSubmatch(found[2])
	if suffix == nil {
		return n
	}
	stage := slices.Index(stages, strings.ToLower(suffix[1]))
	if stage < 0 {
		stage = len(stages)
	}
	n.suffix, n.rank = tagSuffix, []int64{int64(stage), parsePart(suffix[2]), parsePart(suffix[3])}
	if build := suffix[4]; build != "" {
		n.suffix, n.rank = buildSuffix, append(n.rank, parseParts(build)...)
	}
	return n
}

// WithoutName returns "1.2.0" for "shop@1.2.0".
func WithoutName(version string) string { return version[strings.LastIndex(version, "@")+1:] }

// Alike reports whether two versions differ in no more than a name or a "v" before them.
func Alike(a, b string) bool {
	return strings.TrimPrefix(WithoutName(a), "v") == strings.TrimPrefix(WithoutName(b), "v")
}

func parseParts(dotted string) (parts []int64) {
	for part := range strings.SplitSeq(dotted, ".") {
		parts = append(parts, parsePart(part))
	}
	return parts
}

// parsePart returns 0 for a part that is absent. The patterns allow only digits that fit.
func parsePart(digits string) int64 {
	value, _ := strconv.ParseInt(digits, 10, 64)
	return value
}

// compareParts takes a missing part for 0, so that 1.2 is the same as 1.2.0.
func compareParts(a, b []int64) int {
	trim := func(parts []int64) []int64 {
		for len(parts) > 0 && parts[len(parts)-1] == 0 {
			parts = parts[:len(parts)-1]
		}
		return parts
	}
	return slices.Compare(trim(a), trim(b))
}

// A form says how a number is written. Only numbers of one form can be compared.
type form int

const (
	noNumber form = iota
	// loneNumber is one such as a build's.
	loneNumber
	dottedNumber
)

func (n Number) form() form { return min(form(len(n.parts)), dottedNumber) }

// sameNumbering reports whether both have numbers of one form, and those are near enough to be
// of one sequence. 999.9.9 and build 47 say nothing about their place beside 1.2.0.
func (n Number) sameNumbering(other Number) bool {
	return n.form() != noNumber && n.form() == other.form() && areNear(n.parts[0], other.parts[0])
}

func areNear(a, b int64) bool { return max(a, b) <= 2*min(a, b)+100 }

// FarFrom reports whether both have numbers, but of two sequences or far apart in one, as 1.999.0 is from 1.2.0.
func (n Number) FarFrom(other Number) bool {
	if !n.sameNumbering(other) {
		return n.form() != noNumber && other.form() != noNumber
	}
	for i := range min(len(n.parts), len(other.parts)) {
		if n.parts[i] != other.parts[i] {
			return !areNear(n.parts[i], other.parts[i])
		}
	}
	return false
}

// Compare is negative if n is the earlier one. It reports whether the numbers decide that.
func (n Number) Compare(other Number) (order int, known bool) {
	switch {
	case !n.sameNumbering(other):
		return 0, false
	case !n.SameParts(other):
		return compareParts(n.parts, other.parts), true
	case n.suffix == unorderedSuffix || n.suffix != other.suffix:
		return 0, false
	}
	return compareParts(n.rank, other.rank), true
}

// SameParts reports whether both have a number, and differ in no more than their suffixes.
func (n Number) SameParts(other Number) bool {
	return n.parts != nil && other.parts != nil && compareParts(n.parts, other.parts) == 0
}

// HigherMajor reports whether n is of a later major version than other. A lone number,
// such as a build's, has none.
func (n Number) HigherMajor(other Number) bool {
	return n.form() == dottedNumber && other.form() == dottedNumber && n.parts[0] > other.parts[0]
}

// String returns a version that has the same place, and none of the reported words.
// It is empty if there is no number.
func (n Number) String() string {
	text := joinParts(n.parts)
	switch {
	case n.parts == nil:
		return ""
	case n.suffix == unorderedSuffix:
		return text + "-other"
	}
	if stage := n.rank[0]; stage < int64(len(stages)) {
		text += fmt.Sprintf("-%s.%d", stages[stage], n.rank[1])
	}
	if commits := n.rank[2]; commits > 0 {
		text += fmt.Sprintf("-%d-g0000000", commits)
	}
	if n.suffix == buildSuffix {
		text += "+" + joinParts(n.rank[3:])
	}
	return text
}

func joinParts(parts []int64) string {
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = strconv.FormatInt(part, 10)
	}
	return strings.Join(texts, ".")
}
