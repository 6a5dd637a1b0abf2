package app_test

import (
	"context"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

func awaitHealth(t *testing.T, s *apptest.Service, status string) (answer apptest.Answer) {
	t.Helper()
	apptest.Eventually(t, "health to be "+status, func() bool {
		answer = s.Get(s.Ops+"/health", "")
		return answer.JSON["status"] == status
	})
	return answer
}

func TestHealthFollowsTheLastHourAcrossARestart(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	s.Exec(`INSERT INTO assistant_client_error (scope, message, create_date)
		SELECT 's', 'm', now() - age FROM generate_series(1, 19), unnest('{55 minutes, 61 minutes}'::interval[]) age`)
	s.Stop()
	s = apptest.StartOn(t, s.DatabaseURL)
	if answer := s.Get(s.Ops+"/health", ""); answer.JSON["status"] != "UP" || s.Metric("clienterrors_last_hour_reports") != 19 {
		t.Fatalf("got %s, want UP with 19", answer)
	}

	s.Report("ada", minimal)
	const want = `200 {"status":"DEGRADED","checks":{"assistant.client-errors":` +
		`{"status":"DEGRADED","message":"20 client errors reported in the last hour","lastHour":20,"warnAt":20}}}`
	if got := strings.TrimSpace(awaitHealth(t, s, "DEGRADED").String()); got != want {
		t.Errorf("got %s", got)
	}
	if s.Metric(`clienterrors_health_status{check="assistant.client-errors",status="DEGRADED"}`) != 1 ||
		s.Metric(`clienterrors_health_status{check="assistant.client-errors",status="UP"}`) != 0 {
		t.Error("the metric disagrees with /health")
	}
	for _, probe := range []string{"/livez", "/readyz"} {
		if answer := s.Get(s.Ops+probe, ""); answer.Status != 200 || answer.Header.Get("X-Request-Id") == "" {
			t.Errorf("%s: %s", probe, answer)
		}
	}
}

func TestHealthIsUnknownWhileWritesFail(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	s.Exec(`ALTER TABLE assistant_client_error ADD CONSTRAINT nothing CHECK (false)`)
	wantProblem(t, s.Post("ada", minimal), 500, "INTERNAL")
	if answer := s.Get(s.Ops+"/health", ""); answer.Status != 503 || answer.JSON["status"] != "UNKNOWN" {
		t.Errorf("got %s", answer)
	}
	s.Exec(`ALTER TABLE assistant_client_error DROP CONSTRAINT nothing`)
	s.Report("ada", minimal)
	awaitHealth(t, s, "UP")
}

func TestALockedTableGivesAnAnswerAndUnknownHealth(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	s := apptest.Start(t)
	lock := holding(t, s, `LOCK TABLE assistant_client_error IN SHARE MODE`)
	answer := s.Post("ada", minimal)
	if wantProblem(t, answer, 503, "UNAVAILABLE"); answer.Header.Get("Retry-After") == "" {
		t.Error("no Retry-After")
	}
	apptest.Eventually(t, "/readyz to fail", func() bool { return s.Get(s.Ops+"/readyz", "").Status == 503 })
	if awaitHealth(t, s, "UNKNOWN"); s.Get(s.Ops+"/livez", "").Status != 200 {
		t.Error("/livez depends on the database")
	}
	apptest.Must(t, lock.Rollback(t.Context()))
	s.Report("ada", minimal)
	if awaitHealth(t, s, "UP"); s.Count("true") != 1 {
		t.Error("the write that was given up was left waiting in the server")
	}
}

func TestMetricLabelsAreNotTheCallersToChoose(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	s.Get("/chosen", s.Token("chosen"))
	s.Get(s.Origin+"/chosen/path", "")
	s.Do("CHOSEN", "", "", nil)
	s.Report("chosen", object{"scope": "chosen", "message": "chosen@example.com"})
	if strings.Contains(strings.ToLower(s.Get(s.Ops+"/metrics", "").Body), "chosen") {
		t.Error("a caller's text became a label")
	}
	if s.Metric(`clienterrors_scrubbed_total{kind="email"}`) != 1 || s.Metric("clienterrors_batch_rows_count") != 1 ||
		s.Metric(`clienterrors_db_connections_max{pool="write"}`) == 0 {
		t.Error("the scrubber's, the writer's or the pool's figures are wrong")
	}
}

// holding runs sql in a transaction that stays open.
func holding(t *testing.T, s *apptest.Service, sql string) pgx.Tx {
	tx, err := s.DB.Begin(t.Context())
	apptest.Must(t, err)
	t.Cleanup(func() { _ = tx.Rollback(context.Background()) })
	_, err = tx.Exec(t.Context(), sql)
	apptest.Must(t, err)
	return tx
}

func TestHealthCountsOnlyTheAlertEnvironmentsAndNoFutureRows(t *testing.T) {
	t.Parallel()
	first := apptest.Start(t)
	first.Exec(`INSERT INTO assistant_client_error (scope, message, environment, create_date)
		SELECT 's', 'm', environment, now() + offset_by FROM unnest('{production, eu, staging, "", NULL}'::text[]) environment,
			unnest('{-1 minute, -2 hours, 1 hour, 10 years}'::interval[]) offset_by`)
	for environments, want := range map[string]float64{"": 5, "production, eu,production": 4, "other": 2} {
		s := apptest.StartOn(t, first.DatabaseURL, "--alert-environments", environments)
		if got := s.Metric("clienterrors_last_hour_reports"); got != want {
			t.Errorf("with %q the count is %v, want %v", environments, got, want)
		}
	}
}
