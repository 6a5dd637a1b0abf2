package console

import (
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/problem"
	"github.com/clienterrors/clienterrors/internal/query"
)

// maxFormBytes has room for the longest note in any script, percent-encoded.
const maxFormBytes = 16 << 10

var (
	errBadForm       = problem.New(problem.Validation, "The form could not be read.", "Go back, reload the page and try again. A note holds up to 500 characters.")
	errTooFewToMerge = problem.New(problem.Validation, "Choose two or more groups to merge.", "Go back, and tick the groups that are one bug.")
)

// SetStatus resolves, ignores or reopens a group. The form names the revision of the group
// that its page showed, so a page that is out of date cannot erase what happened since.
func (con *Console) SetStatus(c echo.Context, who auth.Identity) error {
	id, err := query.ParseID(c.Param("id"))
	if err != nil {
		return err
	}
	form, err := readForm(c)
	if err != nil {
		return err
	}
	change := query.Change{Status: grouping.Status(form.Get("status")), Note: form.Get("note")}
	if version := form.Get("resolvedIn"); version != "" {
		change.ResolvedIn = query.Given(version)
	}
	if form.Has("revision") {
		revision, err := strconv.ParseInt(form.Get("revision"), 10, 64)
		if err != nil {
			return errBadForm
		}
		change.IfRevision = &revision
	}
	switch err := con.config.Query.UpdateGroup(c.Request().Context(), who, id, change); {
	case errors.Is(err, grouping.ErrStale):
		return con.showGroup(c, who, http.StatusConflict, &change)
	case err != nil:
		return err
	}
	return con.goToGroup(c, id)
}

// Merge merges the groups that are ticked into the oldest of them.
func (con *Console) Merge(c echo.Context, who auth.Identity) error {
	form, err := readForm(c)
	if err != nil {
		return err
	}
	ids := make([]int64, len(form["group"]))
	for i, text := range form["group"] {
		if ids[i], err = query.ParseID(text); err != nil {
			return err
		}
	}
	if slices.Sort(ids); len(ids) < 2 {
		return errTooFewToMerge
	}
	if err := con.config.Query.Merge(c.Request().Context(), who, ids[0], ids[1:]); err != nil {
		return err
	}
	return con.goToGroup(c, ids[0])
}

// Unmerge brings back the groups that were merged into one.
func (con *Console) Unmerge(c echo.Context, who auth.Identity) error {
	id, err := query.ParseID(c.Param("id"))
	if err != nil {
		return err
	}
	if err := con.config.Query.Unmerge(c.Request().Context(), who, id); err != nil {
		return err
	}
	return con.goToGroup(c, id)
}

func (con *Console) goToGroup(c echo.Context, id int64) error {
	return c.Redirect(http.StatusSeeOther, con.links(c).Group(id))
}

func readForm(c echo.Context) (url.Values, error) {
	r := c.Request()
	r.Body = http.MaxBytesReader(c.Response(), r.Body, maxFormBytes)
	if r.ParseForm() != nil {
		return nil, errBadForm
	}
	return r.PostForm, nil
}
