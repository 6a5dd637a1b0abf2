package mcp

import (
	"encoding/json"
	"errors"
	"net/url"

	"github.com/clienterrors/clienterrors/internal/query"
)

// The arguments have the names of the API's parameters and fields. These types only
// describe them to the agent; package query reads and checks them.

// defaultLimit is lower than the API's, since an answer takes up the agent's context.
const defaultLimit = "20"

type filterArgs struct {
	App         string `json:"app,omitempty" jsonschema:"Only the reports of this app."`
	Environment string `json:"environment,omitempty" jsonschema:"Only the reports of this environment, such as production."`
	AppVersion  string `json:"appVersion,omitempty" jsonschema:"Only the reports of this release."`
	Since       string `json:"since,omitempty" jsonschema:"Only the reports from this RFC 3339 time or date on."`
	Until       string `json:"until,omitempty" jsonschema:"Only the reports before this RFC 3339 time or date."`
}

type pageArgs struct {
	Limit  int    `json:"limit,omitempty" jsonschema:"The size of the page. The default is 20."`
	Cursor string `json:"cursor,omitempty" jsonschema:"The nextCursor of the page before."`
}

type listGroupsArgs struct {
	Search      string `json:"q,omitempty" jsonschema:"Terms that must all match: words of the error, a file, a URL, a request id, user:ID or tag:value."`
	Status      string `json:"status,omitempty" jsonschema:"open (the default), resolved, ignored or all."`
	Sort        string `json:"sort,omitempty" jsonschema:"lastSeen (the default), firstSeen, count or users. The highest comes first."`
	Assignee    string `json:"assignee,omitempty" jsonschema:"Only the bugs that are assigned to this user id, to me, or to none."`
	NewIn       string `json:"newIn,omitempty" jsonschema:"Only the bugs that this release brought."`
	RegressedIn string `json:"regressedIn,omitempty" jsonschema:"Only the bugs that this release brought back."`
	filterArgs
	pageArgs
}

type getGroupArgs struct {
	ID int64 `json:"id" jsonschema:"The group's id."`
	filterArgs
}

type listReleasesArgs struct {
	filterArgs
	pageArgs
}

type updateGroupArgs struct {
	ID         int64   `json:"id" jsonschema:"The group's id."`
	Status     string  `json:"status,omitempty" jsonschema:"open, resolved or ignored."`
	ResolvedIn *string `json:"resolvedIn,omitempty" jsonschema:"The first release with the fix. Reports of earlier releases then do not reopen the bug."`
	Until      *string `json:"until,omitempty" jsonschema:"With the status ignored: the RFC 3339 time at which that ends."`
	Assignee   *string `json:"assignee,omitempty" jsonschema:"Who is to fix it: a user id, me or none."`
	Note       string  `json:"note,omitempty" jsonschema:"A note for the team, such as the cause or a link to the fix."`
	IfRevision *int64  `json:"ifRevision,omitempty" jsonschema:"The revision that you read. The change is refused if the group has changed since."`

	change query.Change
}

// UnmarshalJSON reads the change as the API does, which tells a null from a member that is left out.
func (a *updateGroupArgs) UnmarshalJSON(data []byte) error {
	return json.Unmarshal(data, &struct {
		ID *int64 `json:"id"`
		*query.Change
	}{&a.ID, &a.change})
}

// paramsOf returns args as the parameters of a request to the API.
func paramsOf(args any) *query.Params {
	var members map[string]json.RawMessage
	data, err := json.Marshal(args)
	params := &query.Params{Values: url.Values{"limit": {defaultLimit}}, Err: errors.Join(err, json.Unmarshal(data, &members))}
	for name, member := range members {
		text := string(member)
		_ = json.Unmarshal(member, &text) // a number stays as it is written
		params.Values.Set(name, text)
	}
	return params
}
