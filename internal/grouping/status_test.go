package grouping_test

import (
	"testing"
	"time"

	. "github.com/clienterrors/clienterrors/internal/grouping"
)

func TestRegression(t *testing.T) {
	for name, c := range map[string]struct {
		status        GroupStatus
		before, after string
		backdated     bool
		regresses     bool
	}{
		"a new version":         {status: GroupResolved, before: "1.0", after: "1.1", regresses: true},
		"a stale tab":           {status: GroupResolved, before: "1.0", after: "1.0"},
		"no versions":           {status: GroupResolved, regresses: true},
		"a report from earlier": {status: GroupResolved, before: "1.0", after: "1.1", backdated: true},
		"an ignored group":      {status: GroupIgnored, before: "1.0", after: "1.1"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			first := r.report("ann", c.before, "broke")
			r.catchUp()
			r.setStatus(r.groupOf(first).ID, c.status)
			for range 2 {
				if id := r.report("bob", c.after, "broke"); c.backdated {
					r.sql(`UPDATE assistant_client_error SET create_date = now() - interval '1 hour' WHERE id = %d`, id)
				}
				r.catchUp()
			}

			want, events := c.status, int64(0)
			if c.regresses {
				want, events = GroupOpen, 1
			}
			g := r.groupOf(first)
			r.equal("group", []any{g.Count, g.Status, g.Regressed}, []any{int64(3), want, c.regresses})
			r.equal("regressions", r.events(GroupRegressed), events)
			r.equal("new groups", r.events(GroupNew), int64(1))
		})
	}
}

func TestDeletingAVersionsEarlyReportsIsNoRegression(t *testing.T) {
	for name, staleTabFirst := range map[string]bool{"after a stale tab's": true, "before a stale tab's": false} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			kept := r.report("cy", "1.1", "broke")
			r.report("ann", "1.0", "broke")
			r.catchUp()
			r.setStatus(r.groupOf(kept).ID, GroupResolved)
			staleTab := func() {
				r.sql(`INSERT INTO assistant_client_error (scope, app_version, message) VALUES ('window.error', '1.0', 'broke')`)
				r.catchUp()
			}
			if staleTabFirst {
				staleTab()
			}
			_, err := r.store.Erase(t.Context(), "ann")
			r.must(err)
			staleTab()
			r.equal("groups and status", []any{len(r.groups()), r.groupOf(kept).Status}, []any{1, GroupResolved})

			r.report("bob", "1.2", "broke")
			r.catchUp()
			r.equal("regressions by a new version", r.events(GroupRegressed), int64(1))
		})
	}
}

func TestReportsUncountedAtResolvingAreNoRegression(t *testing.T) {
	r := newRig(t)
	first := r.report("ann", "1.0", "broke")
	r.catchUp()
	r.report("ann", "1.1", "broke")
	r.setStatus(r.groupOf(first).ID, GroupResolved)
	r.report("bob", "1.1", "broke")
	r.catchUp()
	r.equal("status", r.groupOf(first).Status, GroupResolved)
}

// Passes take the newest reports first, so the new group sees the stale tabs
// before the reports that came earlier.
func TestSplitOverSeveralPassesIsNoRegression(t *testing.T) {
	r := newRig(t)
	first := r.report("ann", "1.0", "broke")
	r.report("ann", "1.1", "broke")
	r.catchUp()
	r.setStatus(r.groupOf(first).ID, GroupResolved)
	r.sql(`INSERT INTO assistant_client_error (id, scope, app_version, message) SELECT n << 8, 'test', '1.1', 'broke' FROM generate_series(1, 600) n`)
	r.catchUp()

	r.sql(`UPDATE assistant_client_error SET message = 'another' WHERE id = 2;
		INSERT INTO clienterrors_sourcemap_versions (app_version, changed_at) VALUES ('1.1', 'epoch')`)
	r.catchUp()
	g := r.groupOf(256)
	r.equal("the part split off", []any{g.Count, g.Status, r.events(GroupRegressed)}, []any{int64(601), GroupResolved, int64(0)})
	r.audit()
}

func TestGroupIsFoundWhileItsReportsAreOnTheirWay(t *testing.T) {
	r := newRig(t)
	one, two := r.report("ann", "1.0", "broke"), r.report("ann", "1.1", "broke")
	r.catchUp()
	before := r.groupOf(one)
	r.sql(`UPDATE assistant_client_error SET message = 'another' WHERE id = %d;
		INSERT INTO clienterrors_sourcemap_versions (app_version, changed_at) VALUES ('1.1', 'epoch')`, two)
	// A pass with too many blocks to count ends like this.
	_, err := r.store.GroupPass(t.Context(), func(tx *GroupTx) (time.Duration, error) {
		_, err := Regroup(r.worker, t.Context(), tx)
		return 0, err
	})
	r.must(err)
	r.equal("the report that has yet to move", r.groupOf(two).ID, before.ID)
	split, err := r.store.Group(t.Context(), r.number(`SELECT group_id FROM clienterrors_group_signature WHERE app_version = '1.1'`))
	r.must(err)
	r.equal("its next group", []any{split.Title, split.Count}, []any{"another", int64(0)})
}
