package remote

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"

	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/markdown"
	"github.com/clienterrors/clienterrors/internal/query"
)

// ListGroups prints one page of the groups that the API's parameters select.
func (c Client) ListGroups(ctx context.Context, out Output, params url.Values) error {
	var page query.CountedPage[figures.Group]
	answer, err := c.call(ctx, http.MethodGet, "/groups", params, nil, &page)
	switch {
	case err != nil:
		return err
	case out.JSON:
		return out.json(answer)
	case len(page.Items) == 0:
		return out.text("No groups match.\n")
	}
	rows := [][]any{{"ID", "APP", "STATUS", "ASSIGNEE", "REPORTS", "USERS", "LAST SEEN", "TITLE", "WHERE"}}
	for _, g := range page.Items {
		status := string(g.Status)
		if g.Regressed {
			status = "regressed"
		}
		rows = append(rows, []any{
			g.ID, query.OrEmpty(g.App), status, query.OrEmpty(g.Assignee),
			countCell(g.Filtered.Count, g.Filtered.CountIsLowerBound), countCell(g.Filtered.Users, g.Filtered.UsersIsLowerBound),
			localTime(g.Filtered.LastSeen), g.Title, g.Culprit,
		})
	}
	if err := out.table(rows); err != nil || page.NextCursor == nil {
		return err
	}
	return out.text(fmt.Sprintf("\n%d of %d groups. For the next page, add --cursor %s\n", len(page.Items), page.Total, markdown.OneLine(*page.NextCursor)))
}

// ShowGroup prints a group's Markdown. As JSON, it prints the group with its latest report.
func (c Client) ShowGroup(ctx context.Context, out Output, id int64, params url.Values) error {
	if out.JSON {
		return c.showGroupJSON(ctx, out, id, params)
	}
	request, err := c.newRequest(ctx, http.MethodGet, fmt.Sprintf("/groups/%d/markdown", id), params, nil)
	if err != nil {
		return err
	}
	ticket, err := c.do(request, callTimeout, "text/markdown")
	if err != nil {
		return err
	}
	return out.text(string(ticket))
}

func (c Client) showGroupJSON(ctx context.Context, out Output, id int64, params url.Values) error {
	var group map[string]json.RawMessage
	_, err := c.call(ctx, http.MethodGet, fmt.Sprint("/groups/", id), params, nil, &group)
	if err != nil {
		return err
	}
	var latest query.Page[struct{ ID int64 }]
	params.Set("groupId", string(group["id"]))
	params.Set("limit", "1")
	if _, err := c.call(ctx, http.MethodGet, "", params, nil, &latest); err != nil {
		return err
	}
	if group["report"] = nil; len(latest.Items) > 0 {
		if group["report"], err = c.call(ctx, http.MethodGet, fmt.Sprint("/", latest.Items[0].ID), nil, nil, &struct{}{}); err != nil {
			return err
		}
	}
	answer, err := json.Marshal(group)
	if err != nil {
		return err
	}
	return out.json(answer)
}

// ResolveGroup resolves a group. The version with the fix and the note may be empty.
func (c Client) ResolveGroup(ctx context.Context, out Output, id int64, version, note string) error {
	change, err := json.Marshal(struct {
		Status     grouping.Status `json:"status"`
		ResolvedIn string          `json:"resolvedIn,omitempty"`
		Note       string          `json:"note,omitempty"`
	}{grouping.Resolved, version, note})
	if err != nil {
		return err
	}
	var group figures.Group
	answer, err := c.call(ctx, http.MethodPatch, fmt.Sprint("/groups/", id), nil, bytes.NewReader(change), &group)
	switch {
	case err != nil:
		return err
	case out.JSON:
		return out.json(answer)
	}
	return out.text(fmt.Sprintf("Group %d is %s: %s\n", group.ID, group.Status, cell(group.Title)))
}

// countCell marks a lower bound with a plus sign.
func countCell(n int64, isLowerBound bool) string {
	if isLowerBound {
		return fmt.Sprint(n, "+")
	}
	return fmt.Sprint(n)
}
