package ingest

import (
	"maps"
	"slices"

	"github.com/clienterrors/clienterrors/scrub"
)

const maxTags = 20

// The stored lengths of a tag, in characters.
const (
	MaxTagKeyChars   = 32
	MaxTagValueChars = 200
)

// Tags are the app's own labels on a report.
type Tags map[string]string

// Add adds a tag, unless it is blank or there are as many as are stored.
func (t *Tags) Add(key, value string) {
	if len(*t) == maxTags || IsBlank(key) || IsBlank(value) {
		return
	}
	if *t == nil {
		*t = Tags{}
	}
	(*t)[key] = value
}

func (c *Cleaner) cleanTags(tags Tags) (cleaned Tags) {
	if len(tags) == 0 {
		return nil
	}
	// Two keys may come out the same. The order decides which of them stays.
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		value := c.scrubber.CleanTag(key, tags[key], MaxTagValueChars, c.reporter)
		storedKey := c.clean(scrub.Message, key, MaxTagKeyChars)
		if storedKey != key { // a key that was cut may now end in a word such as "password"
			value = c.scrubber.CleanTag(storedKey, value, MaxTagValueChars, c.reporter)
		}
		cleaned.Add(storedKey, value)
	}
	return cleaned
}
