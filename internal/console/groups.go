package console

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/health"
	"github.com/clienterrors/clienterrors/internal/admin"
	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/query"
)

const (
	versionChoices = 100
	recentReports  = 8
	sharesShown    = 5
	maxFormBytes   = 4 << 10
)

type overview struct {
	Health health.Result
	Chart  chart
	admin.GroupPage
	Versions []string
	// Ungrouped is set when there are reports, but no groups yet.
	Ungrouped bool
}

// Overview shows an admin the health and the groups, and anybody else their reports.
func (con *Console) Overview(c echo.Context, who auth.Identity) (err error) {
	if !who.Admin {
		return con.Reports(c, who)
	}
	ctx, api, q := c.Request().Context(), con.config.API, params(c.QueryParams())
	q["status"] = []string{cmp.Or(q.Get("status"), string(grouping.GroupOpen))}

	view := overview{Health: con.config.Health()}
	if view.GroupPage, err = api.Groups(ctx, url.Values(q)); err != nil {
		return err
	}
	if len(view.Items) == 0 {
		if shown, err := con.startIfEmpty(c, who); shown || err != nil {
			return err
		}
		all, err := api.Store.Groups(ctx, grouping.GroupFilter{}, 1)
		if err != nil {
			return err
		}
		view.Ungrouped = all.Total == 0
	}
	if view.Chart, err = con.chartOf(ctx, grouping.AllGroups, q, int64(view.Health.WarnAt)); err != nil {
		return err
	}
	if view.Versions, err = api.Store.AppVersions(ctx, versionChoices); err != nil {
		return err
	}
	if chosen := q.Get("appVersion"); chosen != "" && !slices.Contains(view.Versions, chosen) {
		view.Versions = append(view.Versions, chosen)
	}
	return con.render(c, http.StatusOK, "overview", "Groups", view)
}

type groupView struct {
	admin.GroupDetail
	Chart   chart
	Facets  []facet
	Latest  traces
	Reports []reportView
}

// facet is one breakdown. Param is the filter of the reports page that selects a value.
type facet struct {
	Name, Param string
	Shares      []grouping.Share
	// Rest counts the reports with other values.
	Rest int64
}

// Group shows one group, with the stacks of its latest report.
func (con *Console) Group(c echo.Context, who auth.Identity) error {
	id, err := admin.PathID(c)
	if err != nil {
		return err
	}
	ctx, api := c.Request().Context(), con.config.API
	var view groupView
	if view.GroupDetail, err = api.Group(ctx, id, c.QueryParams()); err != nil {
		return err
	}
	if view.Chart, err = con.chartOf(ctx, view.ID, params(c.QueryParams()), 0); err != nil {
		return err
	}
	b := view.Breakdown
	view.Facets = []facet{
		newFacet("Version", "appVersion", b.Versions, view.Count), newFacet("Browser", "", b.Browsers, view.Count),
		newFacet("System", "", b.OS, view.Count), newFacet("Route", "route", b.Routes, view.Count),
	}
	recent, err := api.Reports(ctx, who, url.Values{"groupId": {strconv.FormatInt(view.ID, 10)}, "limit": {strconv.Itoa(recentReports)}})
	if err != nil {
		return err
	}
	view.Reports = reportViews(recent.Items)
	// The stacks are worth more than being the very latest.
	if i := slices.IndexFunc(recent.Items, func(r query.Report) bool { return r.Fault == nil }); i >= 0 {
		view.Latest = con.tracesOf(ctx, who, recent.Items[i])
		view.Latest.Of = &recent.Items[i]
	}
	return con.render(c, http.StatusOK, "group", view.Title, view)
}

// SetStatus resolves, ignores or reopens a group.
func (con *Console) SetStatus(c echo.Context, _ auth.Identity) error {
	id, err := admin.PathID(c)
	if err != nil {
		return err
	}
	r := c.Request()
	r.Body = http.MaxBytesReader(c.Response(), r.Body, maxFormBytes)
	if err := con.config.API.SetStatus(r.Context(), id, grouping.GroupStatus(r.PostFormValue("status"))); err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, fmt.Sprintf("%s/groups/%d", con.home, id))
}

func newFacet(name, param string, shares []grouping.Share, reports int64) facet {
	f := facet{name, param, shares[:min(len(shares), sharesShown)], reports}
	for _, share := range f.Shares {
		f.Rest -= share.Count
	}
	return f
}
