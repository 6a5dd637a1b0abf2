package admin

import (
	"context"
	"net/http"
	"net/url"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/query"
	"github.com/clienterrors/clienterrors/internal/stack"
)

// Page is one page of a list. NextCursor is null on the last.
type Page[T any] struct {
	Items      []T     `json:"items"`
	NextCursor *string `json:"nextCursor"`
}

// ReportDetail is a report with its frames.
type ReportDetail struct {
	query.Report
	Frames []stack.Frame `json:"frames"`
}

// ListReports answers GET P.
func (a *API) ListReports(c echo.Context, who auth.Identity) error {
	page, err := a.Reports(c.Request().Context(), who, c.QueryParams())
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, page)
}

// GetReport answers GET P/{id}.
func (a *API) GetReport(c echo.Context, who auth.Identity) error {
	id, err := PathID(c)
	if err != nil {
		return err
	}
	ctx := c.Request().Context()
	report, err := a.Report(ctx, who, id)
	if err != nil {
		return err
	}
	frames, err := a.Frames(ctx, who, orEmpty(report.AppVersion), orEmpty(report.Stack))
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, ReportDetail{report, append([]stack.Frame{}, frames...)})
}

// Reports returns the page that params select, of the reports that who may see.
func (a *API) Reports(ctx context.Context, who auth.Identity, params url.Values) (Page[query.Report], error) {
	q := Query{Values: params}
	limit := q.Limit()
	filter := query.ReportFilter{
		UserID: q.Text("userId"), GroupID: q.Number("groupId"),
		Scope: q.Text("scope"), Route: q.Text("route"), AppVersion: q.Text("appVersion"),
		ErrorName: q.Text("errorName"), RequestID: q.Text("requestId"), Text: q.Text("q"),
		Since: q.Time("since"), Until: q.Time("until"),
	}
	if micros, id, given := q.Cursor(); given {
		if filter.After = (query.Position{CreateDate: time.UnixMicro(micros), ID: id}); filter.After.CreateDate.Year() < 1 {
			q.Refuse("cursor", wantCursor)
		}
	}
	page := Page[query.Report]{Items: []query.Report{}}
	if q.Err != nil {
		return page, q.Err
	}
	if !who.Admin {
		if filter.UserID != "" && filter.UserID != who.UserID {
			return page, nil
		}
		filter.UserID = who.UserID
	}

	reports, err := a.Stored.Reports(ctx, filter, limit+1)
	page.Items = append(page.Items, reports[:min(limit, len(reports))]...)
	if len(reports) > limit {
		last := reports[limit-1]
		page.NextCursor = cursorAt(last.CreateDate.UnixMicro(), last.ID)
	}
	return page, err
}

// Report returns one report, if who may see it.
func (a *API) Report(ctx context.Context, who auth.Identity, id int64) (query.Report, error) {
	if who.Admin {
		return a.Stored.Report(ctx, id, "")
	}
	return a.Stored.Report(ctx, id, who.UserID)
}

// Frames returns the frames of a stack, with source text if who is an admin.
func (a *API) Frames(ctx context.Context, who auth.Identity, appVersion, stackText string) ([]stack.Frame, error) {
	if who.Admin {
		return a.Maps.FramesWithSource(ctx, appVersion, stackText)
	}
	return a.Maps.Frames(ctx, appVersion, stackText)
}

func orEmpty(text *string) string {
	if text == nil {
		return ""
	}
	return *text
}
