package sourcemap

import (
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/clienterrors/clienterrors/internal/release"
	"github.com/clienterrors/clienterrors/internal/stack"
)

// everyApp stands for the apps that have no template of their own.
const everyApp = "*"

// linkEntry is a template, with or without "APP=" before it. A template may hold "=" too.
var linkEntry = regexp.MustCompile(`^(?:(.+?)\s*=\s*)??(https?://\S+)$`)

// Links holds the templates that lead from a frame to its line in the repository, by app.
type Links map[string]string

// ParseLinks reads the entries of SOURCE_URL.
func ParseLinks(entries []string) (Links, error) {
	links := Links{}
	for _, entry := range entries {
		parts := linkEntry.FindStringSubmatch(entry)
		if parts == nil || !isTemplate(parts[2]) {
			return nil, errors.New("CLIENTERRORS_SOURCE_URL is wrong: give an http or https URL that holds {path} and may hold {version} and {line}, or a list of APP=URL")
		}
		app := parts[1]
		if app == "" {
			app = everyApp
		}
		if _, repeated := links[app]; repeated {
			return nil, errors.New("CLIENTERRORS_SOURCE_URL has two templates for one app: give each as APP=URL, once")
		}
		links[app] = parts[2]
	}
	return links, nil
}

// isTemplate reports whether text has a fixed host, holds {path}, and has no unknown placeholder.
func isTemplate(text string) bool {
	// Braces are not valid in a host, so a report can never choose it.
	address, err := url.Parse(text)
	return err == nil && address.Host != "" && strings.Contains(text, "{path}") && !strings.ContainsAny(fill(text, "", "", 0), `{}<>"`)
}

func fill(template, version, path string, line int) string {
	return strings.NewReplacer("{version}", version, "{path}", path, "{line}", strconv.Itoa(line)).Replace(template)
}

// to returns the address of a line in a script's release, or "" if it has none.
func (l Links) to(script Script, original *stack.Original) string {
	template, found := l[script.App]
	if !found {
		template = l[everyApp]
	}
	version := escapePath(release.WithoutName(script.AppVersion))
	path := escapePath(original.File)
	if path == "" || version == "" && strings.Contains(template, "{version}") {
		return ""
	}
	return fill(template, version, path, original.Line)
}

// escapePath escapes all but the slashes of text, which then fits a URL's path, query or
// fragment. Any user can report a version, so one that would lead out of the repository gives "".
func escapePath(text string) string {
	if slices.Contains(strings.Split(text, "/"), "..") {
		return ""
	}
	return strings.NewReplacer("%2F", "/", "+", "%20").Replace(url.QueryEscape(text))
}
