package grouping_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/clienterrors/clienterrors/internal/grouping"
)

func TestOneCallerCannotFillTheFilters(t *testing.T) {
	for name, junk := range map[string]struct {
		user    string
		reports int
	}{"signed in": {"'mallory'", 2}, "signed in and busy": {"'mallory'", 12}, "signed out": {"NULL", 2}} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.sql(`INSERT INTO assistant_client_error (scope, message, user_id, app, environment, app_version)
				SELECT 'test', 'junk', %s, 'a' || n, 'a' || n, '999.' || n FROM generate_series(1, 220) n, generate_series(1, %d)`, junk.user, junk.reports)
			r.catchUp()
			for value, users := range map[string]int{"1": 1, "2": 2, "3": 5} {
				for user := range users {
					r.grouped(row{user: fmt.Sprint("user", user), app: "z" + value, environment: "z" + value, version: value})
				}
			}
			c, err := r.Choices(t.Context(), "")
			r.must(err)
			r.shows("the first choices", "[z3 z2] [z3 z2] [3 2]", c.Apps[:2], c.Environments[:2], c.Versions[:2])
			for value, list := range map[string][]string{"z1": c.Apps, "1": c.Versions} {
				if !slices.Contains(list, value) || junk.user != "NULL" && len(list) > 3+grouping.ValuesOfOneUser {
					t.Errorf("the choices are %v", list)
				}
			}
		})
	}
}
