package admin

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/problem"
)

const (
	statusChoices = "open, resolved or ignored"
	// maxPatchBytes leaves room for a whole group, sent back with one field changed.
	maxPatchBytes = 1 << 20
)

var errBadStatus = problem.New(problem.Validation, "The status is missing or unknown.",
	`Send a JSON object such as {"status":"resolved"}, with `+statusChoices+".")

// GroupItem is a group with its trend.
type GroupItem struct {
	grouping.Group
	Trend Trend `json:"trend"`
}

// GroupPage is a page of groups. Total counts those on all pages.
type GroupPage struct {
	Page[GroupItem]
	Total int `json:"total"`
}

// GroupDetail is all that is known of a group.
type GroupDetail struct {
	GroupItem
	Breakdown grouping.Breakdown `json:"breakdown"`
}

// ListGroups answers GET P/groups.
func (a *API) ListGroups(c echo.Context, _ auth.Identity) error {
	page, err := a.Groups(c.Request().Context(), c.QueryParams())
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, page)
}

// GetGroup answers GET P/groups/{id}.
func (a *API) GetGroup(c echo.Context, _ auth.Identity) error {
	id, err := PathID(c)
	if err != nil {
		return err
	}
	detail, err := a.Group(c.Request().Context(), id, c.QueryParams())
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, detail)
}

// PatchGroup answers PATCH P/groups/{id} as GetGroup does, once the status is set.
func (a *API) PatchGroup(c echo.Context, who auth.Identity) error {
	id, err := PathID(c)
	if err != nil {
		return err
	}
	var change struct{ Status grouping.GroupStatus }
	if json.NewDecoder(io.LimitReader(c.Request().Body, maxPatchBytes)).Decode(&change) != nil {
		return errBadStatus
	}
	q := Query{Values: c.QueryParams()}
	if q.Period(); q.Err != nil {
		return q.Err
	}
	if err := a.SetStatus(c.Request().Context(), id, change.Status); err != nil {
		return err
	}
	return a.GetGroup(c, who)
}

// SetStatus records what a person has decided about a group.
func (a *API) SetStatus(ctx context.Context, id int64, status grouping.GroupStatus) error {
	if !status.Valid() {
		return errBadStatus
	}
	_, err := a.Store.SetGroupStatus(ctx, id, status)
	return err
}

// Groups returns the page that params select. It is for admins.
func (a *API) Groups(ctx context.Context, params url.Values) (page GroupPage, err error) {
	q := Query{Values: params}
	filter, limit, period := readGroupFilter(&q), q.Limit(), q.Period()
	if q.Err != nil {
		return page, q.Err
	}
	found, err := a.Store.Groups(ctx, filter, limit)
	if err != nil {
		return page, err
	}
	if page.Total = found.Total; found.Next != (grouping.GroupPosition{}) {
		page.NextCursor = cursorAt(found.Next.Key, found.Next.ID)
	}
	page.Items, err = a.withTrends(ctx, period, found.Groups...)
	return page, err
}

// Group returns the group with that id, or the one into which it was merged.
// It is for admins.
func (a *API) Group(ctx context.Context, id int64, params url.Values) (detail GroupDetail, err error) {
	q := Query{Values: params}
	period := q.Period()
	if q.Err != nil {
		return detail, q.Err
	}
	group, err := a.Store.Group(ctx, id)
	if err != nil {
		return detail, err
	}
	items, err := a.withTrends(ctx, period, group)
	if err != nil {
		return detail, err
	}
	detail.GroupItem = items[0]
	detail.Breakdown, err = a.Store.GroupBreakdown(ctx, group.ID)
	return detail, err
}

func readGroupFilter(q *Query) grouping.GroupFilter {
	f := grouping.GroupFilter{
		Status: grouping.GroupStatus(q.Text("status")), Sort: grouping.GroupSort(q.Text("sort")),
		AppVersion: q.Text("appVersion"), Text: q.Text("q"), Since: q.Time("since"), Until: q.Time("until"),
	}
	if f.Status == "all" {
		f.Status = ""
	}
	if f.Status != "" && !f.Status.Valid() {
		q.Refuse("status", "all, "+statusChoices)
	}
	if !f.Sort.Valid() {
		q.Refuse("sort", "lastSeen, firstSeen, count or users")
	}
	f.After.Key, f.After.ID, _ = q.Cursor()
	return f
}
