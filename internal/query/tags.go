package query

import (
	"regexp"
	"slices"
	"strings"

	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/figures"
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

// cleanTags makes a breakdown fit to be shown. The app may have written any row itself, with
// tags that have never passed the scrubber. Values that become equal are added up.
func (s *Service) cleanTags(b *figures.Breakdown) {
	clean := func(key, value string) (cleanKey, cleanValue string) {
		report := ingest.Values{Report: ingest.Report{Tags: ingest.Tags{key: value}}}
		s.cleaner.CleanValues(&report)
		for cleanKey, cleanValue = range report.Tags {
			break
		}
		return cleanKey, cleanValue
	}
	byKey := map[string][]figures.Share{}
	for _, tag := range b.Tags {
		for _, share := range tag.Values {
			key, value := clean(tag.Key, share.Value)
			if i := slices.IndexFunc(byKey[key], func(other figures.Share) bool { return other.Value == value }); i >= 0 {
				byKey[key][i].Count += share.Count
			} else if key != "" {
				byKey[key] = append(byKey[key], figures.Share{Value: value, Count: share.Count})
			}
		}
	}
	b.Tags = figures.TagBreakdowns(byKey)
	for i := range b.Standouts {
		if standout := &b.Standouts[i]; standout.Kind == figures.TagKind {
			standout.Key, standout.Value = clean(standout.Key, standout.Value)
		}
	}
}
