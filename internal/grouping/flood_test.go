package grouping_test

import (
	"fmt"
	"testing"

	"github.com/clienterrors/clienterrors/internal/testkit"
)

func TestFlood(t *testing.T) {
	testkit.Slow(t)
	const someStack = `E'Error\n    at send (https://app.test/main.js:1:100)'`
	for name, flood := range map[string]struct{ user, stack string }{
		"one user at one place":   {`'mallory'`, someStack},
		"many users at one place": {`'u' || n % 3000`, someStack},
		"one user, all unique":    {`'mallory'`, `E'Error\n    at ' || word(n) || ' (https://app.test/' || word(n) || '.js:1:' || n || ')'`},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			for wave := range 2 {
				r.sql(`INSERT INTO assistant_client_error (scope, message, user_id, stack)
					SELECT 'test', word(n) || ' ' || word(n * 7), %s, %s FROM generate_series(%d, %[3]d + 2999) n`, flood.user, flood.stack, wave*3000)
				bug := r.number(`INSERT INTO assistant_client_error (scope, error_name, message, user_id, stack) VALUES
					('test', 'RangeError', 'real ' || word(%d), 'ann', E'Error\n    at pay%[1]d (https://app.test/pay%[1]d.js:1:9)') RETURNING id`, wave)
				r.catchUp()
				if g := r.groupOf(bug); g.Overflow || g.Count != 1 {
					t.Fatalf("in wave %d the real bug is in %+v", wave, g)
				}
			}
			if groups := len(r.groups()); groups > 700 {
				t.Errorf("%d groups", groups)
			}
			if rows := r.number(`SELECT count(*) FROM clienterrors_group_signature`); rows > 3000 {
				t.Errorf("%d signatures", rows)
			}
			r.audit()

			// Not even the flooder's next error is held back.
			after := r.report("mallory", "", "after the flood")
			r.catchUp()
			r.equal("title", r.groupOf(after).Title, "after the flood")
		})
	}
}

func TestErrorThatRepeatsLeavesTheOverflowWithItsPast(t *testing.T) {
	testkit.Slow(t)
	r := newRig(t)
	r.sql(`INSERT INTO assistant_client_error (scope, message, user_id) SELECT 'test', word(n), 'ann' FROM generate_series(1, 2000) n`)
	r.catchUp()
	r.equal("in the overflow", r.groupOf(1500).Overflow, true)

	again := r.report("bob", "", r.sql(`SELECT word(1500)`)[0][0])
	r.catchUp()
	g := r.groupOf(1500)
	r.equal("group", []any{g.ID, g.Overflow, g.Count}, []any{r.groupOf(again).ID, false, int64(2)})
	r.audit()

	r.sql(`DELETE FROM assistant_client_error`)
	r.catchUp()
	r.audit()
}

func TestManyRealBugsEachGetAGroup(t *testing.T) {
	testkit.Slow(t)
	r := newRig(t)
	const bugs = 2500
	r.sql(`INSERT INTO assistant_client_error (scope, message) SELECT 'test', word(n %% %d) FROM generate_series(1, %[1]d * 2) n`, bugs)
	r.catchUp()
	r.equal("groups and sizes", fmt.Sprint(r.sql(`SELECT count(*), max(reports) FROM clienterrors_group`)), fmt.Sprintf("[[%d 2]]", bugs))
}
