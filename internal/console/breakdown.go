package console

import (
	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/query"
)

const (
	sharesShown = 5
	// tagsUnfolded is how many tags are shown before the rest are unfolded.
	tagsUnfolded = 3
)

// breakdown is a group's reports by their properties and tags, ready to be shown.
type breakdown struct {
	Standouts []standout
	// Facets are always shown, and MoreTags once they are unfolded.
	Facets, MoreTags []facet
}

// facet is the breakdown by one property or tag.
type facet struct {
	Name   string
	Shares []share
	// Total counts the reports that it covers, and Rest those with other values than in Shares.
	Total, Rest int64
}

type share struct {
	figures.Share
	// Reports is the address of the reports with the value, or "" if no filter selects them.
	Reports string
}

type standout struct {
	figures.Standout
	Name, Reports string
}

// A property is something that reports are broken down by. Param is the filter of the
// reports page that selects one of its values.
type property struct{ Name, Param, TagKey string }

// properties are by the Kind of a Standout.
var properties = map[string]property{
	"version":     {Name: "Version", Param: "appVersion"},
	"environment": {Name: "Environment", Param: "environment"},
	"browser":     {Name: "Browser", Param: "browser"},
	"os":          {Name: "System", Param: "os"},
	"route":       {Name: "Route", Param: "route"},
}

func tagProperty(key string) property { return property{Name: key, Param: "tag", TagKey: key} }

// reportsWith narrows a link to the reports that have a value.
func (p property) reportsWith(l links, value string) string {
	switch {
	case p.TagKey != "":
		value = query.FormatTag(p.TagKey, value)
	case value == "" || value == grouping.Untracked:
		return ""
	}
	return l.With(p.Param, value).Reports()
}

func (p property) facet(l links, shares []figures.Share, total int64) facet {
	f := facet{Name: p.Name, Total: total, Rest: total}
	for _, s := range shares[:min(len(shares), sharesShown)] {
		f.Shares, f.Rest = append(f.Shares, share{s, p.reportsWith(l, s.Value)}), f.Rest-s.Count
	}
	return f
}

// breakdownOf leaves out the properties for which no report gave a value. The link leads to the group's reports.
func breakdownOf(group figures.GroupDetail, l links) (view breakdown) {
	b := group.Breakdown
	add := func(kind string, shares []figures.Share, total int64) {
		if len(shares) > 1 || len(shares) == 1 && shares[0].Value != "" {
			view.Facets = append(view.Facets, properties[kind].facet(l, shares, total))
		}
	}
	add("version", b.Versions, group.Filtered.Count)
	add("environment", b.Environments, group.Filtered.Count)
	add("browser", b.Browsers, b.Stored)
	add("os", b.OS, b.Stored)
	add("route", b.Routes, b.Stored)
	for i, tag := range b.Tags {
		if f := tagProperty(tag.Key).facet(l, tag.Values, b.Stored); i < tagsUnfolded {
			view.Facets = append(view.Facets, f)
		} else {
			view.MoreTags = append(view.MoreTags, f)
		}
	}
	for _, s := range b.Standouts {
		p := properties[s.Kind]
		if s.Kind == figures.TagKind {
			p = tagProperty(s.Key)
		}
		view.Standouts = append(view.Standouts, standout{s, p.Name, p.reportsWith(l, s.Value)})
	}
	return view
}
