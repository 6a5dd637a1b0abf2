package grouping_test

import (
	"errors"
	"testing"

	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/store"
)

func TestDeletingLeavesNothingInAnyTable(t *testing.T) {
	r := newRig(t)
	junk, part := r.grouped(row{version: "zelda", message: "Zelda was here"}), r.grouped(row{message: "Zelda again"})
	kept := r.grouped(row{user: "bob", version: "1"})
	r.update(part.ID, grouping.Change{Note: "Zelda is a bot"})
	r.merge(junk.ID, part.ID)

	groups, err := r.Delete(t.Context(), []int64{part.ID, junk.ID})
	r.must(err)
	r.shows("after it", "1 [] 1", groups, tablesWith(t, r.url, "zelda"), r.group(kept.ID).Count)
	r.audit()
	r.equal("a later report", r.grouped(row{message: "Zelda again"}).Count, int64(1))
}

func TestTheWorkerFinishesADeletionAndKeepsLaterReports(t *testing.T) {
	r := newRig(t)
	// One report in each of 300 blocks takes several batches.
	r.sql(`INSERT INTO assistant_client_error (id, scope, message) OVERRIDING SYSTEM VALUE
		SELECT n * 256, 'test', (ARRAY['junk', 'more junk', 'real'])[n %% 3 + 1] FROM generate_series(1, 300) n;
		SELECT setval('assistant_client_error_id_seq', 300 * 256)`)
	r.catchUp()
	junk, more := r.groupOf(3*256), r.groupOf(256)
	// This stands for a request that had no time for any batch.
	r.sql(`UPDATE clienterrors_group SET delete_below = 300 * 256 + 1 WHERE id IN (%d, %d)`, junk.ID, more.ID)
	if _, err := r.Summary(t.Context(), junk.ID); !errors.Is(err, store.ErrNotFound) || len(r.groups()) != 1 {
		t.Fatalf("the groups can still be found: %v", err)
	}
	r.insert(row{message: "junk"})
	r.catchUp()
	r.shows("the reports", "[[junk 1] [real 100]] 2", r.sql(`SELECT message, count(*) FROM assistant_client_error GROUP BY 1 ORDER BY 1`), len(r.groups()))
	r.audit()
}
