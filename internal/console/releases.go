package console

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/query"
	"github.com/clienterrors/clienterrors/internal/sourcemap"
)

type releaseRow struct {
	figures.Release
	Coverage sourcemap.Coverage
	// Link selects the release's groups, whatever their status.
	Link links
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
	releases, err := con.config.Query.Releases(ctx, s.Filter, part)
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
		Scope scope
		Gaps  query.Gaps
	}{query.Page[releaseRow]{Items: rows, NextCursor: releases.NextCursor}, s, gaps})
}
