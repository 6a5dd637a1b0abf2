package grouping

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/internal/store"
)

// OverflowTitle is the title of the group that takes the reports of a flood.
const OverflowTitle = "Other errors: too many different ones at once"

// Group is the reports of one bug. Its figures cover all of them that are stored.
type Group struct {
	ID    int64  `json:"id"`
	Title string `json:"title"`
	// Culprit names the top frame of the app's own code, or is empty.
	Culprit string      `json:"culprit"`
	Status  GroupStatus `json:"status"`
	// Regressed means that it was resolved, and was reopened by a report.
	Regressed bool `json:"regressed"`
	// Overflow marks the one group that is not a bug but the rest of a flood.
	Overflow bool  `json:"overflow"`
	Count    int64 `json:"count"`
	// Users leaves out anonymous reports.
	Users     int64     `json:"users"`
	FirstSeen time.Time `json:"firstSeen"`
	LastSeen  time.Time `json:"lastSeen"`
	// FirstVersion and LastVersion are those of the earliest and latest reports.
	FirstVersion   *string `json:"firstVersion"`
	LastVersion    *string `json:"lastVersion"`
	LatestReportID int64   `json:"latestReportId"`
}

const (
	// groupColumns are in the order of Group's fields. They need groupJoins.
	groupColumns = `g.id, coalesce(s.title, '` + OverflowTitle + `'), coalesce(s.culprit, ''), g.status, g.regressed, g.overflow,
		g.reports, g.users, g.first_seen, g.last_seen,
		(SELECT app_version FROM assistant_client_error WHERE id = g.first_report_id),
		(SELECT app_version FROM assistant_client_error WHERE id = g.last_report_id), g.last_report_id`

	// A group is named after its oldest signature, of a version with maps if it has one.
	groupJoins = ` LEFT JOIN LATERAL (
		SELECT title, culprit FROM clienterrors_group_signature WHERE group_id = g.id ORDER BY revision = 0, seq LIMIT 1
	) s ON true `

	// While a large table is regrouped, reports follow their signatures over several
	// passes. groupLives leaves out the groups that they are leaving, and groupShown
	// also those that none has reached yet.
	groupLives = `(g.overflow OR EXISTS (SELECT FROM clienterrors_group_signature WHERE group_id = g.id))`
	groupShown = `g.reports > 0 AND ` + groupLives

	// GroupByID is the id of the group that has the id $1, or that took it over.
	GroupByID = `coalesce(
		(SELECT id FROM clienterrors_group g WHERE id = $1::bigint AND ` + groupLives + `),
		(SELECT min(id) FROM clienterrors_group g WHERE $1::bigint = ANY (former_ids) AND ` + groupLives + `))`
)

// Group returns the group with that id, or the one into which it was merged.
func (s *Store) Group(ctx context.Context, id int64) (Group, error) {
	rows, _ := s.db.Pool.Query(ctx, `SELECT `+groupColumns+` FROM clienterrors_group g`+groupJoins+`WHERE g.id = `+GroupByID, id)
	group, err := pgx.CollectOneRow(rows, pgx.RowToStructByPos[Group])
	if errors.Is(err, pgx.ErrNoRows) {
		err = store.ErrNotFound
	}
	return group, err
}

// Store reads and changes the groups.
type Store struct{ db *store.Store }

// NewStore returns a Store on db.
func NewStore(db *store.Store) *Store { return &Store{db} }
