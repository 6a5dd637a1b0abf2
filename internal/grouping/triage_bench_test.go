package grouping_test

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
	"testing"
	"time"

	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

// BenchmarkTriage acts on all the groups of one app at once. The two apps have a month
// of reports in 5,000 groups: a million, or CLIENTERRORS_BENCH_REPORTS.
func BenchmarkTriage(b *testing.B) {
	size, err := strconv.Atoi(cmp.Or(os.Getenv("CLIENTERRORS_BENCH_REPORTS"), "1000000"))
	apptest.Must(b, err)
	r := rigOn(b, testkit.Database(b))
	apptest.Month(size).Store(b, r.url)
	r.catchUp()
	r.sql(`ANALYZE`)
	timed := func(name string, action func() error) {
		start := time.Now()
		r.must(action())
		answered := time.Since(start)
		r.catchUp()
		fmt.Printf("%s: answered in %.2f s, done in %.2f s\n", name, answered.Seconds(), time.Since(start).Seconds())
	}
	var ids []int64
	var reports int64
	for _, g := range r.list(figures.GroupQuery{Filter: figures.Filter{App: "shop"}}).Groups {
		if !g.Overflow {
			ids, reports = append(ids, g.ID), reports+g.Count
		}
	}
	fmt.Printf("%d groups with %d reports\n", len(ids), reports)

	timed("resolving", func() error {
		_, err := r.Update(b.Context(), ids, grouping.Change{Status: grouping.Resolved, Note: "Fixed"})
		return err
	})
	timed("merging", func() error { return r.Merge(b.Context(), ids[0], ids[1:], grouping.Actor{}) })
	timed("undoing the merge", func() error { return r.Unmerge(b.Context(), ids[0], nil, grouping.Actor{}) })
	timed("deleting", func() error { _, err := r.Delete(b.Context(), ids); return err })
	timed("looking for mentions", func() error { _, err := r.Mentions(b.Context(), "user-1234"); return err })
	r.equal("the reports that are left", r.number(`SELECT count(*) FROM assistant_client_error`), int64(size)-reports)
}
