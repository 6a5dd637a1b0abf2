package console

import (
	"regexp"
	"slices"
	"strings"
)

// This file shortens text for lists. What tells two groups apart is most often at the
// end of a text, such as a file's name or a version's number, so the end always stays.

const (
	callerSeparator = " ← "
	maxTitleChars   = 160
	maxVersionChars = 15
)

// filePath matches a path that ends in a file's name, with or without a position.
var filePath = regexp.MustCompile(`[^\s(]\S*/\S*\.\w+[:\d]*(\)|$| )`)

// elide cuts text to maxChars characters, by putting an ellipsis in place of its middle.
func elide(maxChars int, text string) string {
	chars, half := []rune(text), maxChars/2
	if len(chars) <= maxChars {
		return text
	}
	return string(chars[:maxChars-half-1]) + "…" + string(chars[len(chars)-half:])
}

// lastFolders leaves only so many folders before each file's name in text.
func lastFolders(folders int, text string) string {
	return filePath.ReplaceAllStringFunc(text, func(path string) string {
		parts := strings.Split(path, "/")
		if dropped := len(parts) - 1 - folders; dropped > 1 {
			return "…/" + strings.Join(parts[dropped:], "/")
		}
		return path
	})
}

func briefTitle(title string) heading { return splitHeading(elide(maxTitleChars, title)) }

func briefCulprit(culprit string) string { return elide(maxTitleChars, lastFolders(2, culprit)) }

// briefCallers also leaves out a function that only repeats the one before it.
func briefCallers(culprit, callers string) string {
	chain := slices.Compact(strings.Split(culprit+callerSeparator+callers, callerSeparator))
	return elide(maxTitleChars, lastFolders(1, strings.Join(chain[1:], callerSeparator)))
}

// briefVersion leaves out the package's name of a version such as shop@1.4.0.
func briefVersion(version string) string {
	if at := strings.LastIndex(version, "@"); at < len(version)-1 {
		version = version[at+1:]
	}
	return elide(maxVersionChars, version)
}
