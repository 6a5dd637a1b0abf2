package retention_test

import (
	"testing"

	"github.com/clienterrors/clienterrors/health"
	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/sourcemap"
	"github.com/clienterrors/clienterrors/internal/testkit"
	"github.com/clienterrors/clienterrors/retention"
	"github.com/clienterrors/clienterrors/scrub"
)

func TestThinnedReportsCountByEnvironmentAndLeaveNoText(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, "--max-reports", "0")
	addBug(s, "StormError", 30)
	s.Exec(`UPDATE assistant_client_error SET environment = 'zelda-laptop' WHERE request_id::int > 10`)
	s.Settle()
	s.Stop()
	db := openStore(t, s.DatabaseURL)
	groups := grouping.New(grouping.Config{
		Store: db, Maps: sourcemap.NewResolver(db), Cleaner: ingest.NewCleaner(scrub.New(scrub.Options{})),
	})
	if thinned, err := (retention.Cap{Store: db, Groups: groups, Limit: 5}).Enforce(t.Context()); err != nil || thinned != 25 {
		t.Fatalf("thinned %d, %v", thinned, err)
	}

	if rows := testkit.SQL(t, s.DatabaseURL, `SELECT t::text FROM clienterrors_thinned_second t WHERE t::text LIKE '%zelda%'`); len(rows) > 0 {
		t.Errorf("the counts hold reported text: %v", rows)
	}
	for environment, want := range map[string]int{"zelda-laptop": 30, "production": 10} {
		vitals, err := health.Database{Store: db, Environments: []string{environment}}.Vitals(t.Context(), 1000)
		if err != nil || vitals.LastHour != want {
			t.Errorf("for %s health counts %d, %v; want %d", environment, vitals.LastHour, err, want)
		}
	}
}
