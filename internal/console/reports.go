package console

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/query"
	"github.com/clienterrors/clienterrors/internal/store"
)

// A search reads reports for this long, and then shows how far it has come. A
// person who asks for the rest is waiting anyway, so that takes longer steps.
const (
	searchBudget       = 300 * time.Millisecond
	restOfSearchBudget = time.Second
)

// reportView is a report that may have been unreadable.
type reportView struct{ store.Report }

// Readable returns the report, or fails the part of the page that asks.
func (r reportView) Readable() (store.Report, error) { return r.Report, r.Fault }

func reportViews(reports []store.Report) []reportView {
	views := make([]reportView, len(reports))
	for i, report := range reports {
		views[i].Report = report
	}
	return views
}

type reportsPage struct {
	query.ReportPage
	Reports []reportView
	Scope   scope
	Setup   *helpPage
}

// Reports lists the reports that who may see.
func (con *Console) Reports(c echo.Context, who auth.Identity) error {
	s, err := con.readScope(c, who, allTime)
	if err != nil {
		return err
	}
	params, budget := query.Params{Values: c.QueryParams()}, searchBudget
	if params.Text("cursor") != "" {
		budget = restOfSearchBudget
	}
	request := params.ReportRequest(budget)
	if request.Filter = s.Filter; params.Err != nil {
		return params.Err
	}
	found, err := con.config.Query.Reports(c.Request().Context(), who, request)
	if err != nil {
		return err
	}
	if len(found.Items) == 0 {
		if shown, err := con.startIfEmpty(c, who); shown || err != nil {
			return err
		}
	}
	setup, err := con.unfinishedSetup(c.Request().Context(), who)
	if err != nil {
		return err
	}
	return con.render(c, http.StatusOK, "reports", "Reports", reportsPage{found, reportViews(found.Items), s, setup})
}

// Report shows all that is stored of one report.
func (con *Console) Report(c echo.Context, who auth.Identity) error {
	id, err := query.ParseID(c.Param("id"))
	if err != nil {
		return err
	}
	ctx := c.Request().Context()
	report, err := con.config.Query.Report(ctx, who, id)
	if err != nil {
		return err
	}
	return con.render(c, http.StatusOK, "report", query.Title(report), con.crashOf(ctx, who, report))
}

// field is one line of a report's details.
type field struct {
	Label, Value string
	// Param is the filter of the reports page that selects the value, if there is one.
	Param string
}

// Fields returns the details that the report has, in the order in which they are shown.
func (r reportView) Fields() []field {
	fields := []field{
		{"Received", exact(r.CreateDate), ""},
		{"Occurred", unlessZero(r.OccurredAt, exact), ""},
		{"User", r.UserID, "userId"},
		{"App", r.App, "app"},
		{"Environment", r.Environment, "environment"},
		{"Version", r.AppVersion, "appVersion"},
		{"Route", r.Route, "route"},
		{"Browser", r.Browser, "browser"},
		{"System", r.OS, "os"},
		{"Error name", r.ErrorName, "errorName"},
		{"Error code", r.ErrorCode, "errorCode"},
		{"Scope", r.Scope, "scope"},
		{"Fingerprint", strings.Join(r.Fingerprint, ", "), ""},
		{"Part type", r.PartType, ""},
		{"Render type", r.RenderType, ""},
		{"Conversation", unlessZero(r.ConversationID, decimal), ""},
		{"Message id", unlessZero(r.MessageID, decimal), ""},
		{"Turn", unlessZero(r.TurnID, decimal), ""},
		{"Report id", unlessZero(r.ReportID, uuid.UUID.String), ""},
	}
	return slices.DeleteFunc(fields, func(f field) bool { return f.Value == "" })
}

func unlessZero[T comparable](value T, format func(T) string) string {
	var zero T
	if value == zero {
		return ""
	}
	return format(value)
}

func decimal(n int64) string { return strconv.FormatInt(n, 10) }
