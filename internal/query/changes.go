package query

import (
	"context"

	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/problem"
)

// ErrBadStatus refuses a change that names none of the statuses.
var ErrBadStatus = problem.New(problem.Validation, "The status is missing or unknown.",
	`Send a JSON object such as {"status":"resolved"}, with open, resolved or ignored.`)

var (
	errOtherUser = problem.New(problem.Forbidden, "Only an admin may erase another user.", "Give your own user id.")
	errBadUserID = problem.New(problem.Validation, "The user id is not UTF-8 text.", "Percent-encode it as UTF-8.")
)

// StatusChange is what a person has decided about a group.
type StatusChange struct {
	Status grouping.Status `json:"status"`
	// ResolvedIn is the first version with the fix. Given alone, it resolves the group.
	ResolvedIn string `json:"resolvedIn"`
	Note       string `json:"note"`
	// IfRevision is the revision of the group that the person was looking at. If the
	// group has changed since, the change is refused with grouping.ErrStale.
	IfRevision *int64 `json:"ifRevision"`
}

// SetStatus makes the change in the name of who.
func (s *Service) SetStatus(ctx context.Context, who auth.Identity, id int64, change StatusChange) error {
	if change.Status == "" && !ingest.IsBlank(change.ResolvedIn) {
		change.Status = grouping.Resolved
	}
	if !change.Status.Valid() {
		return ErrBadStatus
	}
	return s.groups.SetStatus(ctx, id, grouping.StatusChange{
		Status: change.Status, ResolvedIn: change.ResolvedIn, Note: change.Note, By: actor(who), IfRevision: change.IfRevision,
	})
}

// Merge merges the other groups into the group id, in the name of who.
func (s *Service) Merge(ctx context.Context, who auth.Identity, id int64, others []int64) error {
	return s.groups.Merge(ctx, id, others, actor(who))
}

// Unmerge brings back the groups that people have merged into the group id.
func (s *Service) Unmerge(ctx context.Context, who auth.Identity, id int64) error {
	return s.groups.Unmerge(ctx, id, actor(who))
}

func actor(who auth.Identity) grouping.Actor {
	return grouping.Actor{UserID: who.UserID, Name: who.Name}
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
	return s.groups.Erase(ctx, userID)
}
