package console

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/problem"
	"github.com/clienterrors/clienterrors/internal/query"
	"github.com/clienterrors/clienterrors/internal/store"
)

// This file acts on the groups that are selected in a list.

// groupsShownBeforeDeleting is how many groups the question before a deletion names.
const groupsShownBeforeDeleting = 10

var (
	errTooFewToMerge = problem.New(problem.Validation, "Choose two or more groups to merge.", "Go back, and tick the groups that are one bug.")
	errSelectionGone = problem.New(problem.NotFound, "A group that is selected no longer exists, so nothing was changed.",
		"Go back, clear the selection, and tick the groups again.")
)

// A selectionHandler acts on the groups that a form selects.
type selectionHandler func(c echo.Context, who auth.Identity, form url.Values, ids []int64) error

// WithSelection lets admins through to handler, with the ids of the selected groups.
func (con *Console) WithSelection(handler selectionHandler) echo.HandlerFunc {
	return con.Admin(func(c echo.Context, who auth.Identity) error {
		form, err := readForm(c)
		if err != nil {
			return err
		}
		selection, err := con.readSelection(c, who, form)
		if err != nil {
			return err
		}
		ids, err := con.config.Query.Selected(c.Request().Context(), selection)
		if err != nil {
			return err
		}
		if err = handler(c, who, form, ids); errors.Is(err, store.ErrNotFound) {
			return errSelectionGone
		}
		return err
	})
}

// readSelection reads the ticked groups, or else the whole list that the address describes.
// A field may hold several ids between commas, since a form can have only so many fields.
func (con *Console) readSelection(c echo.Context, who auth.Identity, form url.Values) (selection query.Selection, err error) {
	if form.Has("all") {
		request, _, err := con.readGroupList(c, who)
		return query.Selection{All: &request}, err
	}
	for _, field := range form["group"] {
		for text := range strings.SplitSeq(field, ",") {
			id, err := query.ParseID(text)
			if err != nil {
				return selection, errBadForm
			}
			selection.IDs = append(selection.IDs, id)
		}
	}
	return selection, nil
}

// ChangeGroups sets the status or the assignee of the groups.
func (con *Console) ChangeGroups(c echo.Context, who auth.Identity, form url.Values, ids []int64) error {
	change, err := readChange(form)
	if err != nil {
		return err
	}
	changed, err := con.config.Query.UpdateGroups(c.Request().Context(), who, query.Selection{IDs: ids}, change)
	if err != nil {
		return err
	}
	return showOutcome(c, con.links(c).BackToGroups(), cmp.Or(string(change.Status), "assigned"), changed)
}

// Merge merges the groups into the oldest of them.
func (con *Console) Merge(c echo.Context, who auth.Identity, _ url.Values, ids []int64) error {
	if len(ids) < 2 {
		return errTooFewToMerge
	}
	target, err := con.config.Query.MergeGroups(c.Request().Context(), who, query.Selection{IDs: ids})
	if err != nil {
		return err
	}
	return showOutcome(c, con.links(c).Group(target), "merged", len(ids))
}

// deletePage asks whether to delete groups. It sends their ids again, so that
// no group that has come since is deleted unseen.
type deletePage struct {
	Groups          []figures.Group
	Total, Unlisted int64
	IDs             string
}

// Delete deletes the groups, once the person has confirmed that.
func (con *Console) Delete(c echo.Context, _ auth.Identity, form url.Values, ids []int64) error {
	ctx := c.Request().Context()
	if form.Has("confirmed") {
		deleted, err := con.config.Query.DeleteGroups(ctx, query.Selection{IDs: ids})
		if err != nil {
			return err
		}
		return showOutcome(c, con.links(c).BackToGroups(), "deleted", deleted)
	}
	shown := ids[:min(len(ids), groupsShownBeforeDeleting)]
	view := deletePage{Total: int64(len(ids)), Unlisted: int64(len(ids) - len(shown)), IDs: strings.Join(collect.Pluck(ids, decimal), ",")}
	for _, id := range shown {
		group, err := con.config.Query.Summary(ctx, id)
		if err != nil {
			return err
		}
		view.Groups = append(view.Groups, group)
	}
	return con.render(c, http.StatusOK, "delete", "Delete groups", view)
}

// outcomes word what an action has done to a number of groups.
var outcomes = map[string]string{
	"resolved": "Resolved %s.", "ignored": "Ignored %s.", "open": "Reopened %s.",
	"assigned": "Assigned %s.", "merged": "Merged %s.", "deleted": "Deleted %s.",
}

// showOutcome leads to a page, which then says what was done.
func showOutcome(c echo.Context, page, action string, groups int) error {
	separator := "?"
	if strings.Contains(page, "?") {
		separator = "&"
	}
	outcome := url.Values{"done": {action}, "groups": {strconv.Itoa(groups)}}
	return c.Redirect(http.StatusSeeOther, page+separator+outcome.Encode())
}

// Outcome says what the action that led to this page has done, if one did.
func (l links) Outcome() string {
	groups, err := strconv.ParseInt(l.Get("groups"), 10, 64)
	if wording, known := outcomes[l.Get("done")]; known && err == nil {
		return fmt.Sprintf(wording, plural(groups, "group"))
	}
	return ""
}
