package console

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/problem"
	"github.com/clienterrors/clienterrors/internal/query"
)

// maxFormBytes has room for the longest note and for the largest selection, percent-encoded.
const maxFormBytes = 160 << 10

// fieldTime is how a browser sends a date and a time.
const fieldTime = "2006-01-02T15:04"

var (
	errBadForm = problem.New(problem.Validation, "The form could not be read.",
		fmt.Sprintf("Go back, reload the page and try again. A note holds up to %d characters.", grouping.MaxNoteChars))
	errPastTime = problem.New(problem.Validation, "That is no time in the future.", "Go back, and choose a later one. Times are in UTC.")
)

// ChangeGroup sets a group's status or assignee, or adds a note.
func (con *Console) ChangeGroup(c echo.Context, who auth.Identity) error {
	id, err := query.ParseID(c.Param("id"))
	if err != nil {
		return err
	}
	form, err := readForm(c)
	if err != nil {
		return err
	}
	change, err := readChange(form)
	if err != nil {
		return err
	}
	switch err := con.config.Query.UpdateGroup(c.Request().Context(), who, id, change); {
	case errors.Is(err, grouping.ErrStale):
		return con.showGroup(c, who, http.StatusConflict, form)
	case err != nil:
		return err
	}
	return con.goToGroup(c, id)
}

// readChange reads a form that changes groups. A new status holds only for the revision
// that the page showed, so a page that is out of date cannot erase what happened since.
func readChange(form url.Values) (change query.Change, err error) {
	change = query.Change{Status: grouping.Status(form.Get("status")), Note: strings.ReplaceAll(form.Get("note"), "\r\n", "\n")}
	if version := strings.TrimSpace(form.Get("resolvedIn")); version != "" {
		change.ResolvedIn = query.Given(version)
	}
	if form.Has("assignee") {
		change.Assignee = query.Given(form.Get("assignee"))
	}
	if change.Status == grouping.Ignored {
		if change.Until, err = readUntil(form); err != nil {
			return change, err
		}
	}
	setsStatus := change.Status != "" || change.ResolvedIn.IsGiven
	if setsStatus && form.Has("revision") {
		revision, err := strconv.ParseInt(form.Get("revision"), 10, 64)
		if err != nil {
			return change, errBadForm
		}
		change.IfRevision = &revision
	}
	return change, nil
}

// readUntil reads how long a group is ignored: for some days, until a time, or else for good.
func readUntil(form url.Values) (query.Optional, error) {
	var until time.Time
	// What cannot be read counts as zero, which is no time in the future.
	switch {
	case form.Has("days"):
		days, _ := strconv.Atoi(form.Get("days"))
		until = time.Now().AddDate(0, 0, days).Truncate(time.Minute)
	case form.Has("until"):
		until, _ = time.Parse(fieldTime, form.Get("until"))
	default:
		return query.Given(""), nil
	}
	if !until.After(time.Now()) {
		return query.Optional{}, errPastTime
	}
	return query.Given(iso(until)), nil
}

// Unmerge takes the part that the form names out of a group, or else all its parts.
func (con *Console) Unmerge(c echo.Context, who auth.Identity) error {
	id, err := query.ParseID(c.Param("id"))
	if err != nil {
		return err
	}
	form, err := readForm(c)
	if err != nil {
		return err
	}
	var parts []int64
	if form.Has("part") {
		part, err := query.ParseID(form.Get("part"))
		if err != nil {
			return err
		}
		parts = []int64{part}
	}
	if err := con.config.Query.Unmerge(c.Request().Context(), who, id, parts...); err != nil {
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
