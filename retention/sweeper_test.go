package retention_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/sourcemap"
	"github.com/clienterrors/clienterrors/internal/store"
	"github.com/clienterrors/clienterrors/internal/testkit"
	"github.com/clienterrors/clienterrors/retention"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const (
	oldRows   = 4500
	addOldSQL = `INSERT INTO assistant_client_error (scope, message, create_date)
		SELECT 'old', 'm', now() - interval '30 days 1 minute' FROM generate_series(1, 4500) n`
)

// nothingDerived leaves the groups to the running service.
type nothingDerived struct{}

func (nothingDerived) ForgetDeleted(context.Context) error { return nil }

func (nothingDerived) ExpireThinned(context.Context, time.Time) error { return nil }

func openStore(t *testing.T, url string) *store.Store {
	db, err := store.Open(t.Context(), url)
	testkit.Must(t, err)
	t.Cleanup(db.Close)
	testkit.Must(t, db.Migrate(t.Context()))
	return db
}

// withOldReports returns a service whose table holds oldRows and one young row.
func withOldReports(t *testing.T) (*apptest.Service, retention.Sweeper) {
	t.Parallel()
	s := apptest.Start(t)
	s.Exec(addOldSQL)
	s.Exec(`INSERT INTO assistant_client_error (scope, message, create_date, occurred_at)
		VALUES ('young', 'm', now() - interval '29 days 23 hours', '2001-01-01')`)
	db := openStore(t, s.DatabaseURL)
	return s, retention.Sweeper{Store: db, Derived: nothingDerived{}, Maps: sourcemap.NewStore(db), Days: 30}
}

func TestSweepDeletesWhatADryRunCounts(t *testing.T) {
	s, sweeper := withOldReports(t)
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
	s, sweeper := withOldReports(t)
	s.Exec(`INSERT INTO assistant_client_error (scope, message, create_date)
		SELECT 'old', 'm', date + n * interval '1 microsecond' FROM generate_series(1, 2100) n,
			unnest('{-infinity, 0100-01-01 BC, 1969-12-31, 2001-01-01}'::timestamptz[]) date`)
	if result, err := sweeper.Sweep(t.Context()); err != nil || s.Count("true") != 1 {
		t.Errorf("%+v, %v; %d rows are left", result, err, s.Count("true"))
	}
}

func TestASweepRunsAloneAndCanBeInterrupted(t *testing.T) {
	s, sweeper := withOldReports(t)
	// The sweep stalls at the newest of the old reports, after its first batches.
	s.Exec(`UPDATE assistant_client_error SET create_date = create_date + interval '1 second' WHERE id = $1`, oldRows)
	lock, err := s.DB.Begin(t.Context())
	testkit.Must(t, err)
	_, err = lock.Exec(t.Context(), `SELECT FROM assistant_client_error WHERE id = $1 FOR UPDATE`, oldRows)
	testkit.Must(t, err)

	ctx, interrupt := context.WithCancel(t.Context())
	ended := make(chan error, 1)
	go func() {
		_, err := sweeper.Sweep(ctx)
		ended <- err
	}()
	apptest.Eventually(t, "the first batches", func() bool { return s.Count("scope = 'old'") <= 500 })
	if result, err := sweeper.Sweep(t.Context()); err != nil || !result.Busy || result.Reports != 0 {
		t.Errorf("the second sweep: %+v, %v", result, err)
	}
	s.Report("ada", `{"scope":"s","message":"m"}`)
	interrupt()
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Errorf("the interrupted sweep: %v", err)
	}
	testkit.Must(t, lock.Rollback(t.Context()))
	if len(testkit.SQL(t, s.DatabaseURL, `SELECT 1 FROM clienterrors_state WHERE name = 'last_sweep'`)) > 0 {
		t.Error("it counts as finished")
	}
	apptest.Eventually(t, "the next sweep to delete the rest", func() bool {
		result, err := sweeper.Sweep(t.Context())
		return err == nil && !result.Busy && s.Count("scope = 'old'") == 0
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
