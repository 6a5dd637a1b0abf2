package grouping_test

import (
	"context"
	"sync"
	"testing"

	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

func TestReleaseWhoseMapsHangHoldsUpNoOther(t *testing.T) {
	testkit.Slow(t)
	r := newRig(t)
	r.upload("1", "main.js", "charge")
	// To read a map's content now waits for a lock.
	r.sql(`ALTER TABLE clienterrors_sourcemaps RENAME TO stored_maps;
		CREATE FUNCTION slowly(content bytea) RETURNS bytea STABLE LANGUAGE plpgsql AS 'BEGIN PERFORM pg_advisory_xact_lock_shared(7); RETURN content; END';
		CREATE VIEW clienterrors_sourcemaps AS
		SELECT app, app_version, project, file, debug_id, digest, slowly(gzipped) AS gzipped, revision, changed_at, used_at FROM stored_maps`)
	hold, err := r.db.Pool.Begin(t.Context())
	r.must(err)
	defer func() { _ = hold.Rollback(t.Context()) }()
	_, err = hold.Exec(t.Context(), `SELECT pg_advisory_xact_lock(7)`)
	r.must(err)

	ctx, stop := context.WithCancel(t.Context())
	var worker sync.WaitGroup
	worker.Go(func() { r.Run(ctx) })
	defer worker.Wait()
	defer stop()
	hasGroup := func(id int64) func() bool {
		return func() bool {
			return r.number(`SELECT count(*) FROM clienterrors_report_group WHERE report_id = %d`, id) == 1
		}
	}

	held := r.insert(row{version: "1", script: "main.js"})
	apptest.Eventually(t, "the map to be read", func() bool {
		return r.number(`SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND objid = 7 AND NOT granted`) > 0
	})
	apptest.Eventually(t, "another release's bug", hasGroup(r.insert(row{version: "2", script: "cart.js", message: "No price is known"})))
	r.equal("the held report has a group", hasGroup(held)(), false)

	r.must(hold.Rollback(t.Context()))
	apptest.Eventually(t, "the held report", hasGroup(held))
	r.equal("its culprit", r.groupOf(held).Culprit, "charge (src/charge.js)")
}

func TestGroupingComesToRestAfterTheLatestMapIsDeleted(t *testing.T) {
	r := newRig(t)
	r.upload("1", "main.js", "charge")
	r.catchUp()
	r.sql(`DELETE FROM clienterrors_sourcemaps`)
	r.equal("culprit", r.grouped(row{version: "1", script: "main.js"}).Culprit, "charge (main.js)")
}
