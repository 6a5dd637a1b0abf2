package apptest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/internal/stack"
)

// Traffic describes made-up reports of about 1 KB. Each bug has at least two in
// the newest version, and beyond that a few bugs have most of them.
type Traffic struct {
	// With no Bugs, every report is of another.
	Reports, Bugs, Users int
	// The reports are spread evenly over the time up to now, and over versions
	// "1.0", "1.1" and so on, which follow each other.
	Over     time.Duration
	Versions int
	// If there are Apps, each bug is in one of them. If there are Environments, the
	// first has nine reports in ten, and the others share the rest.
	Apps, Environments []string
	// Tagged gives each report the tags plan, region and tenant, and a request id from "Req-0" on.
	Tagged bool
}

// Month is 29 days of traffic in 5,000 groups, of two apps in two environments.
func Month(reports int) Traffic {
	return Traffic{
		Reports: reports, Bugs: 5000, Users: 50_000, Over: 29 * 24 * time.Hour, Versions: 3,
		Apps: []string{"shop", "desk"}, Environments: []string{"production", "staging"}, Tagged: true,
	}
}

// Fill stores the traffic as the service would, waits until it is grouped, and
// has PostgreSQL gather its statistics.
func (s *Service) Fill(traffic Traffic) {
	s.t.Helper()
	traffic.Store(s.t, s.DatabaseURL)
	s.Settle()
	s.Exec(`ANALYZE`)
}

// seeds makes each batch of traffic differ from those before it.
var seeds atomic.Uint64

// Store commits the reports in one statement.
func (c Traffic) Store(t testing.TB, databaseURL string) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), databaseURL)
	Must(t, err)
	defer conn.Close(t.Context())

	random, start := rand.New(rand.NewPCG(1, seeds.Add(1))), time.Now().Add(-c.Over)
	vendor := strings.Repeat("\n    at render (https://app.test/assets/vendor-uuMDpqb3.js:8:48166)", 12)
	_, err = conn.CopyFrom(t.Context(), pgx.Identifier{"assistant_client_error"},
		strings.Fields("create_date user_id scope error_name message stack app_version signature browser os route app environment request_id tags"),
		pgx.CopyFromSlice(c.Reports, func(n int) ([]any, error) {
			bug := (c.Reports - 1 - n) / 2
			if c.Bugs == 0 {
				bug = random.Int()
			} else if bug >= c.Bugs {
				bug = int(math.Pow(float64(c.Bugs), random.Float64())) - 1
			}
			r := stack.Trace{
				Scope: "window.error", ErrorName: "Error", Message: "Could not load " + Word(bug),
				Stack:      fmt.Sprintf("Error\n    at load%s (https://app.test/assets/%[1]s.js:1:%d)%s", Word(bug), 100+bug%100_000, vendor),
				AppVersion: fmt.Sprint("1.", n*max(c.Versions, 1)/c.Reports),
			}
			r.Route = fmt.Sprint("/products/", int(2000*math.Pow(random.Float64(), 3)))
			var app, environment any
			if len(c.Apps) > 0 {
				r.App = c.Apps[bug%len(c.Apps)]
				app = r.App
			}
			if len(c.Environments) > 1 && random.IntN(10) == 0 {
				environment = c.Environments[1+random.IntN(len(c.Environments)-1)]
			} else if len(c.Environments) > 0 {
				environment = c.Environments[0]
			}
			var requestID, tags any
			if c.Tagged {
				requestID = fmt.Sprint("Req-", n)
				tags = fmt.Sprintf(`{"plan": %q, "region": %q, "tenant": "t%d"}`,
					[...]string{"free", "free", "pro"}[random.IntN(3)], [...]string{"eu", "us"}[random.IntN(2)], random.IntN(1000))
			}
			return []any{
				start.Add(c.Over / time.Duration(c.Reports) * time.Duration(n)), fmt.Sprint("user-", random.IntN(c.Users)),
				r.Scope, r.ErrorName, r.Message, r.Stack, r.AppVersion, stack.Signature(r),
				fmt.Sprint("Chrome ", 150+n%7), [...]string{"Windows 10", "macOS 15", "Android 16"}[n%3],
				r.Route, app, environment, requestID, tags,
			}, nil
		}))
	Must(t, err)
}

// Word spells a number in letters, which unlike digits tell messages apart.
func Word(n int) string {
	return "w" + strings.Map(func(digit rune) rune { return digit - '0' + 'g' }, fmt.Sprint(n))
}

// Settle waits until grouping has caught up with the reports and the source maps.
func (s *Service) Settle() {
	s.t.Helper()
	for deadline := time.Now().Add(10 * time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		var behind bool
		Must(s.t, s.DB.QueryRow(s.t.Context(), `
			SELECT EXISTS (SELECT FROM clienterrors_group_change)
			    OR EXISTS (SELECT FROM clienterrors_group_signature WHERE due IS NOT NULL)
			    OR EXISTS (SELECT FROM clienterrors_sourcemaps WHERE revision > coalesce(
			        (SELECT value::bigint FROM clienterrors_state WHERE name = 'groups_map_revision'), 0))`).Scan(&behind))
		if !behind {
			return
		}
		if strings.Contains(s.Log.String(), "grouping failed") {
			break
		}
	}
	s.t.Fatal("grouping has not caught up")
}
