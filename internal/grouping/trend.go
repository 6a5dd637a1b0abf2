package grouping

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/internal/grouping/tally"
)

// AllGroups stands for all reports where Trends takes a group's id.
const AllGroups = 0

// Window is a run of equal buckets of whole hours.
type Window struct {
	Start   time.Time
	Step    time.Duration
	Buckets int
}

// WindowUntil returns the window whose last bucket ends with the hour of end.
func WindowUntil(end time.Time, stepHours, buckets int) Window {
	step := time.Duration(stepHours) * time.Hour
	return Window{end.Truncate(time.Hour).Add(time.Hour - time.Duration(buckets)*step), step, buckets}
}

func hourOf(t time.Time) int64 { return t.Unix() / 3600 }

// Trends returns, for each of the groups, its reports in each bucket of w.
func (s *Store) Trends(ctx context.Context, w Window, groupIDs ...int64) (map[int64][]int64, error) {
	trends := make(map[int64][]int64, len(groupIDs))
	for _, id := range groupIDs {
		trends[id] = make([]int64, w.Buckets)
	}
	var id, bucket, reports int64
	rows, _ := s.db.Pool.Query(ctx, `
		SELECT group_id, (hour - $2::bigint) / $3::bigint, sum(reports) FROM clienterrors_group_hour
		WHERE group_id = ANY ($1::bigint[]) AND hour >= $2 AND hour < $2 + $3 * $4::bigint GROUP BY 1, 2`,
		groupIDs, hourOf(w.Start), int64(w.Step/time.Hour), w.Buckets)
	_, err := pgx.ForEachRow(rows, []any{&id, &bucket, &reports}, func() error {
		trends[id][bucket] = reports
		return nil
	})
	return trends, err
}

// Share is the number of a group's reports that have some value, or none ("").
type Share = tally.Share

// Breakdown lists a group's most frequent values, highest first. What a list
// falls short of the group's count is spread over rarer values.
type Breakdown struct {
	Versions []Share `json:"versions"`
	Browsers []Share `json:"browsers"`
	OS       []Share `json:"os"`
	Routes   []Share `json:"routes"`
}

// GroupBreakdown returns the breakdown of a group that Group has returned. It is
// empty if the group has gone since.
func (s *Store) GroupBreakdown(ctx context.Context, id int64) (Breakdown, error) {
	var packed []byte
	err := s.db.Pool.QueryRow(ctx, `SELECT breakdown FROM clienterrors_group WHERE id = $1::bigint`, id).Scan(&packed)
	if errors.Is(err, pgx.ErrNoRows) {
		err = nil
	}
	b := tally.UnpackBreakdown(packed)
	return Breakdown{b[tally.Version], b[tally.Browser], b[tally.OS], b[tally.Route]}, err
}
