package client

import (
	"maps"
	"slices"
	"strings"

	"github.com/clienterrors/clienterrors/scrub"
)

// The service's limits, in characters.
const (
	maxTagKey           = 32
	maxTagValue         = 200
	maxFingerprintPart  = 200
	maxFingerprintParts = 20
	// cutMargin is sent beyond each limit. The service knows more to remove, such as the
	// reporter's name, and would not recognise a name that had been cut in two here.
	cutMargin = 256
)

// scrub cleans each text by the service's rules, and bounds it.
func (c *Client) scrub(r *Report) {
	for _, field := range [...]struct {
		text  *string
		rules scrub.Field
		max   int
	}{
		{&r.Scope, scrub.Label, 64},
		{&r.Message, scrub.Message, 500},
		{&r.ErrorName, scrub.Label, 100},
		{&r.ErrorCode, scrub.RequestID, 64},
		{&r.Stack, scrub.Stack, 4000},
		{&r.ComponentStack, scrub.Stack, 4000},
		{&r.RequestID, scrub.RequestID, 128},
		{&r.Route, scrub.Route, 300},
		{&r.PartType, scrub.Label, 64},
		{&r.RenderType, scrub.Label, 64},
		{&r.App, scrub.AppVersion, 64},
		{&r.Environment, scrub.AppVersion, 64},
		{&r.AppVersion, scrub.AppVersion, 64},
	} {
		text := *field.text
		if field.rules != scrub.Stack {
			text = strings.TrimSpace(text)
		}
		*field.text = c.cleanWithMargin(field.rules, text, field.max)
	}

	tags := map[string]string{}
	// Two keys may come out the same. As on the service, their order decides which stays.
	for _, key := range slices.Sorted(maps.Keys(r.Tags)) {
		cleanKey := c.scrubber.Clean(scrub.Message, strings.TrimSpace(key), maxTagKey+cutMargin)
		tags[cleanKey] = c.scrubber.CleanTag(key, r.Tags[key], maxTagValue+cutMargin, nil)
	}
	r.Tags = tags
	r.Fingerprint = c.scrubber.CleanFingerprint(r.Fingerprint, maxFingerprintParts, maxFingerprintPart, nil)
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
