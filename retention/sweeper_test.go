package retention_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/sourcemap"
	"github.com/clienterrors/clienterrors/internal/store"
	"github.com/clienterrors/clienterrors/internal/testkit"
	"github.com/clienterrors/clienterrors/retention"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const (
	oldRows   = 4500
	addOldSQL = `INSERT INTO assistant_client_error (scope, message, create_date)
		SELECT 'old', 'm', now() - interval '30 days 1 minute' FROM generate_series(1, 4500)`
)

// withOldReports returns a service whose table holds oldRows and one young row.
func withOldReports(t *testing.T) (*apptest.Service, *store.Store) {
	s := apptest.Start(t)
	s.Exec(addOldSQL)
	s.Exec(`INSERT INTO assistant_client_error (scope, message, create_date, occurred_at)
		VALUES ('young', 'm', now() - interval '29 days 23 hours', '2001-01-01')`)
	db, err := store.Open(t.Context(), s.DatabaseURL)
	apptest.Must(t, err)
	t.Cleanup(db.Close)
	return s, db
}

func TestSweepDeletesWhatADryRunCounts(t *testing.T) {
	s, db := withOldReports(t)
	sweeper := retention.Sweeper{Store: db, Groups: grouping.NewStore(db), Maps: sourcemap.NewStore(db), Days: 30}
	if result, err := sweeper.DryRun(t.Context()); err != nil || result.Reports != oldRows || s.Count("true") != oldRows+1 {
		t.Fatalf("dry run: %+v, %v", result, err)
	}
	if result, err := sweeper.Sweep(t.Context()); err != nil || result.Reports != oldRows || result.Busy {
		t.Fatalf("sweep: %+v, %v", result, err)
	}
	if s.Count("true") != 1 || s.Count("scope = 'young'") != 1 {
		t.Error("want the young row alone")
	}
	apptest.Eventually(t, "the service to show another process's sweep", func() bool {
		return s.Metric("clienterrors_last_sweep_timestamp_seconds") > float64(time.Now().Add(-time.Hour).Unix())
	})
}

func TestSweepTakesReportsOfAnyAge(t *testing.T) {
	s, db := withOldReports(t)
	s.Exec(`INSERT INTO assistant_client_error (scope, message, create_date)
		SELECT 'old', 'm', date + n * interval '1 microsecond' FROM generate_series(1, 2100) n,
			unnest('{-infinity, 0100-01-01 BC, 1969-12-31, 2001-01-01}'::timestamptz[]) date`)
	if result, err := (retention.Sweeper{Store: db, Groups: grouping.NewStore(db), Maps: sourcemap.NewStore(db), Days: 30}).Sweep(t.Context()); err != nil || s.Count("true") != 1 {
		t.Errorf("%+v, %v; %d rows are left", result, err, s.Count("true"))
	}
}

// afterBatch is a store that calls a function after each batch.
type afterBatch struct {
	*store.Store
	then func()
}

func (s afterBatch) DeleteReportsBefore(ctx context.Context, cutoff time.Time, from *time.Time, limit int) (int64, *time.Time, error) {
	defer s.then()
	return s.Store.DeleteReportsBefore(ctx, cutoff, from, limit)
}

func TestASweepRunsAloneAndCanBeInterrupted(t *testing.T) {
	s, db := withOldReports(t)
	other := retention.Sweeper{Store: db, Groups: grouping.NewStore(db), Maps: sourcemap.NewStore(db), Days: 30}
	ctx, interrupt := context.WithCancel(t.Context())
	first, err := retention.Sweeper{Days: 30, Groups: grouping.NewStore(db), Maps: sourcemap.NewStore(db), Store: afterBatch{db, func() {
		if result, err := other.Sweep(t.Context()); err != nil || !result.Busy || result.Reports != 0 {
			t.Errorf("the second sweep: %+v, %v", result, err)
		}
		s.Report("ada", `{"scope":"s","message":"m"}`)
		interrupt()
	}}}.Sweep(ctx)
	if !errors.Is(err, context.Canceled) || first.Reports == 0 || s.Count("scope = 'old'") != oldRows-int(first.Reports) {
		t.Fatalf("the interrupted sweep: %+v, %v", first, err)
	}
	if _, last, err := db.SweepTimes(t.Context()); err != nil || last.Unix() != 0 {
		t.Errorf("it counts as finished at %v (%v)", last, err)
	}
	apptest.Eventually(t, "the next sweep to delete the rest", func() bool {
		rest, err := other.Sweep(t.Context())
		return err == nil && rest.Reports == oldRows-first.Reports
	})
}

func TestServeSweepsOnItsTimer(t *testing.T) {
	s, _ := withOldReports(t)
	apptest.StartOn(t, s.DatabaseURL, "--sweep-every", "200ms")
	for range 2 {
		apptest.Eventually(t, "a sweep", func() bool { return s.Count("scope = 'old'") == 0 })
		s.Exec(addOldSQL)
	}
}
