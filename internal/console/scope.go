package console

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/query"
)

const (
	// allTime is the period that only the console has.
	allTime = "all"
	// recentPeriod is the default on the pages that show groups.
	recentPeriod = "24h"
)

// scope is what the bar above a page's figures selects: an app, an environment, a
// version and a time. Every figure below the bar obeys it.
type scope struct {
	figures.Filter
	// Period names the time. It is "" when since and until choose the time instead.
	Period string
	// Selects are the bar's lists. There is none where there is nothing to choose.
	Selects []selectControl
	// Apps are the team's apps, if it has several.
	Apps []string
	// Versions are those of the chosen app, or of all apps, the latest first.
	Versions []string
	// Link carries the scope to a page whose default period is another.
	Link links
}

type selectControl struct {
	Name, Label, All, Chosen string
	Values                   []string
}

// readScope reads the scope from the page's address. Only admins get values to choose
// from, as those come from the reports of all users.
func (con *Console) readScope(c echo.Context, who auth.Identity, defaultPeriod string) (scope, error) {
	return con.readScopeOfApp(c, who, defaultPeriod, con.links(c).Get("app"))
}

// readScopeOfApp is readScope for a page that offers the versions of one app, or of all if that is "".
func (con *Console) readScopeOfApp(c echo.Context, who auth.Identity, defaultPeriod, app string) (scope, error) {
	l := con.links(c)
	period := cmp.Or(l.Get("period"), defaultPeriod)
	params := query.Params{Values: l.With("period", period).values}
	s := scope{Filter: params.Filter(), Period: period}
	switch {
	case !s.Since.IsZero() || !s.Until.IsZero():
		s.Period = ""
	case period != allTime:
		s.Since = time.Now().Add(-params.Period().Length())
	}
	if params.Err != nil {
		return s, params.Err
	}
	s.Link = l.Scope().With("period", period)
	return s, s.addSelects(c.Request().Context(), con.config.Query, who, app)
}

func (s *scope) addSelects(ctx context.Context, q *query.Service, who auth.Identity, app string) (err error) {
	var choices figures.Choices
	if who.Admin {
		if choices, err = q.Choices(ctx, app); err != nil {
			return err
		}
	}
	if s.Versions = choices.Versions; len(choices.Apps) > 1 {
		s.Apps = choices.Apps
	}
	for _, control := range []selectControl{
		{"app", "App", "All apps", s.App, choices.Apps},
		{"environment", "Environment", "All environments", s.Environment, choices.Environments},
		{"appVersion", "Version", "All versions", s.AppVersion, choices.Versions},
	} {
		if control.Chosen != "" && !slices.Contains(control.Values, control.Chosen) {
			control.Values = append(slices.Clone(control.Values), control.Chosen)
		}
		if control.Chosen != "" || len(control.Values) > 1 {
			s.Selects = append(s.Selects, control)
		}
	}
	return nil
}

// Fields names the parameters for which the bar has a field.
func (s scope) Fields() (names []string) {
	for _, control := range s.Selects {
		names = append(names, control.Name)
	}
	return names
}

// Periods lists the periods that the bar offers.
func (scope) Periods() (names []string) {
	for _, period := range query.Periods {
		names = append(names, period.Name)
	}
	return append(names, allTime)
}

// Time describes the selected period in words.
func (s scope) Time() string {
	const layout = "2 Jan 2006, 15:04"
	since, until := s.Since.UTC().Format(layout), s.Until.UTC().Format(layout)
	switch {
	case s.Period == allTime:
		return "all time"
	case s.Period != "":
		return "last " + s.Period
	case s.Until.IsZero():
		return "since " + since
	case s.Since.IsZero():
		return "until " + until
	case s.Since.Truncate(day).Equal(s.Until.Truncate(day)):
		return since + " to " + s.Until.UTC().Format("15:04")
	}
	return since + " to " + until
}

// Narrowed reports whether an app, an environment or a version is chosen.
func (s scope) Narrowed() bool { return s.App != "" || s.Environment != "" || s.AppVersion != "" }

// narrowTo removes the list of apps from the pages of a group, which belongs to one
// app. The list stays if another app is chosen, so that the choice can be undone.
func (s *scope) narrowTo(group figures.Group) {
	if s.App == "" || s.App == query.OrEmpty(group.App) {
		s.drop("app")
	}
}

// drop removes a list from the bar.
func (s *scope) drop(name string) {
	s.Selects = slices.DeleteFunc(s.Selects, func(control selectControl) bool { return control.Name == name })
}
