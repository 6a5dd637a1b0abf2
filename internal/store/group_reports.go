package store

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/jackc/pgx/v5"
)

// reportGroupID is the group of the report r, or null until it has one.
const reportGroupID = `(SELECT nullif(group_ids[(r.id & 255) + 1], 0)::bigint FROM clienterrors_group_block WHERE block = r.id >> 8)`

// smallGroup is the most reports that are fetched by id and then sorted.
const smallGroup = 4000

// reportsOfGroup returns what a listing selects from, as r, to get the newest
// limit reports of f.GroupID that meet where.
func (s *Store) reportsOfGroup(ctx context.Context, f ReportFilter, where string, limit int) (string, error) {
	var id, reports int64
	err := s.pool.QueryRow(ctx, `SELECT id, reports FROM clienterrors_group WHERE id = `+groupByID, f.GroupID).Scan(&id, &reports)
	if errors.Is(err, pgx.ErrNoRows) {
		return `(SELECT * FROM assistant_client_error LIMIT 0) r`, nil
	}
	if reports <= smallGroup {
		return fmt.Sprintf(`(
			SELECT * FROM assistant_client_error WHERE id = ANY (ARRAY(
				SELECT (block << 8) + place - 1 FROM clienterrors_group_block, unnest(array_positions(group_ids, %d)) place
			)) OFFSET 0) r`, id), err
	}

	// A large group is found sooner by going back through its hours.
	newest := int64(math.MaxInt32)
	if f.After != (Position{}) {
		newest = hourOf(f.After.CreateDate)
	}
	return fmt.Sprintf(`(
		SELECT r.* FROM (
			SELECT hour, to_timestamp(hour * 3600.0) AS start FROM clienterrors_group_hour
			WHERE group_id = %[1]d AND hour <= %[2]d ORDER BY hour DESC
		) h, LATERAL (
			SELECT * FROM assistant_client_error r
			WHERE r.create_date >= h.start
			  AND r.create_date < least(h.start + interval '1 hour',
			                            (SELECT last_seen + interval '1 microsecond' FROM clienterrors_group WHERE id = %[1]d))
			  AND %[3]s AND %[4]s = %[1]d
			ORDER BY r.create_date DESC, r.id DESC LIMIT %[5]d
		) r ORDER BY h.hour DESC LIMIT %[5]d) r`, id, newest, where, reportGroupID, limit), nil
}
