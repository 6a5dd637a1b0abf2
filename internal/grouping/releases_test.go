package grouping_test

import (
	"fmt"
	"testing"

	"github.com/clienterrors/clienterrors/internal/figures"
)

func TestNewGroupsFollowTheEnvironment(t *testing.T) {
	r := newRig(t)
	r.insert(row{environment: "staging", version: "1.1.0-rc.1"})
	r.insert(row{environment: "production", version: "1.2.0"})
	r.grouped(row{environment: "production", version: "1.1.0"})
	for environment, want := range map[string]string{
		"":           "[1.2.0: 0 0 1.1.0: 0 0 1.1.0-rc.1: 1 1]",
		"staging":    "[1.1.0-rc.1: 1 1]",
		"production": "[1.2.0: 0 0 1.1.0: 1 1]",
	} {
		filter := figures.Filter{Environment: environment}
		releases, err := r.Releases(t.Context(), filter)
		r.must(err)
		var got []string
		for _, release := range releases {
			listed := r.list(figures.GroupQuery{Filter: filter, NewIn: release.AppVersion})
			got = append(got, fmt.Sprint(release.AppVersion, ": ", release.NewGroups, listed.Total))
		}
		r.shows("in "+environment, want, got)
	}
}
