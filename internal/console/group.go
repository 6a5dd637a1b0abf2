package console

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/markdown"
	"github.com/clienterrors/clienterrors/internal/query"
	"github.com/clienterrors/clienterrors/internal/store"
)

const recentReports = 8

type groupPage struct {
	figures.GroupDetail
	Scope   scope
	Gaps    query.Gaps
	Chart   chart
	Shares  breakdown
	History []grouping.HistoryEntry
	Reports []reportView
	// ReportsLink leads to the group's reports within the scope.
	ReportsLink links
	// Shown is the report whose stack and trail the page shows. It is nil while the group has none.
	Shown    *shownReport
	Markdown string
	// Refused is the form that was just refused, as its page was out of date.
	Refused url.Values
	// Assignees are the teammates to offer.
	Assignees []string
}

type shownReport struct {
	crash
	// Newer and Older are the ids of the reports beside it, or 0.
	Newer, Older int64
}

// Group shows one group, with the stacks and the trail of one of its reports.
func (con *Console) Group(c echo.Context, who auth.Identity) error {
	return con.showGroup(c, who, http.StatusOK, nil)
}

func (con *Console) showGroup(c echo.Context, who auth.Identity, status int, refused url.Values) error {
	ctx, q := c.Request().Context(), con.config.Query
	summary, s, err := con.readGroup(c, who)
	if err != nil {
		return err
	}
	view := groupPage{Scope: s, Refused: refused}
	window := chartWindow(s.Filter, summary.FirstSeen, time.Now())
	if view.GroupDetail, err = q.Group(ctx, summary.ID, s.Filter, window); err != nil {
		return err
	}
	view.ReportsLink = s.Link.With("groupId", strconv.FormatInt(view.ID, 10))
	view.Chart, view.Shares = newChart(window, view.Trend, nil, s.Filter, 0), breakdownOf(view.GroupDetail, view.ReportsLink)

	history, err := q.History(ctx, view.ID)
	if err != nil {
		return err
	}
	recent, err := q.Reports(ctx, who, query.ReportRequest{
		ReportQuery: figures.ReportQuery{Filter: s.Filter, GroupID: view.ID, Budget: searchBudget}, Limit: recentReports,
	})
	if err != nil {
		return err
	}
	view.History, view.Reports = history.Items, reportViews(recent.Items)
	if view.Assignees, err = q.Assignees(ctx); err != nil {
		return err
	}
	if view.Gaps, err = q.Gaps(ctx, view.ID); err != nil {
		return err
	}
	if view.Shown, err = con.reportToShow(ctx, who, con.links(c).Get("report"), view.ID, s.Filter); err != nil {
		return err
	}
	if shown := view.Shown; shown != nil {
		view.Markdown = markdown.Ticket{
			Group: view.GroupDetail, Filter: s.Filter, Report: shown.Report, Frames: shown.mapped, URL: con.GroupURL(c, view.ID),
		}.Markdown()
	}
	return con.render(c, status, "group", view.Title, view)
}

// readGroup reads the group in the path, and the scope of its pages. A link that names
// no time, such as an alert's, shows all time if the group has been quiet for a day.
func (con *Console) readGroup(c echo.Context, who auth.Identity) (group figures.Group, s scope, err error) {
	id, err := query.ParseID(c.Param("id"))
	if err != nil {
		return group, s, err
	}
	if group, err = con.config.Query.Summary(c.Request().Context(), id); err != nil {
		return group, s, err
	}
	period := recentPeriod
	if time.Since(group.LastSeen) >= day {
		period = allTime
	}
	s, err = con.readScopeOfApp(c, who, period, query.OrEmpty(group.App))
	s.narrowTo(group)
	return group, s, err
}

// reportToShow returns the report that the address names, if it is one of the
// group's, and otherwise the one that shows the group best.
func (con *Console) reportToShow(ctx context.Context, who auth.Identity, named string, groupID int64, f figures.Filter) (*shownReport, error) {
	var report store.Report
	id, err := query.ParseID(named)
	if err == nil {
		report, err = con.config.Query.Report(ctx, who, id)
	}
	if errors.Is(err, store.ErrNotFound) || err == nil && report.GroupID != groupID {
		report, err = con.config.Query.Sample(ctx, who, groupID, f)
	}
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	shown := &shownReport{crash: con.crashOf(ctx, who, report)}
	shown.Newer, shown.Older, err = con.config.Query.Neighbours(ctx, report, f)
	return shown, err
}

// Users lists the users whom a group has hit.
func (con *Console) Users(c echo.Context, who auth.Identity) error {
	group, s, err := con.readGroup(c, who)
	if err != nil {
		return err
	}
	params := query.Params{Values: c.QueryParams()}
	part := params.Range()
	if params.Err != nil {
		return params.Err
	}
	users, filtered, err := con.config.Query.Users(c.Request().Context(), group.ID, s.Filter, part)
	if err != nil {
		return err
	}
	group.Filtered = filtered
	return con.render(c, http.StatusOK, "users", "Users of "+group.Title, struct {
		query.CountedPage[figures.GroupUser]
		Group       figures.Group
		Scope       scope
		ReportsLink links
	}{users, group, s, s.Link.With("groupId", strconv.FormatInt(group.ID, 10))})
}
