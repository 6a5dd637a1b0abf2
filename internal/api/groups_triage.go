package api

import (
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/problem"
	"github.com/clienterrors/clienterrors/internal/query"
)

var (
	errBadChange = problem.New(problem.Validation, "The body is not a change to a group.",
		`Send a JSON object such as {"status":"resolved","resolvedIn":"1.2.0"}. Its status, resolvedIn, until, assignee and note are strings, and ifRevision is a number.`)
	errBadMerge     = problem.New(problem.Validation, "The body is not a list of groups.", `Send a JSON object such as {"groupIds":[7,12]}.`)
	errBadSelection = problem.New(problem.Validation, "The body does not select groups.",
		`Send a JSON object with either "groupIds":[7,12], or "all":true for all the groups that the parameters list.`)
)

// listParameters are those of GET P/groups.
var listParameters = []string{
	"app", "environment", "appVersion", "since", "until", "status", "assignee", "newIn", "regressedIn", "q", "sort", "period", "limit", "cursor",
}

// PatchGroup answers PATCH P/groups/{id}.
func (h *Handlers) PatchGroup(c echo.Context, who auth.Identity) error {
	return h.answerGroupAfter(c, func(id int64) error {
		var change query.Change
		if err := readJSON(c, &change, errBadChange); err != nil {
			return err
		}
		return h.Query.UpdateGroup(c.Request().Context(), who, id, change)
	})
}

// Merge answers POST P/groups/{id}/merge.
func (h *Handlers) Merge(c echo.Context, who auth.Identity) error {
	return h.answerGroupAfter(c, func(id int64) error {
		var body struct {
			GroupIDs []int64 `json:"groupIds"`
		}
		if err := readJSON(c, &body, errBadMerge); err != nil {
			return err
		}
		return h.Query.Merge(c.Request().Context(), who, id, body.GroupIDs)
	})
}

// Unmerge answers DELETE P/groups/{id}/merge.
func (h *Handlers) Unmerge(c echo.Context, who auth.Identity) error {
	return h.answerGroupAfter(c, func(id int64) error { return h.Query.Unmerge(c.Request().Context(), who, id) })
}

// UnmergePart answers DELETE P/groups/{id}/merge/{partId}.
func (h *Handlers) UnmergePart(c echo.Context, who auth.Identity) error {
	part, err := query.ParseID(c.Param("partId"))
	if err != nil {
		return err
	}
	return h.answerGroupAfter(c, func(id int64) error { return h.Query.Unmerge(c.Request().Context(), who, id, part) })
}

// DeleteGroup answers DELETE P/groups/{id}.
func (h *Handlers) DeleteGroup(c echo.Context, _ auth.Identity) error {
	id, err := query.ParseID(c.Param("id"))
	if err != nil {
		return err
	}
	groups, err := h.Query.DeleteGroups(c.Request().Context(), query.Selection{IDs: []int64{id}})
	return answer(c, Affected{groups}, err)
}

// Affected is the answer of an action on many groups.
type Affected struct {
	Groups int `json:"groups"`
}

// PatchGroups answers PATCH P/groups.
func (h *Handlers) PatchGroups(c echo.Context, who auth.Identity) error {
	selection, change, err := readBulkAction(c, who)
	if err != nil {
		return err
	}
	groups, err := h.Query.UpdateGroups(c.Request().Context(), who, selection, change)
	return answer(c, Affected{groups}, err)
}

// MergeGroups answers POST P/groups/merge.
func (h *Handlers) MergeGroups(c echo.Context, who auth.Identity) error {
	selection, _, err := readBulkAction(c, who)
	if err != nil {
		return err
	}
	id, err := h.Query.MergeGroups(c.Request().Context(), who, selection)
	if err != nil {
		return err
	}
	window := readWindow(&query.Params{Values: c.QueryParams()})
	group, err := h.Query.Group(c.Request().Context(), id, figures.Filter{}, window)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, GroupDetail{group, newTrend(window, group.Trend)})
}

// DeleteGroups answers POST P/groups/delete.
func (h *Handlers) DeleteGroups(c echo.Context, who auth.Identity) error {
	selection, _, err := readBulkAction(c, who)
	if err != nil {
		return err
	}
	groups, err := h.Query.DeleteGroups(c.Request().Context(), selection)
	return answer(c, Affected{groups}, err)
}

// readBulkAction reads which groups an action is for, and the change if it is one.
func readBulkAction(c echo.Context, who auth.Identity) (selection query.Selection, _ query.Change, _ error) {
	var body struct {
		GroupIDs []int64 `json:"groupIds"`
		All      bool    `json:"all"`
		query.Change
	}
	if err := readJSON(c, &body, errBadSelection); err != nil {
		return selection, body.Change, err
	}
	if hasIDs := len(body.GroupIDs) > 0; hasIDs == body.All {
		return selection, body.Change, errBadSelection
	}
	params := query.Params{Values: c.QueryParams()}
	if selection.IDs = body.GroupIDs; body.All {
		selection.All = new(params.GroupRequest(who))
	}
	// A filter that is misspelt would otherwise select every group.
	for name := range params.Values {
		if !slices.Contains(listParameters, name) {
			return selection, body.Change, problem.New(problem.Validation, "A parameter is unknown, so nothing was done.", "Use only "+strings.Join(listParameters, ", ")+".")
		}
	}
	return selection, body.Change, params.Err
}
