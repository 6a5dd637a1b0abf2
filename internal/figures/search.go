package figures

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/grouping/block"
	"github.com/clienterrors/clienterrors/internal/store"
)

// A search is run in two ways, which must agree: by a matcher on the blocks, and
// by SQL on the reports that an index finds or that have not been counted yet.

// A Search selects the reports that meet all of its Terms, and those that meet Whole.
type Search struct {
	Terms []Term
	// Whole is another reading of the same text, as one id or one tag. It needs Terms.
	Whole Term
}

func (s Search) isZero() bool { return len(s.Terms) == 0 }

// A Term is met by a report that meets any of its fields, in any letter case. None meets an empty field.
type Term struct {
	// Text may be any part of the message, the error's name or code, or the route.
	Text string
	// These are compared whole.
	Route, UserID, RequestID string
	TagKey, TagValue         string
}

// narrowReports adds the search to the conditions on the report r.
func (s Search) narrowReports(where *store.Conditions) {
	if s.isZero() {
		return
	}
	terms := collect.Pluck(s.Terms, func(t Term) string { return t.condition(where) })
	where.Terms = append(where.Terms, "("+strings.Join(terms, " AND ")+" OR "+s.Whole.condition(where)+")")
}

// condition returns the term as a condition on the report r, and adds its parameters to those of where.
func (t Term) condition(where *store.Conditions) string {
	whole := func(text string) string { return "^" + store.AnyCase(text) + "$" }
	fields := store.Conditions{Args: where.Args}
	fields.Add(t.Text != "", `concat_ws(E'\n', r.message, r.error_name, r.error_code, r.route) ~ $%d`, store.AnyCase(t.Text))
	fields.Add(t.Route != "", `r.route ~ $%d`, whole(t.Route))
	fields.Add(t.UserID != "", `r.user_id ~ $%d`, whole(t.UserID))
	fields.Add(t.RequestID != "", `r.request_id ~ $%d`, whole(t.RequestID))
	fields.Add(t.TagKey != "", `EXISTS (
		SELECT FROM jsonb_each_text(CASE WHEN jsonb_typeof(r.tags) = 'object' THEN r.tags END) WHERE key || E'\n' || value ~ $%d)`, whole(t.TagKey+"\n"+t.TagValue))
	where.Args = fields.Args
	return anyOf(fields.Terms)
}

func anyOf(conditions []string) string {
	return "(" + strings.Join(append([]string{"false"}, conditions...), " OR ") + ")"
}

func (t Term) probe() probe {
	p := probe{Probe: block.Probe{
		Text: block.AppendFolded(nil, []byte(t.Text)), Route: block.AppendFolded(nil, []byte(t.Route)),
		User: block.KeyOf([]byte(t.UserID)), Request: block.KeyOf([]byte(t.RequestID)),
	}}
	if t.TagKey != "" {
		p.Tag = block.TagOf([]byte(t.TagKey), []byte(t.TagValue)).Key
	}
	return p
}

// A probe is a Term as it is looked for in blocks.
type probe struct {
	block.Probe
	// titled holds the groups whose own texts meet the term, and so all their reports.
	titled collect.Set[int32]
}

// condition returns what a block meets if it may hold a match, and adds its parameters to those of where.
func (p *probe) condition(where *store.Conditions) string {
	signs := store.Conditions{Args: where.Args}
	for _, filter := range p.BloomFilters() {
		signs.Add(true, block.Covers, filter)
	}
	signs.Add(len(p.titled) > 0, block.HoldsAnyGroup("$%[1]d"), collect.Keys(p.titled))
	where.Args = signs.Args
	return anyOf(signs.Terms)
}

// A matcher runs a search on blocks.
type matcher struct {
	terms []probe
	whole probe
}

// newMatcher returns a matcher that also looks for some tags. It may find too much of
// those, since it ignores their letter case. The search or the tags must not be empty.
func newMatcher(s Search, tags map[string]string) *matcher {
	m := &matcher{terms: collect.Pluck(s.Terms, Term.probe), whole: s.Whole.probe()}
	for key, value := range tags {
		m.terms = append(m.terms, Term{TagKey: key, TagValue: value}.probe())
	}
	// The longest texts are the rarest, and so rule out the most.
	slices.SortStableFunc(m.terms, func(a, b probe) int { return len(b.Text) - len(a.Text) })
	return m
}

// parts returns the parts of a block that match needs.
func (m *matcher) parts() block.Parts {
	parts := m.whole.Parts()
	for i := range m.terms {
		parts |= m.terms[i].Parts()
	}
	return parts
}

// narrowBlocks adds to where a condition that rules out most of the blocks which hold no match.
func (m *matcher) narrowBlocks(where *store.Conditions) {
	const enoughTerms = 8
	var terms []string
	for i := range m.terms[:min(len(m.terms), enoughTerms)] {
		terms = append(terms, m.terms[i].condition(where))
	}
	where.Terms = append(where.Terms, fmt.Sprintf("(%s OR %s)", strings.Join(terms, " AND "), m.whole.condition(where)))
}

// match returns those of some places among a block's facts that meet the search.
func (m *matcher) match(b *block.Block, facts []block.Fact, places []int) []int {
	whole := b.Find(&m.whole.Probe)
	for t := 0; t < len(m.terms) && len(places) > 0; t++ {
		term := &m.terms[t]
		found := b.Find(&term.Probe)
		places = slices.DeleteFunc(places, func(i int) bool { return !found[i] && !whole[i] && !term.titled[facts[i].Group] })
	}
	return places
}
