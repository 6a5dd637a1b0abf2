package app_test

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/clienterrors/clienterrors/internal/api"
	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

// BenchmarkLargeTable times each page and route through HTTP, and then the commands, on a month of
// CLIENTERRORS_BENCH_REPORTS reports (1,000,000) in 5,000 groups.
func BenchmarkLargeTable(b *testing.B) {
	reports, err := strconv.Atoi(cmp.Or(os.Getenv("CLIENTERRORS_BENCH_REPORTS"), "1000000"))
	apptest.Must(b, err)
	s := apptest.Start(b, append(noLimit, "--max-reports=0")...)
	s.Fill(apptest.Month(reports))
	fmt.Printf("%s bytes a report, with indexes and groups\n", testkit.SQL(b, s.DatabaseURL,
		fmt.Sprintf(`SELECT pg_database_size(current_database()) / %d`, reports))[0][0])

	token := s.AdminToken()
	bySize := decoded[api.GroupPage](b, s.Get("/groups?sort=count&limit=1000", token))
	fmt.Printf("%d reports in %d groups\n", reports, bySize.Total)
	bySize.Items = slices.DeleteFunc(bySize.Items, func(g api.Group) bool { return g.Overflow })
	largest, middling, small := bySize.Items[0], bySize.Items[30], bySize.Items[len(bySize.Items)-1]
	day := time.Now().AddDate(0, 0, -10)
	oneDay := "since=" + day.Format(time.DateOnly) + "&until=" + day.AddDate(0, 0, 1).Format(time.DateOnly)

	run := func(name, method, target, token string, body any, headers ...string) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if answer := s.Do(method, target, token, body, headers...); answer.Status == http.StatusGatewayTimeout {
					b.Skip("504")
				} else if answer.Status >= http.StatusBadRequest {
					b.Fatal(answer.Status)
				}
			}
			b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N), "ms/op")
		})
	}
	allTime := func(search string) string { return "/console?period=all&q=" + url.QueryEscape(search) }
	for _, c := range [][2]string{
		{"overview", "/console"},
		{"overview, 30 days, by count", "/console?period=30d&sort=count"},
		{"overview, searched", "/console?q=load+wh&appVersion=1.1"},
		{"overview, one day", "/console?sort=users&" + oneDay},
		{"overview, all time, by users", "/console?period=all&sort=users"},
		{"overview, a version for all time", "/console?period=all&appVersion=1.1"},
		{"overview, new in a release", "/console?period=all&appVersion=1.1&newIn=1.1&status=all"},
		{"overview, a user's id", "/console?period=all&q=user-1234"},
		{"overview, absent text", "/console?q=absent"},
		{"search of all time, the largest group's word", allTime(largest.Title)},
		{"search of all time, a rare word", allTime(small.Title)},
		{"search of all time, absent text", allTime("absent")},
		{"search of all time, two letters", allTime("zq")},
		{"search of all time, a common tag", allTime("plan:pro")},
		{"search of all time, a rare tag", allTime("tenant:t7")},
		{"search of all time, words and a tag", allTime("load wh plan:pro")},
		{"search of all time, a URL", allTime("https://app.test/products/1999")},
		{"search of all time, a user", allTime("user:USER-1234")},
		{"search of all time, a request id", allTime(`"req-7"`)},
		{"search of one day, words and a tag", "/console?q=load+wh+plan:pro"},
		{"overview, an app in staging", "/console?period=30d&app=shop&environment=staging"},
		{"releases", "/console/releases"},
		{"releases in production", "/console/releases?environment=production&period=all"},
		{"users of the largest group", fmt.Sprint("/console/groups/", largest.ID, "/users?period=all")},
		{"largest group", fmt.Sprint("/console/groups/", largest.ID, "?period=30d")},
		{"middling group", fmt.Sprint("/console/groups/", middling.ID)},
		{"small group", fmt.Sprint("/console/groups/", small.ID)},
		{"report", fmt.Sprint("/console/reports/", largest.LatestReportID)},
		{"reports", "/console/reports"},
		{"reports of a group", fmt.Sprint("/console/reports?groupId=", middling.ID)},
		{"reports of a group in an old version", fmt.Sprint("/console/reports?appVersion=1.0&groupId=", largest.ID)},
		{"reports by request id", "/console/reports?requestId=absent"},
		{"reports by absent text", "/console/reports?q=absent"},
		{"reports by text that nothing narrows", "/console/reports?q=zq"},
		{"reports by absent tag", "/console/reports?tag=plan:absent"},
		{"reports by common text", "/console/reports?q=could+not"},
		{"reports by rare text", "/console/reports?q=" + url.QueryEscape(small.Title)},
		{"reports of a group by absent text", fmt.Sprint("/console/reports?q=absent&groupId=", largest.ID)},
		{"reports in an old version", "/console/reports?appVersion=1.0"},
		{"help", "/console/help"},
		{"GET reports", ""},
		{"GET reports, one day", "?" + oneDay},
		{"GET reports by rare route", "?route=/products/1999"},
		{"GET report", fmt.Sprint("/", largest.LatestReportID)},
		{"health", s.Ops + "/health"},
		{"metrics", s.Ops + "/metrics"},
		{"GET releases", "/releases"},
		{"GET one release's verdict by reports", "/releases?appVersion=1.1"},
		{"GET Markdown", fmt.Sprint("/groups/", largest.ID, "/markdown")},
		{"GET groups", "/groups"},
		{"GET groups, 30 days, by count", "/groups?period=30d&sort=count"},
		{"GET group", fmt.Sprint("/groups/", largest.ID, "?period=30d")},
	} {
		run(c[0], http.MethodGet, c[1], token, nil)
	}
	// Each hour of each release gets sessions, and crashes of 20 signatures.
	s.Exec(`
		INSERT INTO clienterrors_session_hour
		SELECT hour, app, environment, app_version, signature, CASE signature WHEN 0 THEN 100 * reports ELSE 0 END, reports / 20, -1, hour
		FROM (SELECT hour, app, environment, app_version, sum(reports) AS reports FROM clienterrors_group_hour GROUP BY 1, 2, 3, 4) hours,
		     (SELECT 0::bigint AS signature UNION (SELECT signature FROM clienterrors_group_signature LIMIT 20)) signatures;
		ANALYZE clienterrors_session_hour`)
	run("releases with sessions", http.MethodGet, "/console/releases", token, nil)
	run("GET one release's verdict by sessions", http.MethodGet, "/releases?appVersion=1.1", token, nil)
	run("a user's own reports", http.MethodGet, "/console", s.Token("user-7"), nil)
	run("resolve", http.MethodPost, fmt.Sprint("/console/groups/", largest.ID), token, "status=resolved", "Content-Type", formType)
	run("PATCH group", http.MethodPatch, fmt.Sprint("/groups/", largest.ID), token, `{"status":"open"}`)
	for name, group := range map[string]api.Group{"a small group": small, "the largest group": largest} {
		into := bySize.Items[slices.IndexFunc(bySize.Items, func(g api.Group) bool { return g.ID != group.ID && *g.App == *group.App })]
		for _, method := range []string{http.MethodPost, http.MethodDelete} {
			start := time.Now()
			answer := s.Do(method, fmt.Sprint("/groups/", into.ID, "/merge"), token, fmt.Sprintf(`{"groupIds":[%d]}`, group.ID))
			answered := time.Since(start)
			s.Settle()
			fmt.Printf("%s merge, %s of %d reports: %d after %.2f s, counted after %.2f s\n",
				method, name, group.Count, answer.Status, answered.Seconds(), time.Since(start).Seconds())
		}
	}
	for name, selection := range map[string]string{"all groups": "", "a search's groups": "?q=plan:pro"} {
		statuses := []string{"ignored", "open"}
		b.Run("PATCH "+name+" and back", func(b *testing.B) {
			for b.Loop() {
				for _, status := range statuses {
					if answer := s.Do(http.MethodPatch, "/groups"+selection, token, object{"all": true, "status": status}); answer.Status != http.StatusOK {
						b.Fatal(answer)
					}
				}
			}
			b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N*len(statuses)), "ms/request")
		})
	}
	for tool, arguments := range map[string]string{"list_groups": `{}`, "get_group": fmt.Sprintf(`{"id":%d}`, largest.ID), "list_releases": `{}`} {
		call := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, tool, arguments)
		headers := []string{"Content-Type", "application/json", "Accept", "application/json, text/event-stream"}
		if answer := s.Do(http.MethodPost, "/mcp", token, call, headers...); !strings.Contains(answer.Body, `"content"`) || strings.Contains(answer.Body, `"isError":true`) {
			b.Fatal(answer)
		}
		run("MCP "+tool, http.MethodPost, "/mcp", token, call, headers...)
	}
	run("POST a report", http.MethodPost, "", token, minimal)
	benchmarkHealth(b, s, reports)

	s.Stop()
	binary := filepath.Join(b.TempDir(), "clienterrors")
	apptest.Must(b, exec.Command("go", "build", "-o", binary, "../../cmd/clienterrors").Run())
	start := time.Now()
	apptest.StartOn(b, s.DatabaseURL, "--max-reports=0").Stop()
	fmt.Printf("start and stop: %.2f s\n", time.Since(start).Seconds())
	for _, command := range []string{
		"erase user-7", "sweep --max-reports=0", "sweep --max-reports=0 --retention-days=28",
		fmt.Sprint("sweep --max-reports=", reports*95/100), "rescrub",
	} {
		start := time.Now()
		output, err := exec.Command(binary, append(strings.Fields(command), "--database-url", s.DatabaseURL)...).Output()
		apptest.Must(b, err)
		fmt.Printf("%s: %.2f s. %s", command, time.Since(start).Seconds(), output)
	}
}

// benchmarkHealth times the count behind /health, which the route itself answers from memory. It does so
// with the 100 largest groups ignored, and then with an ignored storm of a twentieth of the reports in the last hour.
func benchmarkHealth(b *testing.B, s *apptest.Service, reports int) {
	run := func(name string) {
		s.Exec(`UPDATE clienterrors_group SET status = 'ignored' WHERE id IN (SELECT id FROM clienterrors_group ORDER BY reports DESC LIMIT 100)`)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, err := figures.New(s.DB, nil).CountLastHour(b.Context(), 100_001)
				apptest.Must(b, err)
			}
			b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N), "ms/op")
		})
	}
	run("health count, ignored groups")
	var before int64
	apptest.Must(b, s.DB.QueryRow(b.Context(), `SELECT max(id) FROM assistant_client_error`).Scan(&before))
	s.Fill(apptest.Traffic{Reports: reports / 20, Bugs: 5, Users: 50_000, Over: 30 * time.Minute})
	run("health count, an ignored storm")
	s.Exec(`DELETE FROM assistant_client_error WHERE id > $1`, before)
	s.Exec(`UPDATE clienterrors_group SET status = 'open'`)
	s.Settle()
}
