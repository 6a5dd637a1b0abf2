package retention_test

import (
	"testing"

	"github.com/clienterrors/clienterrors/internal/testkit"
	"github.com/clienterrors/clienterrors/retention"
)

func TestIndexesThatThinningLeftSparseAreRebuilt(t *testing.T) {
	t.Parallel()
	url := testkit.Database(t)
	db := openStore(t, url)
	testkit.Must(t, db.Migrate(t.Context()))
	testkit.SQL(t, url, `
		INSERT INTO assistant_client_error (scope, message) SELECT 's', 'm' FROM generate_series(1, 20000);
		DELETE FROM assistant_client_error WHERE id % 200 > 0;
		CREATE INDEX assistant_client_error_pkey_ccnew ON assistant_client_error (id);
		UPDATE pg_index SET indisvalid = false WHERE indexrelid = 'assistant_client_error_pkey_ccnew'::regclass;
		ANALYZE assistant_client_error`)
	const minBytes = 100_000
	large := func() (indexes int) {
		testkit.Must(t, db.Pool.QueryRow(t.Context(), `
			SELECT count(*) FROM pg_index WHERE indrelid = 'assistant_client_error'::regclass AND (pg_relation_size(indexrelid) > $1 OR NOT indisvalid)`,
			minBytes).Scan(&indexes))
		return indexes
	}
	if large() < 3 {
		t.Fatalf("only %d indexes are sparse or invalid", large())
	}
	testkit.Must(t, (&retention.Repacker{Store: db, MinBytes: minBytes}).Repack(t.Context()))
	if large() > 0 {
		t.Errorf("%d indexes are still sparse or invalid", large())
	}
}
