package grouping_test

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/prometheus/procfs"

	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/sourcemap"
	"github.com/clienterrors/clienterrors/internal/store"
	"github.com/clienterrors/clienterrors/internal/testkit"
	"github.com/clienterrors/clienterrors/retention"
)

// bench is a worker with no service around it.
type bench struct {
	url    string
	store  *store.Store
	worker *grouping.Engine
	reader *figures.Reader
}

func newBench(b *testing.B) bench {
	url := testkit.Database(b)
	db, err := store.Open(b.Context(), url)
	apptest.Must(b, err)
	b.Cleanup(db.Close)
	apptest.Must(b, db.Migrate(b.Context()))
	return bench{url, db, newEngine(db), figures.New(db.Pool, nil)}
}

func (r bench) number(b *testing.B, query string) int64 {
	n, err := strconv.ParseInt(testkit.SQL(b, r.url, query)[0][0], 10, 64)
	apptest.Must(b, err)
	return n
}

// cpu returns the CPU seconds that work takes in this process and in the store's
// backends. On a busy machine they are steadier than its time. It needs Linux.
func (r bench) cpu(b *testing.B, work func() error) (own, postgres float64) {
	of := func(pid int) float64 {
		process, err := procfs.NewProc(pid)
		apptest.Must(b, err)
		stat, err := process.Stat()
		apptest.Must(b, err)
		return stat.CPUTime()
	}
	read := func(sign float64) {
		for _, row := range testkit.SQL(b, r.url, `
			SELECT pid FROM pg_stat_activity WHERE application_name = 'clienterrors' AND datname = current_database()`) {
			pid, _ := strconv.Atoi(row[0])
			postgres += sign * of(pid)
		}
		own += sign * of(os.Getpid())
	}
	read(-1)
	apptest.Must(b, work())
	read(+1)
	return own, postgres
}

// BenchmarkPass gives the worker's cost for each report, when a pass finds four
// seconds of 25,000 reports a second.
func BenchmarkPass(b *testing.B) {
	const pass = 100_000
	for _, traffic := range []apptest.Traffic{
		{Reports: pass, Bugs: 20, Users: 5000},
		{Reports: pass, Bugs: 5000, Users: 5000},
		{Reports: pass, Users: 5000},
	} {
		b.Run(cmp.Or(map[int]string{0: "unique"}[traffic.Bugs], fmt.Sprint(traffic.Bugs, " bugs")), func(b *testing.B) {
			r := newBench(b)
			catchUp := func() error { return r.worker.CatchUp(b.Context()) }
			traffic.Store(b, r.url)
			apptest.Must(b, catchUp()) // opens the groups, and spends a flood's budgets
			var own, postgres float64
			for b.Loop() {
				b.StopTimer()
				traffic.Store(b, r.url)
				b.StartTimer()
				o, p := r.cpu(b, catchUp)
				own, postgres = own+o, postgres+p
			}
			b.ReportMetric(own*1e6/float64(b.N*pass), "go-µs/report")
			b.ReportMetric(postgres*1e6/float64(b.N*pass), "postgres-µs/report")
		})
	}
}

// BenchmarkTriggers gives what the triggers add to each report, by the size of the
// batch in which it is written.
func BenchmarkTriggers(b *testing.B) {
	for _, batch := range []int{1, 128} {
		b.Run(fmt.Sprint("batches of ", batch), func(b *testing.B) {
			r, statements := newBench(b), 10_000/(1+batch/8)
			apptest.Traffic{Reports: batch, Bugs: 20, Users: 5000}.Store(b, r.url)
			conn, err := pgx.Connect(b.Context(), r.url)
			apptest.Must(b, err)
			defer conn.Close(b.Context())
			exec := func(sql string) error { _, err := conn.Exec(b.Context(), sql); return err }
			apptest.Must(b, exec(`SET application_name = clienterrors; SET synchronous_commit = off`))
			const columns = `user_id, scope, error_name, message, stack, app_version, signature, browser, os, route`
			insert := fmt.Sprintf(`INSERT INTO assistant_client_error (%s) SELECT %[1]s FROM assistant_client_error WHERE id <= %d;`, columns, batch)
			added := 0.0
			for b.Loop() {
				for state, sign := range map[string]float64{"ENABLE": 1, "DISABLE": -1} {
					apptest.Must(b, exec(`ALTER TABLE assistant_client_error `+state+` TRIGGER USER`))
					_, postgres := r.cpu(b, func() error { return exec(strings.Repeat(insert, statements)) })
					added += sign * postgres
				}
			}
			b.ReportMetric(added*1e6/float64(b.N*statements*batch), "postgres-µs/report")
		})
	}
}

// BenchmarkBulk groups, reads and sweeps a month of reports in 5,000 groups: a million,
// or CLIENTERRORS_BENCH_REPORTS.
func BenchmarkBulk(b *testing.B) {
	size, err := strconv.Atoi(cmp.Or(os.Getenv("CLIENTERRORS_BENCH_REPORTS"), "1000000"))
	apptest.Must(b, err)
	r, ctx := newBench(b), b.Context()
	// once times what cannot be repeated.
	once := func(name string, work func() error) {
		start := time.Now()
		own, postgres := r.cpu(b, work)
		fmt.Printf("%s: %.2f s; CPU %.2f s in Go, %.2f s in PostgreSQL\n", name, time.Since(start).Seconds(), own, postgres)
	}
	catchUp := func() error { return r.worker.CatchUp(ctx) }

	apptest.Month(size).Store(b, r.url)
	once("grouping them all", catchUp)
	testkit.SQL(b, r.url, `ANALYZE`)
	fmt.Printf("%d groups; grouping's tables take %d bytes a report\n", r.number(b, `SELECT count(*) FROM clienterrors_group`),
		r.number(b, `SELECT sum(pg_total_relation_size(oid)) FROM pg_class WHERE relkind = 'r' AND relname LIKE 'clienterrors_group%'`)/int64(size))

	largest, err := r.reader.Groups(ctx, figures.GroupQuery{Sort: figures.ByCount, Limit: 3})
	apptest.Must(b, err)
	day, month := figures.WindowUntil(time.Now(), 1, 24), figures.WindowUntil(time.Now(), 24, 30)
	list := func(q figures.GroupQuery) func() error {
		q.Limit = 50
		return func() error { _, err := r.reader.Groups(ctx, q); return err }
	}
	for _, read := range []struct {
		name string
		run  func() error
	}{
		{"groups, unfiltered", list(figures.GroupQuery{Window: day})},
		{"groups of a day", list(figures.GroupQuery{Filter: figures.Filter{Since: day.Start}, Window: day})},
		{"groups of a month in production, by users", list(figures.GroupQuery{
			Filter: figures.Filter{Environment: "production", Since: month.Start}, Sort: figures.ByUsers, Window: month,
		})},
		{"groups by words", list(figures.GroupQuery{Search: words("load", "whh"), Window: day})},
		{"the largest group", func() error {
			_, err := r.reader.Group(ctx, largest.Groups[0].ID, figures.Filter{}, month)
			return err
		}},
		{"releases", func() error { _, err := r.reader.Releases(ctx, figures.Filter{}); return err }},
	} {
		const times = 5
		own, postgres := r.cpu(b, func() (err error) {
			for range times {
				err = cmp.Or(err, read.run())
			}
			return err
		})
		fmt.Printf("%s: CPU %.0f ms in Go, %.0f ms in PostgreSQL\n", read.name, own*1000/times, postgres*1000/times)
	}

	once("erasing a user", func() error { _, err := grouping.NewEraser(r.worker).Erase(ctx, "user-1234"); return err })
	sweep := func(days int) func() error {
		return func() error {
			_, err := retention.Sweeper{Store: r.store, Derived: r.worker, Maps: sourcemap.NewStore(r.store), Days: days}.Sweep(ctx)
			return err
		}
	}
	once("sweeping one day", sweep(28))
}
