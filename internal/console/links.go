package console

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/internal/query"
)

// The console keeps no state but its address. These are the parameters that each list
// understands. A link carries those that its page, or the way back from it, needs.
var (
	scopeParams   = []string{"app", "environment", "appVersion", "period", "since", "until"}
	groupsParams  = slices.Concat(scopeParams, []string{"q", "status", "sort", "assignee", "newIn", "regressedIn", "limit"})
	reportsParams = slices.Concat(scopeParams, []string{
		"q", "groupId", "userId", "requestId", "route", "tag", "errorName", "errorCode", "scope", "browser", "os", "limit",
	})
	// The pages that a list opens also carry that list's cursor, under a name of its own.
	groupParams = slices.Concat(groupsParams, []string{groupsCursor})
	allParams   = slices.Concat(groupParams, reportsParams, []string{reportsCursor})
)

const groupsCursor, reportsCursor = "groupsAt", "reportsAt"

// links makes the addresses to which a page leads. Its methods never change it.
type links struct {
	home   string
	values url.Values
}

func (con *Console) links(c echo.Context) links { return links{con.home, c.QueryParams()} }

// Get returns a parameter, or "".
func (l links) Get(name string) string { return strings.TrimSpace(l.values.Get(name)) }

// With sets parameters, given as names and values in turn. An empty value removes
// one. A list starts again at its first page, unless a cursor is among them.
func (l links) With(changes ...string) links {
	values := url.Values{}
	maps.Copy(values, l.values)
	values.Del("cursor")
	for change := range slices.Chunk(changes, 2) {
		values.Set(change[0], change[1])
	}
	return links{l.home, values}
}

// AllTime removes the limits on time.
func (l links) AllTime() links { return l.With("period", allTime, "since", "", "until", "") }

// WithTag selects a tag, in place of any that were selected.
func (l links) WithTag(key, value string) links { return l.With("tag", query.FormatTag(key, value)) }

// Scope keeps the filters that all pages share.
func (l links) Scope() links { return l.Only(scopeParams...) }

// Only keeps the named parameters.
func (l links) Only(names ...string) links {
	values := url.Values{}
	for _, name := range names {
		if given := slices.DeleteFunc(slices.Clone(l.values[name]), isBlank); len(given) > 0 {
			values[name] = given
		}
	}
	return links{l.home, values}
}

func isBlank(value string) bool { return strings.TrimSpace(value) == "" }

// Kept returns the parameters that a form must send along, as it has no field for them.
func (l links) Kept(fields []string) url.Values {
	values := l.Only(allParams...).values
	for _, name := range fields {
		values.Del(name)
	}
	return values
}

// Here is the address of the page itself.
func (l links) Here() string {
	return "?" + l.Only(slices.Concat(allParams, []string{"cursor", "report"})...).values.Encode()
}

// Groups is the address of the first page.
func (l links) Groups() string { return l.to("", groupsParams) }

// FromGroups is for the links in a list of groups, whose pages lead back to this page of it.
func (l links) FromGroups() links { return l.With(groupsCursor, l.Get("cursor")) }

// BackToGroups is the address of the page of groups from which this page was opened.
func (l links) BackToGroups() string {
	return l.With("cursor", l.Get(groupsCursor)).to("", append([]string{"cursor"}, groupsParams...))
}

// FromReports is FromGroups for a list of reports.
func (l links) FromReports() links { return l.With(reportsCursor, l.Get("cursor")) }

// BackToReports is the address of the page of reports from which this page was opened.
func (l links) BackToReports() string {
	return l.With("cursor", l.Get(reportsCursor)).to("/reports", append([]string{"cursor"}, reportsParams...))
}

// Group is the address of a group's page.
func (l links) Group(id int64) string { return l.to(fmt.Sprint("/groups/", id), groupParams) }

// Users is the address of the list of a group's users.
func (l links) Users(id int64) string {
	return l.to(fmt.Sprint("/groups/", id, "/users"), groupParams)
}

// Merge is the address that merges groups.
func (l links) Merge() string { return l.to("/merge", groupParams) }

// Change is the address that changes the selected groups.
func (l links) Change() string { return l.to("/groups", groupParams) }

// Delete is the address that deletes the selected groups.
func (l links) Delete() string { return l.to("/delete", groupParams) }

// Unmerge is the address that undoes the merges into a group.
func (l links) Unmerge(id int64) string {
	return l.to(fmt.Sprint("/groups/", id, "/unmerge"), groupParams)
}

// Releases is the address of the list of releases.
func (l links) Releases() string { return l.to("/releases", scopeParams) }

// Reports is the address of the list of reports.
func (l links) Reports() string { return l.to("/reports", reportsParams) }

// Report is the address of a report's page.
func (l links) Report(id int64) string { return l.to(fmt.Sprint("/reports/", id), allParams) }

// Help is the address of the help page.
func (l links) Help() string { return l.to("/help", scopeParams) }

func (l links) to(path string, carried []string) string {
	return strings.TrimSuffix(l.home+path+"?"+l.Only(carried...).values.Encode(), "?")
}

// chip shows a filter that has no control of its own. Without is the page without it.
type chip struct{ Label, Value, Without string }

var chipLabels = map[string]string{
	"groupId": "group", "userId": "user", "requestId": "request id", "errorName": "error", "errorCode": "code",
	"assignee": "assigned to", "os": "system", "newIn": "new in", "regressedIn": "came back in",
}

// Chips returns a chip for each value of the named parameters, which the page must apply.
func (l links) Chips(names ...string) (chips []chip) {
	for _, name := range names {
		label, given := name, l.Only(name).values[name]
		if worded, ok := chipLabels[name]; ok {
			label = worded
		}
		if name != "tag" {
			// Of any other parameter, only the first value filters.
			given = l.With(name, l.Get(name)).Only(name).values[name]
		}
		for i, value := range given {
			without := l.With()
			without.values[name] = slices.Delete(slices.Clone(given), i, i+1)
			chips = append(chips, chip{label, value, without.Here()})
		}
	}
	return chips
}
