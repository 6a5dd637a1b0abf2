package match

import (
	"cmp"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

// title says in one line what happened: the error's name, and its message or the telling part of it.
func title(f *fault) string {
	if explained := cmp.Or(explainReact(f.text), explainAngular(f.text)); explained != "" {
		return explained
	}
	line := cmp.Or(firstIssue(f.text), firstLine(f.text))
	if f.name == "" || f.name == line || strings.HasPrefix(line, f.name+": ") {
		return line
	}
	return f.name + ": " + line
}

// firstLine goes on to the next line where one only opens a list, as "Invalid settings:" and "[" do.
func firstLine(text string) string {
	const mostLines = 3
	var lines []string
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		if lines = append(lines, line); len(lines) == mostLines || !strings.ContainsAny(line[len(line)-1:], ":[{(") {
			break
		}
	}
	return strings.Join(lines, " ")
}

// A validator's message may be its list of issues as JSON. That is usually cut off, and so
// is searched, not parsed. A placeholder such as "[email]" may stand inside a quoted key.
var (
	issueList    = regexp.MustCompile(`^\s*\[\s*\{\s*"`)
	issuePath    = regexp.MustCompile(`"(?:path|instancePath)":\s*(\[(?:"[^"]*"|[^"\]])*\]|"[^"]*")`)
	issueMessage = regexp.MustCompile(`"message":\s*"((?:[^"\\]|\\.)*)`)
	issueCode    = regexp.MustCompile(`"(?:code|keyword)":\s*"([^"]*)"`)
	pathKey      = regexp.MustCompile(`"[^"]*"|\d+`)
)

// firstIssue returns the path and the message of a validator's first issue, as in
// "items.0.price: Expected number", or "" if text is no list of issues.
func firstIssue(text string) string {
	if !issueList.MatchString(text) {
		return ""
	}
	message := cmp.Or(submatch(issueMessage, text), submatch(issueCode, text))
	if unescaped, err := strconv.Unquote(`"` + message + `"`); err == nil {
		message = firstLine(unescaped)
	}
	path := strings.ReplaceAll(strings.Join(pathKey.FindAllString(submatch(issuePath, text), -1), "."), `"`, "")
	if path == "" || message == "" {
		return path + message
	}
	return path + ": " + message
}

// submatch returns the first group of a pattern's first match, or "".
func submatch(pattern *regexp.Regexp, text string) string {
	if found := pattern.FindStringSubmatch(text); found != nil {
		return found[1]
	}
	return ""
}

var reactArgument = regexp.MustCompile(`args\[\]=([^&\s]+)`)

// explainReact words an error of React's production build, which has only a number, a link and arguments.
func explainReact(text string) string {
	number := submatch(reactError, text)
	if number == "" {
		return ""
	}
	explained := "React error #" + number
	if meaning := reactMeanings[number]; meaning != "" {
		explained += ": " + meaning
	}
	if argument, err := url.QueryUnescape(submatch(reactArgument, text)); err == nil && argument != "" {
		explained += " (" + firstLine(argument) + ")"
	}
	return explained
}

// angularError is a code and what follows it. A sentence there comes from a development build.
var angularError = regexp.MustCompile(`^NG0(\d+)(?::[ \t]*(.*)|\s|$)`)

// explainAngular words an error of Angular's production build, which has a code and at most a value.
func explainAngular(text string) string {
	found := angularError.FindStringSubmatch(text)
	if found == nil {
		return ""
	}
	number, value := found[1], found[2]
	meaning := angularMeanings[number]
	if meaning == "" || strings.Contains(value, " ") {
		return ""
	}
	if value != "" {
		meaning += " (" + value + ")"
	}
	return "NG0" + number + ": " + meaning
}
