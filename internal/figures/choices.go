package figures

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/store"
)

const (
	maxChoices = 100
	// A value with fewer than fewReports looks made up if it is one of many that a single user has sent.
	fewReports = 10
)

// Choices are the values to offer in filters. Each list is bounded, and has first the values
// that the most users are behind. Among equals, names are in order, and the latest version is first.
type Choices struct{ Apps, Environments, Versions []string }

// A choice is a value, with its stored reports and the first few of their users.
type choice struct {
	Value   string
	Reports int64
	Users   []int32
}

// Choices returns the tracked apps and environments, and the versions of one app, or of all if that is "".
func (rd *Reader) Choices(ctx context.Context, app string) (c Choices, err error) {
	for kind, list := range map[string]*[]string{grouping.AppLabel: &c.Apps, grouping.EnvironmentLabel: &c.Environments} {
		labels, err := store.Structs[choice](ctx, rd.pool, `SELECT value, reports, users FROM clienterrors_label WHERE kind = $1 ORDER BY value`, kind)
		if err != nil {
			return c, fmt.Errorf("reading apps and environments: %w", err)
		}
		*list = rank(labels)
	}

	ordered, err := grouping.OrderedReleases(ctx, rd.pool, app)
	if err != nil {
		return c, err
	}
	type release struct {
		App string
		choice
	}
	// Only the reports of a value with a single user matter, and only up to fewReports.
	releases, err := store.Structs[release](ctx, rd.pool, `
		SELECT app, app_version, CASE WHEN cardinality(users) = 1 THEN (
			SELECT coalesce(sum(reports), 0)::bigint FROM (
				SELECT reports FROM clienterrors_group_signature WHERE app = r.app AND app_version = r.app_version LIMIT $2) s
		) ELSE 0 END, users FROM clienterrors_release r WHERE $1 IN ('', app)`, app, fewReports)
	if err != nil {
		return c, fmt.Errorf("reading the users of releases: %w", err)
	}
	byKey := make(map[grouping.ReleaseKey]choice, len(releases))
	for _, r := range releases {
		byKey[grouping.ReleaseKey{App: r.App, Version: r.Value}] = r.choice
	}
	c.Versions = rank(collect.Pluck(ordered, func(key grouping.ReleaseKey) choice { return byKey[key] }))
	return c, nil
}

// rank returns the values to offer, by their users and then in the order given. Where others
// report too, a signed-in user gets only so many places for values that nobody else has sent.
func rank(choices []choice) (values []string) {
	everyone, alone := collect.Set[int32]{}, map[int32]int{}
	for _, c := range choices {
		for _, user := range c.Users {
			everyone[user] = true
		}
		if len(c.Users) == 1 {
			alone[c.Users[0]]++
		}
	}
	weight := func(c choice) int {
		if len(c.Users) == 1 && alone[c.Users[0]] > grouping.ValuesOfOneUser && c.Reports < fewReports {
			return 0
		}
		return len(c.Users)
	}
	slices.SortStableFunc(choices, func(a, b choice) int { return cmp.Compare(weight(b), weight(a)) })

	places := map[int32]int{}
	for _, c := range choices {
		if len(c.Users) == 1 && c.Users[0] != 0 && len(everyone) > 1 {
			if places[c.Users[0]]++; places[c.Users[0]] > grouping.ValuesOfOneUser {
				continue
			}
		}
		if c.Value != "" && len(values) < maxChoices && !slices.Contains(values, c.Value) {
			values = append(values, c.Value)
		}
	}
	return values
}
