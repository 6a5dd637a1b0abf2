package rescrub_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/rescrub"
	"github.com/clienterrors/clienterrors/internal/store"
	"github.com/clienterrors/clienterrors/internal/testkit"
	"github.com/clienterrors/clienterrors/scrub"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// start returns a running service, and a job beside it that also takes plate for a secret key.
func start(t *testing.T) (*apptest.Service, rescrub.Job) {
	t.Parallel()
	s := apptest.Start(t)
	db, err := store.Open(t.Context(), s.DatabaseURL)
	testkit.Must(t, err)
	t.Cleanup(db.Close)
	cleaner := ingest.NewCleaner(scrub.New(scrub.Options{Keys: []string{"plate"}}))
	return s, rescrub.Job{Store: db, Cleaner: cleaner, OnProgress: func(rescrub.Progress) {}}
}

func table(t *testing.T, s *apptest.Service, columns string) string {
	return fmt.Sprint(testkit.SQL(t, s.DatabaseURL, "SELECT "+columns+" FROM assistant_client_error r ORDER BY id"))
}

func TestEveryFieldIsRescrubbedAndNothingElseChanges(t *testing.T) {
	s, job := start(t)
	const secret = "plate=XK42"
	report := map[string]any{
		"tags": map[string]any{"plate": "XK42", "tier": "gold"}, "fingerprint": []string{secret},
		"breadcrumbs": []map[string]any{{"type": "custom", "text": secret, "at": "2026-01-02T03:04:05.678Z"}},
		"reportId":    "3f2b8c1e-9d4a-4c6b-8e2f-000000000001", "occurredAt": "2026-01-02T03:04:06Z",
	}
	for _, field := range ingest.TextFields {
		report[field.Name] = secret
	}
	s.Report("ada", report)
	s.Report("ada", `{"scope":"s","message":"harmless","tags":{"b":"1","a":"<é>"},"breadcrumbs":[{"type":"click","text":"button"}]}`)
	s.Exec(`INSERT INTO assistant_client_error (scope, message, occurred_at, tags, breadcrumbs, os) VALUES
		('app', 'no account for ada@example.com', 'infinity', NULL, NULL, 'ada@example.com'),
		('app', 'm', NULL, '{"user": {"email": "ada@example.com"}}', '[{"type": "click", "text": "t", "data": "ada@example.com"}]', NULL)`)
	const untouched = "id, user_id, create_date, occurred_at, report_id, signature, browser"
	whole, kept := table(t, s, "r"), table(t, s, untouched)

	job.DryRun = true
	foreseen, err := job.Run(t.Context())
	if err != nil || foreseen.Changed != 3 || foreseen.Read != 4 || foreseen.ByField["message"] != 2 || table(t, s, "r") != whole {
		t.Fatalf("the dry run: %+v, %v", foreseen, err)
	}
	job.DryRun = false
	if done, err := job.Run(t.Context()); err != nil || fmt.Sprint(done) != fmt.Sprint(foreseen) {
		t.Fatalf("got %+v, %v", done, err)
	}
	if got := table(t, s, "r"); strings.Contains(got, "XK42") || strings.Contains(got, "ada@") || !strings.Contains(got, "gold") || table(t, s, untouched) != kept {
		t.Errorf("stored: %s", got)
	}
	if again, err := job.Run(t.Context()); err != nil || again.Changed != 0 {
		t.Errorf("a second run: %+v, %v", again, err)
	}
}

func TestAnInterruptedRunKeepsItsProgress(t *testing.T) {
	s, job := start(t)
	s.Exec(`INSERT INTO assistant_client_error (scope, message) SELECT 's', 'plate=XK42' FROM generate_series(1, 1200)`)
	ctx, interrupt := context.WithCancel(t.Context())
	interrupted := job
	interrupted.OnProgress = func(rescrub.Progress) {
		s.Report("ada", `{"scope":"s","message":"meanwhile"}`)
		interrupt()
	}
	first, err := interrupted.Run(ctx)
	if !errors.Is(err, context.Canceled) || first.Total != 1200 || first.Changed == 0 || s.Count("message = 'plate=[secret]'") != int(first.Changed) {
		t.Fatalf("the first run: %+v, %v", first, err)
	}
	if rest, err := job.Run(t.Context()); err != nil || first.Changed+rest.Changed != 1200 || s.Count("message = 'plate=[secret]'") != 1200 {
		t.Errorf("the second run: %+v, %v", rest, err)
	}
}

func TestAKeptTagKeepsItsID(t *testing.T) {
	s, job := start(t)
	job.Cleaner = ingest.NewCleaner(scrub.New(scrub.Options{KeepTags: []string{"order"}}))
	s.Exec(`INSERT INTO assistant_client_error (scope, message, tags) VALUES ('s', 'm', '{"order":"48291375","cart":"48291376"}')`)
	if _, err := job.Run(t.Context()); err != nil || s.Count(`tags = '{"order":"48291375","cart":"[number]"}'`) != 1 {
		t.Errorf("stored: %s, %v", table(t, s, "tags"), err)
	}
}
