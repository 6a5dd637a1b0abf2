package store_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/prometheus/procfs"

	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/store"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

// BenchmarkInsert stores batches of 32 reports of 1 kB. On Linux it also gives the
// CPU time that PostgreSQL spends on each report.
func BenchmarkInsert(b *testing.B) {
	const batch, users = 32, 5000
	for _, c := range []struct {
		name, setUp string
		edit        func(v *ingest.Values, user int64)
	}{
		{"plain", "", func(*ingest.Values, int64) {}},
		{"reportId", "", func(v *ingest.Values, _ int64) { v.ReportID = uuid.New() }},
		{"one id of the app's", "", func(v *ingest.Values, user int64) { v.ConversationID = user }},
		{"three ids of the app's", "", func(v *ingest.Values, user int64) { v.ConversationID, v.MessageID, v.TurnID = user, user, user }},
		{"a constraint of the app's", alter + "ADD CHECK (true)", func(*ingest.Values, int64) {}},
	} {
		b.Run(c.name, func(b *testing.B) {
			url := testkit.Database(b)
			db, err := store.Open(b.Context(), url)
			testkit.Must(b, err)
			defer db.Close()
			testkit.Must(b, db.Migrate(b.Context()))
			for _, table := range []string{"assistant_conversation", "assistant_message", "assistant_turn"} {
				testkit.SQL(b, url, fmt.Sprintf(`CREATE TABLE %s (id integer PRIMARY KEY, user_id text);
					INSERT INTO %[1]s SELECT n, 'user' || n FROM generate_series(1, 100000) n; ANALYZE %[1]s; %s`, table, c.setUp))
			}
			testkit.Must(b, db.Link(b.Context()))
			conn, err := db.WritePool().Acquire(b.Context())
			testkit.Must(b, err)
			defer conn.Release()

			values, stack := make([]ingest.Values, batch), strings.Repeat("    at render (https://shop.example/assets/index.js:1:2345)\n", 16)
			for b.Loop() {
				for i := range values {
					user := 1 + rand.Int64N(users)
					values[i] = ingest.Values{UserID: fmt.Sprint("user", user), Signature: 1, Report: ingest.Report{Scope: "s", Message: "m", Stack: stack}}
					c.edit(&values[i], user)
				}
				testkit.Must(b, db.InsertValues(b.Context(), conn.Conn(), values))
			}
			if backend, err := procfs.NewProc(int(conn.Conn().PgConn().PID())); err == nil {
				times, err := backend.Stat()
				testkit.Must(b, err)
				b.ReportMetric(times.CPUTime()*1e6/float64(b.N*batch), "db-µs/report")
			}
		})
	}
}
