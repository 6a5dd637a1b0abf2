package deploy_test

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/localpg"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

func TestAlertRules(t *testing.T) {
	t.Parallel()
	run(t, exec.Command(testkit.Program(t, "promtool"), "test", "rules", "prometheus/alerts_test.yml"))
}

func TestEveryAlertIsTestedAndExplained(t *testing.T) {
	for _, alert := range captures(t, `alert: (\w+)`, read(t, "prometheus/alerts.yml")) {
		if !strings.Contains(read(t, "../docs/operations.md"), "# "+alert+"\n") {
			t.Errorf("docs/operations.md has no heading %s", alert)
		}
		if !strings.Contains(read(t, "prometheus/alerts_test.yml"), `"`+alert+`"`) {
			t.Errorf("%s fires in no test", alert)
		}
	}
}

// withEveryMetric starts a service with the parts that have metrics of their own: Redis and the built-in database.
func withEveryMetric(t *testing.T, flags ...string) *apptest.Service {
	dataDir := t.TempDir()
	server, err := localpg.OpenScratch(t.Context(), dataDir, slog.New(slog.DiscardHandler)) // the service joins it
	apptest.Must(t, err)
	t.Cleanup(func() { apptest.Must(t, server.Close()) })
	return apptest.StartOn(t, "", append(flags, "--data-dir", dataDir, "--redis-url", testkit.Redis(t).URL)...)
}

func TestEveryMetricIsExplained(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	s := withEveryMetric(t)
	s.Report("ada", report)
	s.Do(http.MethodPost, "/session", s.Token("ada"), `{"appVersion":"1","started":true}`)
	apptest.Eventually(t, "a current release", func() bool { return strings.Contains(s.Get(s.Ops+"/metrics", "").Body, "crash_free") })
	served := captures(t, `# TYPE clienterrors_(\w+)`, s.Get(s.Ops+"/metrics", "").Body)
	_, metrics, _ := strings.Cut(read(t, "../docs/operations.md"), "# Metrics\n")
	metrics, _, _ = strings.Cut(metrics, "\n#")
	firstColumn := strings.Join(captures(t, "\n\\| (`[^|]+)", metrics), " ")
	explained := captures(t, "`(\\w+)", firstColumn)
	for _, name := range slices.Concat(served, explained, captures(t, `clienterrors_(\w+)`, read(t, "prometheus/alerts.yml"))) {
		if !slices.Contains(served, name) || !slices.Contains(explained, name) {
			t.Errorf("%s: in /metrics %t, in docs/operations.md %t", name, slices.Contains(served, name), slices.Contains(explained, name))
		}
	}
}

func TestRealScrape(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	s := withEveryMetric(t, "--sweep-every", "1h", "--per-user-per-minute", "10000")
	dir, listen := t.TempDir(), testkit.FreeAddr(t)
	write(t, dir, "alerts.yml", read(t, "prometheus/alerts.yml"))
	config := write(t, dir, "prometheus.yml", read(t, "prometheus/prometheus.yml", "clienterrors:8081", hostOf(s.Ops), "15s", "1s"))
	testkit.Start(t, nil, testkit.Program(t, "prometheus"),
		"--config.file", config, "--storage.tsdb.path", dir+"/data", "--web.listen-address", listen).AwaitListening(listen)

	awaitData := func(query string, meanwhile func()) {
		t.Helper()
		testkit.Eventually(t, func() error {
			meanwhile()
			answer := s.Get("http://"+listen+"/api/v1/query?query="+url.QueryEscape(query), "")
			if !strings.Contains(answer.Body, `"value":`) || strings.Contains(answer.Body, `"NaN"`) {
				return fmt.Errorf("%s gives %s", query, answer)
			}
			return nil
		})
	}
	const degraded = `ALERTS{alertname="ClientErrorsDegraded", alertstate="firing"}`
	awaitData(`clienterrors_health_status{status="UP"} == 1 unless on () `+degraded, func() {})
	crash := func() { s.Report("ada", report) }
	awaitData(degraded, crash)

	var dashboard struct {
		Panels []struct {
			Title   string
			Targets []struct{ Expr string }
		}
	}
	text := read(t, "grafana/dashboard.json", "$job", "clienterrors", "$namespace", ".*", "$__rate_interval", "1m")
	apptest.Must(t, json.Unmarshal([]byte(text), &dashboard))
	awaitData(captures(t, `label_values\((\w+), job\)`, text)[0], crash)
	for _, panel := range dashboard.Panels {
		if len(panel.Targets) == 0 {
			t.Errorf("the panel %q has no query", panel.Title)
		}
		for _, target := range panel.Targets {
			awaitData(target.Expr, crash)
		}
	}

	s.Stop()
	awaitData(`ALERTS{alertname="ClientErrorsAbsent"}`, func() {})
}
