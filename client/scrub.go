package client

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/clienterrors/clienterrors/scrub"
)

//go:generate go test -run TestTheLimitsAreTheServices -update

// cutMargin is sent beyond each limit. The service knows more to remove, such as the
// reporter's name, and would not recognise a name that had been cut in two here.
const cutMargin = 256

// textLimit says by which rules the service scrubs a text, and how many characters of it are stored.
type textLimit struct {
	rules    scrub.Field
	maxChars int
}

// newScrubber leaves an id that is a tag's whole value, since only the service knows which tags keep theirs.
func newScrubber(options scrub.Options) *scrub.Scrubber {
	options.KeepTags = append(options.KeepTags, scrub.AnyTag)
	return scrub.New(options)
}

// scrub cleans each text by the service's rules, and bounds it.
func (c *Client) scrub(r *Report) {
	for field, value := range reflect.ValueOf(r).Elem().Fields() {
		limit, isText := textLimits[field.Name]
		if !isText {
			continue
		}
		text := value.String()
		if limit.rules != scrub.Stack {
			text = strings.TrimSpace(text)
		}
		value.SetString(c.cleanWithMargin(limit.rules, text, limit.maxChars))
	}

	tags := map[string]string{}
	// Two keys may come out the same. As on the service, their order decides which stays.
	for _, key := range slices.Sorted(maps.Keys(r.Tags)) {
		cleanKey := c.scrubber.Clean(scrub.Message, strings.TrimSpace(key), maxTagKeyChars+cutMargin)
		tags[cleanKey] = c.scrubber.CleanTag(key, r.Tags[key], maxTagValueChars+cutMargin, nil)
	}
	r.Tags = tags
	r.Fingerprint = c.scrubber.CleanFingerprint(r.Fingerprint, maxFingerprintParts, maxFingerprintPartChars, nil)
}

// cleanWithMargin leaves cutMargin beyond the limit, unless the service would have
// removed more from the whole text. It may do so where its cut leaves a value unfinished.
func (c *Client) cleanWithMargin(rules scrub.Field, text string, maxChars int) string {
	withMargin := c.scrubber.Clean(rules, text, maxChars+cutMargin)
	if len(text) <= maxChars {
		return withMargin
	}
	if asStored := c.scrubber.Clean(rules, text, maxChars); !strings.HasPrefix(withMargin, asStored) {
		return asStored
	}
	return withMargin
}
