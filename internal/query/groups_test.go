package query

import (
	"testing"

	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/sourcemap"
	"github.com/clienterrors/clienterrors/internal/store"
	"github.com/clienterrors/clienterrors/internal/testkit"
	"github.com/clienterrors/clienterrors/scrub"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func TestSearchOfGroupsWithManyMatchingReports(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	db, err := store.Open(t.Context(), testkit.Database(t))
	must(err)
	t.Cleanup(db.Close)
	must(db.Migrate(t.Context()))
	_, err = db.Pool.Exec(t.Context(), `
		INSERT INTO assistant_client_error (scope, message, user_id, route)
		SELECT 'test', message, user_id, route FROM (VALUES
			('rare', 'ann', '/cart', 1), ('different', 'bob', '/help', 1), ('common', 'ann', '/cart', 300)
		) AS traffic (message, user_id, route, reports), generate_series(1, reports) ORDER BY reports`)
	must(err)
	maps, cleaner := sourcemap.NewResolver(db), ingest.NewCleaner(scrub.New(scrub.Options{}))
	engine := grouping.New(grouping.Config{Store: db, Maps: maps, Cleaner: cleaner})
	must(engine.CatchUp(t.Context()))

	for search, want := range map[string]struct {
		groups  int
		stopped bool
	}{"ann": {2, false}, "bob": {1, false}, "/cart": {1, true}, "/help": {1, false}} {
		page, err := New(db.Pool, engine, figures.New(db.Pool, nil), maps, cleaner).Groups(t.Context(), GroupRequest{Search: search, GroupQuery: figures.GroupQuery{Limit: 10}})
		must(err)
		if page.Total != want.groups || (page.SearchedTo != nil) != want.stopped {
			t.Errorf("%s: got %d groups, searched to %v", search, page.Total, page.SearchedTo)
		}
	}
}
