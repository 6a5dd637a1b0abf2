package console

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/health"
	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/query"
)

const (
	causesShown   = 5
	matchesShown  = 5
	releasesShown = 4
)

type overviewPage struct {
	query.GroupPage
	Health healthCard
	Setup  *helpPage
	Scope  scope
	Gaps   query.Gaps
	Chart  chart
	// Status is the tab that is chosen, and Tabs are all of them.
	Status string
	Tabs   []statusTab
	// Latest has the chosen release or, without one, the latest of each app.
	Latest []releaseLink
	// Reports are the first of the reports by which a search found groups.
	Reports []reportView
	// AtOtherTimes counts the groups that an empty list would have with no limit on time.
	AtOtherTimes int64
	// Ungrouped is set when there are reports, but no groups yet.
	Ungrouped bool
}

// healthCard is the health check, with the groups that have turned it DEGRADED.
type healthCard struct {
	health.Result
	Environments []string
	Causes       []figures.Group
	// Others counts the last hour's reports that are not in Causes, and All lists all its groups.
	Others int64
	All    string
	// Suggestion is a better threshold, if the usual hour is above the present one.
	Suggestion figures.Suggestion
}

type statusTab struct {
	Name   string
	Groups int64
}

type releaseLink struct{ App, Version, NewGroups string }

// Overview shows an admin the health and the groups, and anybody else their reports.
func (con *Console) Overview(c echo.Context, who auth.Identity) (err error) {
	if !who.Admin {
		return con.Reports(c, who)
	}
	ctx := c.Request().Context()
	request, s, err := con.readGroupList(c, who)
	if err != nil {
		return err
	}
	view := overviewPage{Scope: s, Status: cmp.Or(string(request.Status), "all")}
	firstReport, err := con.config.Query.FirstReportTime(ctx)
	if err != nil {
		return err
	}
	request.Window = chartWindow(view.Scope.Filter, firstReport, time.Now())
	if view.GroupPage, err = con.config.Query.Groups(ctx, request); err != nil {
		return err
	}
	if view.Total == 0 {
		if shown, err := con.startIfEmpty(c, who); shown || err != nil {
			return err
		}
		if err := con.lookElsewhere(ctx, request, &view); err != nil {
			return err
		}
	}
	if view.Health, err = con.healthCard(ctx); err != nil {
		return err
	}
	if view.Setup, err = con.unfinishedSetup(ctx, who); err != nil {
		return err
	}
	if view.Latest, err = con.latestReleases(ctx, view.Scope); err != nil {
		return err
	}
	if view.Gaps, err = con.config.Query.Gaps(ctx, 0); err != nil {
		return err
	}
	view.Chart = newChart(request.Window, view.Trend, view.IgnoredTrend, request.Filter, con.threshold(view.Scope))
	view.Tabs, view.Reports = statusTabs(view.GroupPage), reportViews(view.Matches[:min(len(view.Matches), matchesShown)])
	return con.render(c, http.StatusOK, "overview", "Groups", view)
}

// readGroupList reads which groups the first page lists. It leaves the Window to the caller.
func (con *Console) readGroupList(c echo.Context, who auth.Identity) (query.GroupRequest, scope, error) {
	s, err := con.readScope(c, who, recentPeriod)
	l := con.links(c)
	params := query.Params{Values: l.With("status", cmp.Or(l.Get("status"), string(grouping.Open)), "cursor", l.Get("cursor")).values}
	request := params.GroupRequest(who)
	request.Filter = s.Filter
	return request, s, cmp.Or(err, params.Err)
}

// lookElsewhere finds out why the list is empty, so that the page can say where to look.
func (con *Console) lookElsewhere(ctx context.Context, request query.GroupRequest, view *overviewPage) (err error) {
	always := view.GroupPage
	if !request.Since.IsZero() || !request.Until.IsZero() {
		request.Since, request.Until, request.Window = time.Time{}, time.Time{}, figures.Window{}
		request.After, request.Limit = figures.Position{}, 1
		always, err = con.config.Query.Groups(ctx, request)
	}
	view.AtOtherTimes = int64(always.AllStatuses() - view.AllStatuses())
	unfiltered := !view.Scope.Narrowed() && request.Search+request.NewIn+request.RegressedIn == "" && request.Assignee == nil
	view.Ungrouped = unfiltered && always.AllStatuses() == 0
	return err
}

func statusTabs(page query.GroupPage) (tabs []statusTab) {
	for _, status := range []grouping.Status{grouping.Open, grouping.Resolved, grouping.Ignored} {
		tabs = append(tabs, statusTab{string(status), int64(page.ByStatus[status])})
	}
	return append(tabs, statusTab{"all", int64(page.AllStatuses())})
}

func (con *Console) healthCard(ctx context.Context) (card healthCard, err error) {
	card = healthCard{Result: con.config.Health(), Environments: con.config.AlertEnvironments}
	if card.Suggestion, err = con.config.Query.SuggestedWarnAt(ctx, card.WarnAt); err != nil || card.Status != health.Degraded {
		return card, err
	}
	card.Causes, err = con.config.Query.LastHour(ctx, causesShown)
	card.Others = int64(card.LastHour)
	for _, group := range card.Causes {
		card.Others -= group.Filtered.Count
	}
	hourAgo := time.Now().Add(-time.Hour).Truncate(time.Second)
	card.All = links{home: con.home}.With("status", "all", "sort", "count", "since", iso(hourAgo)).Groups()
	return card, err
}

// threshold returns the hourly count at which health turns DEGRADED, or 0 if the
// chart of that scope does not show the reports that health counts.
func (con *Console) threshold(s scope) int64 {
	counted := con.config.AlertEnvironments
	sameEnvironments := len(counted) == 0 && s.Environment == "" || slices.Equal(counted, []string{s.Environment})
	if s.App != "" || s.AppVersion != "" || !sameEnvironments {
		return 0
	}
	return int64(con.config.Health().WarnAt)
}
