package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/markdown"
	"github.com/clienterrors/clienterrors/internal/query"
	"github.com/clienterrors/clienterrors/internal/release"
	"github.com/clienterrors/clienterrors/internal/sessions"
)

// ErrWorse is how CheckRelease fails when it has its answer, and the answer is bad.
var ErrWorse = errors.New("the release is worse than the one before it")

// ListReleases prints one page of the releases that the API's parameters select.
func (c Client) ListReleases(ctx context.Context, out Output, params url.Values) error {
	page, err := c.releases(ctx, params)
	if err != nil {
		return err
	}
	return page.print(out, params, "No releases match.\n")
}

// CheckRelease prints the verdict on a version, in each app that has it, and returns ErrWorse if any is worse.
func (c Client) CheckRelease(ctx context.Context, out Output, version string, params url.Values) error {
	if markdown.OneLine(version) == "" {
		return errors.New("the version is empty")
	}
	params.Set("appVersion", version)
	page, err := c.releases(ctx, params)
	if err == nil && len(page.Items) == 0 {
		page, err = c.releasesAlike(ctx, version, params)
	}
	if err != nil {
		return err
	}
	err = page.print(out, params, "unknown: no session or report has that version yet, in the app and environment that were asked for.\n")
	if err == nil && slices.ContainsFunc(page.Items, func(r figures.Release) bool { return r.Verdict == sessions.Worse }) {
		return ErrWorse
	}
	return err
}

// releasesAlike looks among the latest releases for another spelling of a version. Without
// this, a rollout that asks for "1.2.0" would never be stopped where reports say "shop@1.2.0".
func (c Client) releasesAlike(ctx context.Context, version string, params url.Values) (releasePage, error) {
	params.Del("appVersion")
	latest, err := c.releases(ctx, params)
	if err != nil {
		return latest, err
	}
	params.Set("appVersion", version)
	var found string
	for _, r := range latest.Items {
		isOtherName := strings.Contains(version, "@") && strings.Contains(r.AppVersion, "@")
		if isOtherName || !release.Alike(r.AppVersion, version) {
			continue
		}
		if found != "" && found != r.AppVersion {
			return latest, fmt.Errorf("that may be %q or %q; give the whole version, or add --app", found, r.AppVersion)
		}
		found = r.AppVersion
		params.Set("appVersion", found)
	}
	return c.releases(ctx, params)
}

// A releasePage is a page of releases with the answer that it was read from.
type releasePage struct {
	query.Page[figures.Release]
	answer []byte
}

func (c Client) releases(ctx context.Context, params url.Values) (page releasePage, err error) {
	page.answer, err = c.call(ctx, http.MethodGet, "/releases", params, nil, &page.Page)
	if err == nil && page.Items == nil {
		err = c.notTheService(http.StatusOK)
	}
	return page, err
}

func (page releasePage) print(out Output, params url.Values, ifNone string) error {
	switch {
	case out.JSON:
		return out.json(page.answer)
	case len(page.Items) == 0:
		return out.text(ifNone)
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
	err := out.table(rows)
	if params.Get("appVersion") != "" {
		for _, r := range page.Items {
			err = cmp.Or(err, out.text("\n"+markdown.OneLine(r.Text)+"\n"))
		}
	}
	if err != nil || page.NextCursor == nil {
		return err
	}
	return out.text(fmt.Sprintf("\nFor the next page, add --cursor %s\n", markdown.OneLine(*page.NextCursor)))
}
