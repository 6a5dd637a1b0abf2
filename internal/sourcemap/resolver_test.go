package sourcemap

import (
	"fmt"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/internal/store"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func TestCacheIsBoundedByBytes(t *testing.T) {
	db, err := store.Open(t.Context(), testkit.Database(t))
	testkit.Must(t, err)
	defer db.Close()
	testkit.Must(t, db.Migrate(t.Context()))

	const limit = 100_000
	r := newResolver(NewStore(db), limit)
	for _, size := range []int{30_000, 30_001, 30_002, 30_003, 30_004} {
		file := fmt.Sprint(size, ".js")
		_, err := r.Put(t.Context(), "1", file, strings.NewReader(strings.Replace(plainMap, `x\ny`, strings.Repeat("x", size), 1)))
		testkit.Must(t, err)
		frames, err := r.Frames(t.Context(), "1", "a@https://app.test/"+file+":1:1")
		testkit.Must(t, err)
		equal(t, frames[0].Original.File, "a.js")
	}
	dense := `{"version":3,"sources":["a.js"],"mappings":"AAAA` + strings.Repeat(",CAAC", limit/25) + `"}`
	if _, err := r.Put(t.Context(), "1", "dense.js", strings.NewReader(dense)); !strings.Contains(fmt.Sprint(err), "memory") {
		t.Errorf("a map that the cache cannot keep: %v", err)
	}
	if r.maps.CleanUp(); r.maps.WeightedSize() == 0 || r.maps.WeightedSize() > limit {
		t.Errorf("the cache holds %d bytes", r.maps.WeightedSize())
	}
}
