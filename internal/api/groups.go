package api

import (
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/markdown"
	"github.com/clienterrors/clienterrors/internal/query"
)

// Trend is the number of reports in each of a run of equal buckets. The last
// bucket ends with the current hour.
type Trend struct {
	Start     time.Time `json:"start"`
	StepHours int       `json:"stepHours"`
	Counts    []int64   `json:"counts"`
}

// Group is an item of GET P/groups.
type Group struct {
	figures.Group
	Trend Trend `json:"trend"`
}

// GroupDetail is the answer of GET P/groups/{id}.
type GroupDetail struct {
	figures.GroupDetail
	Trend Trend `json:"trend"`
}

// GroupPage is the answer of GET P/groups.
type GroupPage = query.CountedPage[Group]

// readWindow reads the time that trends cover. In the API, period is no filter.
func readWindow(params *query.Params) figures.Window {
	period := params.Period()
	return figures.WindowUntil(time.Now().UTC(), period.StepHours, period.Buckets)
}

func newTrend(w figures.Window, counts []int64) Trend {
	return Trend{w.Start, int(w.Step / time.Hour), counts}
}

// ListGroups answers GET P/groups.
func (h *Handlers) ListGroups(c echo.Context, who auth.Identity) error {
	params := query.Params{Values: c.QueryParams()}
	request := params.GroupRequest(who)
	if request.Window = readWindow(&params); params.Err != nil {
		return params.Err
	}
	found, err := h.Query.Groups(c.Request().Context(), request)
	var page GroupPage
	page.Items, page.NextCursor, page.Total = []Group{}, found.NextCursor, found.Total
	for _, group := range found.Groups {
		page.Items = append(page.Items, Group{group, newTrend(request.Window, group.Trend)})
	}
	return answer(c, page, err)
}

// groupRequest is what the path and the parameters say on any route of one group.
type groupRequest struct {
	id     int64
	filter figures.Filter
	window figures.Window
	part   query.Range
}

func readGroupRequest(c echo.Context) (groupRequest, error) {
	id, err := query.ParseID(c.Param("id"))
	if err != nil {
		return groupRequest{}, err
	}
	params := query.Params{Values: c.QueryParams()}
	r := groupRequest{id, params.Filter(), readWindow(&params), params.Range()}
	return r, params.Err
}

// GetGroup answers GET P/groups/{id}.
func (h *Handlers) GetGroup(c echo.Context, _ auth.Identity) error {
	return h.answerGroupAfter(c, func(int64) error { return nil })
}

// answerGroupAfter makes a change to the group in the path, and answers with the group as
// it then is. The parameters are read first, so that a refused request changes nothing.
func (h *Handlers) answerGroupAfter(c echo.Context, change func(id int64) error) error {
	r, err := readGroupRequest(c)
	if err != nil {
		return err
	}
	if err := change(r.id); err != nil {
		return err
	}
	group, err := h.Query.Group(c.Request().Context(), r.id, r.filter, r.window)
	return answer(c, GroupDetail{group, newTrend(r.window, group.Trend)}, err)
}

// ListGroupUsers answers GET P/groups/{id}/users.
func (h *Handlers) ListGroupUsers(c echo.Context, _ auth.Identity) error {
	r, err := readGroupRequest(c)
	if err != nil {
		return err
	}
	page, _, err := h.Query.Users(c.Request().Context(), r.id, r.filter, r.part)
	return answer(c, page, err)
}

// GetGroupHistory answers GET P/groups/{id}/history.
func (h *Handlers) GetGroupHistory(c echo.Context, _ auth.Identity) error {
	id, err := query.ParseID(c.Param("id"))
	if err != nil {
		return err
	}
	page, err := h.Query.History(c.Request().Context(), id)
	return answer(c, page, err)
}

// GetGroupMarkdown answers GET P/groups/{id}/markdown.
func (h *Handlers) GetGroupMarkdown(c echo.Context, who auth.Identity) error {
	r, err := readGroupRequest(c)
	if err != nil {
		return err
	}
	ticket, err := markdown.Load(c.Request().Context(), h.Query, who, r.id, r.filter)
	if err != nil {
		return err
	}
	ticket.URL = h.GroupURL(c, ticket.Group.ID)
	return c.Blob(http.StatusOK, "text/markdown; charset=utf-8", []byte(ticket.Markdown()))
}
