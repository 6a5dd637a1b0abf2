package health_test

import (
	"context"
	"errors"
	"log/slog"
	"testing"
	"time"

	"github.com/clienterrors/clienterrors/health"
)

type table struct {
	rows int
	err  error
}

func (t *table) Vitals(_ context.Context, limit int) (health.Vitals, error) {
	return health.Vitals{LastHour: min(t.rows, limit)}, t.err
}

func monitor(source *table, warnAt int, now *time.Time) *health.Monitor {
	m := health.NewMonitor(health.Config{
		Source: source, WarnAt: warnAt, WritesFailing: func() bool { return false },
		Now: func() time.Time { return *now }, Log: slog.New(slog.DiscardHandler),
	})
	m.Refresh(context.Background())
	return m
}

func TestCounts(t *testing.T) {
	for _, c := range []struct {
		rows int
		want health.Result
	}{
		{1, health.Result{Status: health.Up, Message: "1 client error reported in the last hour", LastHour: 1, WarnAt: 20}},
		{20, health.Result{Status: health.Degraded, Message: "20 client errors reported in the last hour", LastHour: 20, WarnAt: 20}},
		{100_000, health.Result{Status: health.Degraded, Message: "100000 client errors reported in the last hour", LastHour: 100_000, WarnAt: 20}},
		{900_000, health.Result{Status: health.Degraded, Message: "at least 100000 client errors reported in the last hour", Capped: true, LastHour: 100_000, WarnAt: 20}},
		{150_000, health.Result{Status: health.Up, Message: "150000 client errors reported in the last hour", LastHour: 150_000, WarnAt: 200_000}},
		{900_000, health.Result{Status: health.Degraded, Message: "at least 200000 client errors reported in the last hour", Capped: true, LastHour: 200_000, WarnAt: 200_000}},
	} {
		if got := monitor(&table{rows: c.rows}, c.want.WarnAt, new(time.Now())).Current(); got != c.want {
			t.Errorf("%d rows: got %+v, want %+v", c.rows, got, c.want)
		}
	}
}

func TestAnOldOrFailedReadingIsUnknown(t *testing.T) {
	now, source := time.Now(), &table{}
	m := monitor(source, 20, &now)
	want := func(status health.Status) {
		t.Helper()
		if got := m.Current().Status; got != status || m.Ready() != (status == health.Up) {
			t.Errorf("got %s and ready %v, want %s", got, m.Ready(), status)
		}
	}
	now = now.Add(5 * time.Second)
	want(health.Up)
	now = now.Add(time.Millisecond)
	want(health.Unknown)
	m.Refresh(t.Context())
	want(health.Up)
	source.err = errors.New("away")
	m.Refresh(t.Context())
	want(health.Unknown)
}
