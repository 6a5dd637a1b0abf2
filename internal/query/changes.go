package query

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/problem"
)

var (
	errBadStatus = problem.New(problem.Validation, "The status is unknown.", "Give open, resolved or ignored.")
	errBadUntil  = problem.New(problem.Validation, "The field until is not a time in the future.",
		"Give an RFC 3339 time such as 2030-05-01T12:00:00Z, or null to ignore the group for good.")
	errUntilStatus = problem.New(problem.Validation, "The field until goes only with the status ignored.", "Leave one of the two out.")
	errBadText     = problem.New(problem.Validation, "The note or the assignee is not UTF-8 text.", "Send UTF-8 with no NUL.")
	errNoSelection = problem.New(problem.Validation, "No group is selected.", "Choose one or more groups.")
	errManyRevised = problem.New(problem.Validation, "The field ifRevision is for one group alone.", "Leave it out.")
	errOtherUser   = problem.New(problem.Forbidden, "Only an admin may erase another user.", "Give your own user id.")
	errBadUserID   = problem.New(problem.Validation, "The user id is not UTF-8 text.", "Percent-encode it as UTF-8.")
)

// These stand for the caller and for nobody, wherever an assignee is named.
const (
	AssigneeMe   = "me"
	AssigneeNone = "none"
)

// Optional is a text that may be left out. In JSON, null is given and empty.
type Optional struct {
	Text    string
	IsGiven bool
}

// Given returns an Optional that is not left out. An empty text clears what was there.
func Given(text string) Optional { return Optional{text, true} }

// UnmarshalJSON is called only for a member that is present.
func (o *Optional) UnmarshalJSON(data []byte) error {
	*o = Optional{IsGiven: true}
	return json.Unmarshal(data, &o.Text)
}

// trimmed returns nil if the text is left out.
func (o Optional) trimmed() *string {
	if !o.IsGiven {
		return nil
	}
	return new(strings.TrimSpace(o.Text))
}

// Change is what a person has decided about groups. What is left out does not change.
type Change struct {
	Status grouping.Status `json:"status"`
	// ResolvedIn is the first version with the fix. With no Status, it resolves the group.
	ResolvedIn Optional `json:"resolvedIn"`
	// Until is the RFC 3339 time at which an ignored group opens again. With no Status, it ignores the group.
	Until Optional `json:"until"`
	// Assignee is a user id, AssigneeMe or AssigneeNone.
	Assignee Optional `json:"assignee"`
	Note     string   `json:"note"`
	// IfRevision is the revision of the group that the person was looking at. If the
	// group has changed since, the change is refused with grouping.ErrStale.
	IfRevision *int64 `json:"ifRevision"`
}

// madeBy checks the change, and fills in what it implies.
func (c Change) madeBy(who auth.Identity) (change grouping.Change, err error) {
	change = grouping.Change{
		Status: c.Status, ResolvedIn: c.ResolvedIn.trimmed(), Note: strings.TrimSpace(c.Note), By: actor(who), IfRevision: c.IfRevision,
	}
	if change.Until, err = readUntil(c.Until); err != nil {
		return change, err
	}
	if assignee := c.Assignee.trimmed(); assignee != nil {
		change.Assignee = assigneeNamed(*assignee, who)
	}
	hasUntil := change.Until != nil && !change.Until.IsZero()
	switch {
	case c.Status != "":
	case strings.TrimSpace(c.ResolvedIn.Text) != "":
		change.Status = grouping.Resolved
	case hasUntil:
		change.Status = grouping.Ignored
	}

	switch {
	case change.Status != "" && !change.Status.Valid():
		return change, errBadStatus
	case hasUntil && change.Status != grouping.Ignored:
		return change, errUntilStatus
	case !IsStorable(c.Note) || !IsStorable(c.Assignee.Text):
		return change, errBadText
	}
	return change, nil
}

// readUntil returns nil if the time is left out, and the zero time if it is cleared.
func readUntil(until Optional) (*time.Time, error) {
	text := until.trimmed()
	switch {
	case text == nil:
		return nil, nil
	case *text == "":
		return new(time.Time), nil
	}
	// RFC 3339 allows a small t and z, and Go does not.
	t, err := time.Parse(time.RFC3339, strings.ToUpper(*text))
	if err != nil || !t.After(time.Now()) || t.UTC().Year() > 9999 {
		return nil, errBadUntil
	}
	return &t, nil
}

// assigneeNamed returns the user id that a name stands for, or an empty one for nobody.
func assigneeNamed(name string, who auth.Identity) *string {
	switch name {
	case AssigneeMe:
		return &who.UserID
	case AssigneeNone:
		return new("")
	}
	return &name
}

func actor(who auth.Identity) grouping.Actor {
	return grouping.Actor{UserID: who.UserID, Name: who.Name}
}

// UpdateGroup makes the change in the name of who.
func (s *Service) UpdateGroup(ctx context.Context, who auth.Identity, id int64, change Change) error {
	_, err := s.UpdateGroups(ctx, who, Selection{IDs: []int64{id}}, change)
	return err
}

// Selection names the groups of one action, up to grouping.MaxGroupsAtOnce.
type Selection struct {
	IDs []int64
	// All, if it is set, selects the groups on all pages of that list instead.
	All *GroupRequest
}

// Selected returns the ids of a selection, the oldest first.
func (s *Service) Selected(ctx context.Context, selection Selection) ([]int64, error) {
	if selection.All == nil {
		if len(selection.IDs) == 0 {
			return nil, errNoSelection
		}
		return slices.Sorted(slices.Values(selection.IDs)), nil
	}
	list := *selection.All
	list.After, list.Limit, list.Window = figures.Position{}, grouping.MaxGroupsAtOnce, figures.Window{}
	page, err := s.Groups(ctx, list)
	if page.Total > grouping.MaxGroupsAtOnce {
		return nil, grouping.ErrTooManyGroups
	}
	return slices.Sorted(slices.Values(collect.Pluck(page.Groups, func(g figures.Group) int64 { return g.ID }))), err
}

// UpdateGroups makes one change to all the selected groups or to none, and returns their number.
func (s *Service) UpdateGroups(ctx context.Context, who auth.Identity, selection Selection, change Change) (int, error) {
	checked, err := change.madeBy(who)
	if err != nil {
		return 0, err
	}
	if change.IfRevision != nil && (selection.All != nil || len(selection.IDs) > 1) {
		return 0, errManyRevised
	}
	ids, err := s.Selected(ctx, selection)
	if err != nil {
		return 0, err
	}
	return s.triage.Update(ctx, ids, checked)
}

// Merge merges the other groups into the group id, in the name of who.
func (s *Service) Merge(ctx context.Context, who auth.Identity, id int64, others []int64) error {
	return s.triage.Merge(ctx, id, others, actor(who))
}

// MergeGroups merges the selected groups into the oldest of them, and returns its id.
func (s *Service) MergeGroups(ctx context.Context, who auth.Identity, selection Selection) (int64, error) {
	ids, err := s.Selected(ctx, selection)
	switch {
	case err != nil:
		return 0, err
	case len(ids) == 0:
		return 0, errNoSelection
	}
	return ids[0], s.Merge(ctx, who, ids[0], ids[1:])
}

// Unmerge takes parts out of the group id, or all that people have merged into it if none is named.
func (s *Service) Unmerge(ctx context.Context, who auth.Identity, id int64, parts ...int64) error {
	return s.triage.Unmerge(ctx, id, parts, actor(who))
}

// DeleteGroups deletes the selected groups with all their reports, and returns the number
// of groups. Only an admin's route may call it.
func (s *Service) DeleteGroups(ctx context.Context, selection Selection) (int, error) {
	ids, err := s.Selected(ctx, selection)
	if err != nil {
		return 0, err
	}
	return s.triage.Delete(ctx, ids)
}

// Assignees returns the user ids to offer as assignees: those who have groups or have changed one.
func (s *Service) Assignees(ctx context.Context) ([]string, error) {
	return s.triage.Assignees(ctx)
}

// Erase deletes all that is stored about a user, and returns the number of their
// reports. Users may erase themselves, and admins may erase anybody.
func (s *Service) Erase(ctx context.Context, who auth.Identity, userID string) (int64, error) {
	if !IsStorable(userID) {
		return 0, errBadUserID
	}
	if !who.Admin && userID != who.UserID {
		return 0, errOtherUser
	}
	erased, err := s.eraser.Erase(ctx, userID)
	return erased.Reports, err
}
