package figures

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"math"
	"slices"

	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/grouping/block"
	"github.com/clienterrors/clienterrors/internal/store"
)

const (
	maxTagKeys   = 20
	maxTagValues = 10
)

// TagBreakdown lists the most frequent values of one tag, the highest first. Those
// of rows that the app inserted itself are not scrubbed.
type TagBreakdown struct {
	Key    string  `json:"key"`
	Values []Share `json:"values"`
}

// breakDownTags returns the tags by their keys. With too many, it takes those with the most frequent values.
func breakDownTags(ctx context.Context, q store.Querier, tags *counter[block.Tag]) ([]TagBreakdown, error) {
	var shown []block.Tag
	valuesOf := map[uint32]int{}
	for _, tag := range tags.top(math.MaxInt, func(a, b block.Tag) int { return cmp.Compare(a.Key, b.Key) }) {
		if values := valuesOf[tag.Name]; values < maxTagValues && (values > 0 || len(valuesOf) < maxTagKeys) {
			shown, valuesOf[tag.Name] = append(shown, tag), values+1
		}
	}
	texts, err := readTagTexts(ctx, q, tags, shown)
	byKey := map[string][]Share{}
	for tag, text := range texts {
		byKey[text.key] = append(byKey[text.key], Share{text.value, tags.of(tag)})
	}
	return TagBreakdowns(byKey), err
}

// TagBreakdowns puts the values of tags in the order of a Breakdown.
func TagBreakdowns(byKey map[string][]Share) []TagBreakdown {
	return collect.Pluck(slices.Sorted(maps.Keys(byKey)), func(key string) TagBreakdown {
		slices.SortFunc(byKey[key], func(a, b Share) int { return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Value, b.Value)) })
		return TagBreakdown{key, byKey[key]}
	})
}

type tagText struct{ key, value string }

// readTagTexts reads the text of each wanted tag from a report that has it. It leaves
// out a tag whose report has just been changed or deleted.
func readTagTexts(ctx context.Context, q store.Querier, tags *counter[block.Tag], wanted []block.Tag) (map[block.Tag]tagText, error) {
	if len(wanted) == 0 {
		return nil, nil
	}
	objects, err := store.Column[[]byte](ctx, q, `
		SELECT convert_to(tags::text, getdatabaseencoding()) FROM assistant_client_error WHERE id = ANY ($1::bigint[])`,
		collect.Pluck(wanted, func(tag block.Tag) int64 { return tags.counts[tag].reportID }))
	texts := map[block.Tag]tagText{}
	for _, object := range objects {
		var decoded map[string]string
		if json.Unmarshal(object, &decoded) != nil {
			continue
		}
		for key, value := range decoded {
			if tag := block.TagOf([]byte(key), []byte(value)); slices.Contains(wanted, tag) {
				texts[tag] = tagText{key, value}
			}
		}
	}
	return texts, err
}
