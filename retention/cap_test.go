package retention_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/sourcemap"
	"github.com/clienterrors/clienterrors/internal/testkit"
	"github.com/clienterrors/clienterrors/retention"
	"github.com/clienterrors/clienterrors/scrub"
)

// addBug inserts reports of one bug, numbered from 1 in request_id, over the last minutes.
func addBug(s *apptest.Service, name string, reports int) {
	s.Exec(`INSERT INTO assistant_client_error (scope, message, error_name, request_id, create_date)
		SELECT 'window.error', $1, $1, n, now() - interval '10 minutes' + n * interval '1 millisecond' FROM generate_series(1, $2::int) n`, name, reports)
}

func TestAStormIsThinnedAndWhatMattersSurvives(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	s := apptest.Start(t, "--max-reports", "1000")
	s.Exec(`INSERT INTO assistant_client_error (scope, message, create_date) VALUES ('old', 'outside the hour', now() - interval '2 hours')`)
	addBug(s, "RareError", 3)
	addBug(s, "CommonError", 400)
	addBug(s, "StormError", 7000)
	apptest.Eventually(t, "the cap", func() bool { return s.Metric("clienterrors_thinned_reports_total") == 6404 })

	kept := testkit.SQL(t, s.DatabaseURL, `
		SELECT error_name, count(*), min(request_id::int), min(request_id::int) FILTER (WHERE request_id <> '1'), max(request_id::int)
		FROM assistant_client_error WHERE scope <> 'old' GROUP BY 1 ORDER BY 1`)
	if want := "[[CommonError 400 1 2 400] [RareError 3 1 2 3] [StormError 596 1 6406 7000]]"; fmt.Sprint(kept) != want {
		t.Errorf("kept %s, want %s", kept, want)
	}
	if restarted := apptest.StartOn(t, s.DatabaseURL); restarted.Metric("clienterrors_last_hour_reports") != 7403 {
		t.Errorf("health counts %v", restarted.Metric("clienterrors_last_hour_reports"))
	}

	for name, want := range map[string]int64{"": 6404, "StormError": 6404, "RareError": 0} {
		var group int64
		testkit.Must(t, s.DB.QueryRow(t.Context(), `SELECT coalesce(max(group_id), 0) FROM clienterrors_report_group g
			JOIN assistant_client_error ON id = g.report_id WHERE error_name = $1`, name).Scan(&group))
		thinned, err := figures.New(s.DB, nil).Thinned(t.Context(), group)
		if err != nil || thinned.Reports != want || thinned.Last.IsZero() != (want == 0) {
			t.Errorf("thinned of %q: %+v, %v", name, thinned, err)
		}
	}
}

func TestTheDefaultCapNeverCutsDownWhatWasStoredWithoutIt(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, "--max-reports", "0")
	addBug(s, "OldError", 30)
	s.Settle()
	s.Stop()
	db := openStore(t, s.DatabaseURL)
	groups := grouping.New(grouping.Config{
		Store: db, Maps: sourcemap.NewResolver(db), Cleaner: ingest.NewCleaner(scrub.New(scrub.Options{})),
	})
	byDefault := retention.Cap{Store: db, Groups: groups, Limit: 20, IsDefault: true}
	chosen := func(limit int64) retention.Cap { return retention.Cap{Store: db, Groups: groups, Limit: limit} }
	want := func(limit retention.Cap, stored int, wantErr error) {
		t.Helper()
		testkit.Must(t, groups.CatchUp(t.Context()))
		before := s.Count("true")
		excess, dryErr := limit.Excess(t.Context(), time.Time{})
		thinned, err := limit.Enforce(t.Context())
		if !errors.Is(err, wantErr) || !errors.Is(dryErr, wantErr) || s.Count("true") != stored || thinned != int64(before-stored) || excess < thinned || excess > thinned+1 {
			t.Errorf("%d are stored, %d thinned, %d foreseen (%v, %v); want %d stored", s.Count("true"), thinned, excess, err, dryErr, stored)
		}
	}

	want(byDefault, 30, retention.ErrAboveDefault) // an upgrade
	want(chosen(15), 15, nil)
	want(byDefault, 15, nil) // the table is within the default, which comes into force
	addBug(s, "OldError", 30)
	want(byDefault, 20, nil)
	addBug(s, "OldError", 30)
	want(chosen(0), 50, nil)
	want(byDefault, 50, retention.ErrAboveDefault) // a sweep that was not given serve's setting
	want(chosen(1), 2, nil)                        // the first and the latest stay
}
