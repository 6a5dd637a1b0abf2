package figures

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/grouping/block"
	"github.com/clienterrors/clienterrors/internal/store"
)

const (
	maxStandouts = 5
	// A group is compared with the other reports in up to comparedBlocks, which are spread over the filter's time.
	comparedBlocks = 200

	// A value stands out if it has minStandoutReports, if its share is standoutRatio times that
	// elsewhere, and if the confidence intervals of the two shares are standoutGap apart.
	minStandoutReports = 5
	standoutRatio      = 1.5
	standoutGap        = 0.15
	// confidenceZ is for intervals of 99%.
	confidenceZ = 2.576
)

var propertyNames = [properties]string{"version", "environment", "browser", "os", "route"}

// TagKind is the Kind of a Standout that is a tag.
const TagKind = "tag"

// A Standout is a value that is far more common in a group than in the other groups of its app.
type Standout struct {
	// Kind is version, environment, browser, os, route or tag. Only a tag has a Key.
	Kind  string `json:"kind"`
	Key   string `json:"key"`
	Value string `json:"value"`
	// Count is the group's stored reports that have it. Share is their part of all of those, from
	// 0 to 1, and Elsewhere is the same among the reports of the other groups.
	Count     int64   `json:"count"`
	Share     float64 `json:"share"`
	Elsewhere float64 `json:"elsewhere"`
}

// A proportion is some reports out of a total.
type proportion struct{ reports, total int64 }

func (p proportion) share() float64 { return float64(p.reports) / float64(p.total) }

// interval returns Wilson's confidence interval of the share.
func (p proportion) interval() (low, high float64) {
	const zz = confidenceZ * confidenceZ
	n, k := float64(p.total), float64(p.reports)
	middle, margin := (k+zz/2)/(n+zz), confidenceZ*math.Sqrt(k*(n-k)/n+zz/4)/(n+zz)
	return middle - margin, middle + margin
}

// standsOut reports whether here is far more than elsewhere, and not by chance.
func standsOut(here, elsewhere proportion) bool {
	if here.reports < minStandoutReports || elsewhere.total == 0 {
		return false
	}
	low, _ := here.interval()
	_, high := elsewhere.interval()
	return low-high >= standoutGap && here.share() >= standoutRatio*elsewhere.share()
}

// findStandouts compares the values of a group's stored reports with those of others that meet the same filter.
func findStandouts(ctx context.Context, q store.Querier, g Group, f Filter, here *breakdownCounters) ([]Standout, error) {
	standouts := []Standout{}
	if here.stored < minStandoutReports {
		return standouts, nil
	}
	others, err := countOthers(ctx, q, g, f)
	if err != nil {
		return nil, err
	}
	compare := func(reports, otherReports int64) (_ Standout, ok bool) {
		in, out := proportion{reports, here.stored}, proportion{otherReports, others.stored}
		return Standout{Count: reports, Share: in.share(), Elsewhere: out.share()}, standsOut(in, out)
	}
	for property, kind := range propertyNames {
		for value, n := range here.values[property].counts {
			if s, ok := compare(n.reports, others.values[property].of(value)); ok && value != "" {
				s.Kind, s.Value = kind, value
				standouts = append(standouts, s)
			}
		}
	}
	tags := map[block.Tag]Standout{}
	for tag, n := range here.tags.counts {
		if s, ok := compare(n.reports, others.tags.of(tag)); ok {
			tags[tag] = s
		}
	}
	texts, err := readTagTexts(ctx, q, &here.tags, collect.Keys(tags))
	for tag, text := range texts {
		s := tags[tag]
		s.Kind, s.Key, s.Value = TagKind, text.key, text.value
		standouts = append(standouts, s)
	}
	slices.SortFunc(standouts, func(a, b Standout) int {
		return cmp.Or(cmp.Compare(b.Share-b.Elsewhere, a.Share-a.Elsewhere), cmp.Compare(b.Kind, a.Kind), cmp.Compare(a.Key, b.Key), cmp.Compare(a.Value, b.Value))
	})
	return standouts[:min(len(standouts), maxStandouts)], err
}

// countOthers counts the values in a sample of the reports of the app's other groups.
func countOthers(ctx context.Context, q store.Querier, g Group, f Filter) (*breakdownCounters, error) {
	if f.App = ""; g.App != nil {
		f.App = *g.App
	}
	var inTime store.Conditions
	f.narrowToTime(&inTime)
	where := store.Conditions{Args: inTime.Args}
	f.narrowToOrigin(&where)
	where.Add(true, "$%d <> ANY (group_ids)", g.ID)
	// The blocks are shuffled first, so that only as many are tested as it takes to find enough.
	where.Terms = []string{fmt.Sprintf(`block = ANY (ARRAY(
		SELECT block FROM (SELECT block FROM clienterrors_group_block WHERE %s ORDER BY hashint8(block) OFFSET 0) shuffled
		WHERE (SELECT %s FROM clienterrors_group_block WHERE block = shuffled.block) LIMIT %d))`, inTime.SQL(), where.SQL(), comparedBlocks)}
	var others breakdownCounters
	err := others.count(ctx, q, f, where, func(fact *block.Fact) bool { return int64(fact.Group) != g.ID && fact.Origin.App == f.App })
	return &others, err
}
