package console

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/query"
	"github.com/clienterrors/clienterrors/internal/sourcemap"
)

type releaseRow struct {
	figures.Release
	Coverage sourcemap.Coverage
	// Link selects the release's groups, whatever their status.
	Link links
}

// shareStep is the width of one step in a row's chart, which is 100 high.
const shareStep = 10

// ShareWidth is the width of the row's chart.
func (r releaseRow) ShareWidth() int { return shareStep * len(r.SessionShare.Shares) }

// ShareBars returns the SVG path of the release's share of sessions, or "" if it has none.
func (r releaseRow) ShareBars() string {
	if r.SessionShare == nil {
		return ""
	}
	var path strings.Builder
	for i, share := range r.SessionShare.Shares {
		if share != nil {
			fmt.Fprintf(&path, "M%d 100v-%.1fh%dV100z", i*shareStep, 100**share, shareStep-1)
		}
	}
	return path.String()
}

// LatestShare words the share in the last step in which the app had sessions.
func (r releaseRow) LatestShare() string {
	const whole = 1e6
	for _, share := range slices.Backward(r.SessionShare.Shares) {
		if share != nil && *share > 0 {
			return percent(int64(*share*whole), whole)
		} else if share != nil {
			break
		}
	}
	return "0%"
}

// latestReleases leads to the groups that the chosen release brought or, where none is
// chosen, those that each app's latest release brought.
func (con *Console) latestReleases(ctx context.Context, s scope) (latest []releaseLink, err error) {
	releases := []grouping.ReleaseKey{{App: s.App, Version: s.AppVersion}}
	if s.AppVersion == "" {
		releases, err = con.config.Query.LatestReleases(ctx, s.App, s.Environment)
	}
	for _, r := range releases[:min(len(releases), releasesShown)] {
		l := s.Link.AllTime().With("appVersion", r.Version, "newIn", r.Version, "status", "all", "sort", string(figures.ByReach))
		if len(s.Apps) > 0 {
			l = l.With("app", r.App)
		}
		latest = append(latest, releaseLink{r.App, r.Version, l.Groups()})
	}
	return latest, err
}

// Releases lists the releases, each with its figures and the state of its source maps.
func (con *Console) Releases(c echo.Context, who auth.Identity) error {
	s, err := con.readScope(c, who, allTime)
	if err != nil {
		return err
	}
	// This page is for comparing versions, so it shows all of them.
	s.AppVersion = ""
	s.drop("appVersion")
	params := query.Params{Values: c.QueryParams()}
	part := params.Range()
	if params.Err != nil {
		return params.Err
	}
	ctx := c.Request().Context()
	releases, shown, err := con.config.Query.FoldedReleases(ctx, s.Filter, part)
	if err != nil {
		return err
	}
	coverage, err := con.config.Query.Coverage(ctx, releases.Items)
	if err != nil {
		return err
	}
	gaps, err := con.config.Query.Gaps(ctx, 0)
	if err != nil {
		return err
	}
	rows := make([]releaseRow, len(releases.Items))
	for i, release := range releases.Items {
		l := s.Link.With("appVersion", release.AppVersion, "status", "all")
		if len(s.Apps) > 0 {
			l = l.With("app", query.OrEmpty(release.App))
		}
		rows[i] = releaseRow{release, coverage[i], l}
	}
	return con.render(c, http.StatusOK, "releases", "Releases", struct {
		query.Page[releaseRow]
		Folded []releaseRow
		Scope  scope
		Gaps   query.Gaps
	}{query.Page[releaseRow]{Items: rows[:shown], NextCursor: releases.NextCursor}, rows[shown:], s, gaps})
}
