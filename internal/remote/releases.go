package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/markdown"
	"github.com/clienterrors/clienterrors/internal/query"
	"github.com/clienterrors/clienterrors/internal/sessions"
)

// ErrWorse is how CheckRelease fails when it has its answer, and the answer is bad.
var ErrWorse = errors.New("the release is worse than the one before it")

// ListReleases prints one page of the releases that the API's parameters select.
func (c Client) ListReleases(ctx context.Context, out Output, params url.Values) error {
	_, err := c.printReleases(ctx, out, params, "No releases match.\n")
	return err
}

// CheckRelease prints the verdict on a version, in each app that has it, and returns ErrWorse if any is worse.
func (c Client) CheckRelease(ctx context.Context, out Output, version string, params url.Values) error {
	if markdown.OneLine(version) == "" {
		return errors.New("the version is empty")
	}
	params.Set("appVersion", version)
	releases, err := c.printReleases(ctx, out, params, "unknown: no session or report has that version yet.\n")
	if err == nil && slices.ContainsFunc(releases, func(r figures.Release) bool { return r.Verdict == sessions.Worse }) {
		return ErrWorse
	}
	return err
}

func (c Client) printReleases(ctx context.Context, out Output, params url.Values, ifNone string) ([]figures.Release, error) {
	var page query.Page[figures.Release]
	answer, err := c.call(ctx, http.MethodGet, "/releases", params, nil, &page)
	switch {
	case err != nil:
		return nil, err
	case page.Items == nil:
		return nil, c.notTheService(http.StatusOK)
	case out.JSON:
		return page.Items, out.json(answer)
	case len(page.Items) == 0:
		return nil, out.text(ifNone)
	}
	rows := [][]any{{"VERSION", "APP", "VERDICT", "CRASH-FREE", "SESSIONS", "REPORTS", "USERS", "NEW GROUPS", "REGRESSED", "PREVIOUS"}}
	for _, r := range page.Items {
		var previous string
		if r.Previous != nil {
			previous = r.Previous.AppVersion
		}
		rows = append(rows, []any{
			r.AppVersion, query.OrEmpty(r.App), string(r.Verdict), r.CrashFree(), r.Sessions, r.Count, r.Users, r.NewGroups, r.RegressedGroups, previous,
		})
	}
	err = out.table(rows)
	if params.Get("appVersion") != "" {
		for _, r := range page.Items {
			err = cmp.Or(err, out.text("\n"+markdown.OneLine(r.Text)+"\n"))
		}
	}
	if err != nil || page.NextCursor == nil {
		return page.Items, err
	}
	return page.Items, out.text(fmt.Sprintf("\nFor the next page, add --cursor %s\n", markdown.OneLine(*page.NextCursor)))
}
