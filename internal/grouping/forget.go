package grouping

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/internal/release"
	"github.com/clienterrors/clienterrors/internal/store"
)

// ForgetDeleted follows all updates and deletes of reports that have been committed,
// so that no table holds what they removed. The worker does so too, within seconds.
func (e *Engine) ForgetDeleted(ctx context.Context) error {
	// The lock waits out a pass that read some of the reports before they changed.
	var blocks []int64
	err := e.write(ctx, func(t *transaction) (err error) {
		blocks, err = store.Column[int64](ctx, t, `SELECT DISTINCT block FROM clienterrors_group_change WHERE cause = 'rewrite'`)
		return err
	})
	if err == nil {
		err = e.countAll(ctx, blocks, time.Time{})
	}
	if err != nil {
		return fmt.Errorf("taking deleted reports out of the groups: %w", err)
	}
	return nil
}

// deleteUnused deletes the signatures, groups and releases that have no reports left.
func (t *transaction) deleteUnused(ctx context.Context) error {
	var unused, rebuilding bool
	err := t.QueryRow(ctx, `SELECT EXISTS (SELECT FROM clienterrors_group_signature WHERE sample_id IS NULL), `+isRebuilding).Scan(&unused, &rebuilding)
	if err != nil {
		return err
	}
	if unused {
		if err := t.deleteUnusedSignatures(ctx, rebuilding); err != nil {
			return err
		}
	}
	var statements pgx.Batch
	if !rebuilding && (unused || t.lostReports()) {
		statements.Queue(`
			DELETE FROM clienterrors_group g WHERE reports = 0 AND merged_into IS NULL
			AND NOT EXISTS (SELECT FROM clienterrors_group_signature WHERE group_id = ANY (` + MergedTree + `))`)
	}
	if unused || t.releasesGone {
		// A version is reported text too.
		statements.Queue(`
			WITH gone AS (
				DELETE FROM clienterrors_release r
				WHERE NOT EXISTS (SELECT FROM clienterrors_group_signature WHERE app = r.app AND app_version = r.app_version) RETURNING app, app_version
			), history AS (
				UPDATE clienterrors_group_history h SET app_version = NULL FROM gone, clienterrors_group g
				WHERE h.action = 'regressed' AND h.app_version = gone.app_version AND g.id = h.group_id AND g.app = gone.app)
			UPDATE clienterrors_group g SET regressed_in = NULL FROM gone WHERE g.regressed_in = gone.app_version AND g.app = gone.app`)
	}
	return t.SendBatch(ctx, &statements).Close()
}

func (t *transaction) lostReports() bool {
	for _, change := range t.groups {
		if change.removed.first.found {
			return true
		}
	}
	return false
}

// deleteUnusedSignatures deletes the signatures that have no sample, and remembers
// their releases. During a rebuild they may have reports that are not counted yet,
// so they only lose their texts.
func (t *transaction) deleteUnusedSignatures(ctx context.Context, rebuilding bool) error {
	type unused struct {
		Group int32
		sighting
	}
	change := `DELETE FROM clienterrors_group_signature WHERE sample_id IS NULL`
	if rebuilding {
		change = `
			UPDATE clienterrors_group_signature SET title = '', culprit = '', caller = '', detail = 0, sample_revision = sample_revision + 1, due = coalesce(due, 'text')
			WHERE sample_id IS NULL AND title <> ''`
	}
	gone, err := store.Structs[unused](ctx, t, `
		WITH s AS (`+change+` RETURNING *)
		SELECT group_id, `+sightingColumns+` FROM s `+joinRelease+` WHERE group_id IS NOT NULL`)
	if err != nil {
		return err
	}
	var statements pgx.Batch
	for _, s := range gone {
		if t.renamed[s.Group] = true; rebuilding || s.Version == "" || t.isOverflow(s.Group) {
			continue
		}
		statements.Queue(`
			INSERT INTO clienterrors_group_past_release AS p VALUES ($1, $2, $3, $4, $5, $6)
			ON CONFLICT (group_id, version_hash) DO UPDATE SET first_seen = least(p.first_seen, excluded.first_seen),
				build = ARRAY(SELECT DISTINCT unnest(p.build || excluded.build) LIMIT 100)`,
			s.Group, s.VersionHash, release.Parse(s.Version).String(), s.ReleaseFirstSeen, s.Since, s.Build)
	}
	return t.SendBatch(ctx, &statements).Close()
}
