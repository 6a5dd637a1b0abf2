package query

import (
	"regexp"
	"strings"
)

// A tag filter is written key:value. A backslash escapes a colon or a backslash in the key.
var (
	tagPattern   = regexp.MustCompile(`(?s)^((?:\\.|[^\\:])+):(.+)$`)
	keyEscaper   = strings.NewReplacer(`\`, `\\`, `:`, `\:`)
	keyUnescaper = strings.NewReplacer(`\\`, `\`, `\:`, `:`)
)

// FormatTag returns the value of the parameter tag that selects a tag.
func FormatTag(key, value string) string { return keyEscaper.Replace(key) + ":" + value }

func parseTag(text string) (key, value string, ok bool) {
	match := tagPattern.FindStringSubmatch(text)
	if match == nil {
		return "", "", false
	}
	return strings.TrimSpace(keyUnescaper.Replace(match[1])), strings.TrimSpace(match[2]), true
}

// tags reads the parameter tag, which may be repeated.
func (p *Params) tags() map[string]string {
	tags := map[string]string{}
	for _, text := range p.Values["tag"] {
		if text = p.checked("tag", text); text == "" {
			continue
		}
		key, value, ok := parseTag(text)
		if earlier, repeated := tags[key]; !ok || repeated && earlier != value {
			p.Refuse("tag", "a key and its value, such as plan:pro, with one value for each key")
		}
		tags[key] = value
	}
	return tags
}
