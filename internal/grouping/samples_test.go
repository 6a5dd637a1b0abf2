package grouping_test

import (
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/grouping"
)

func TestEraseTakesTheErrorCodeOutOfAMappedGroup(t *testing.T) {
	s := start(t)
	s.upload("1", "pay.js", "charge")
	for _, user := range []string{"alice", "bob"} {
		report := crash(user, "1", "pay.js", "The card was refused")
		report["fingerprint"], report["errorCode"] = []string{"payments"}, "ACCT_"+strings.ToUpper(user)
		s.Report(user, report)
		s.Settle()
	}
	all := []string{"assistant_client_error", "clienterrors_group", "clienterrors_group_block", "clienterrors_group_signature"}
	s.equal("the tables before", tablesWith(t, s.DatabaseURL, "ACCT_ALICE"), all)
	s.Stop()

	_, err := grouping.NewEraser(newEngine(s.open())).Erase(t.Context(), "alice")
	apptest.Must(t, err)
	s.equal("the tables after", tablesWith(t, s.DatabaseURL, "ACCT_ALICE"), []string(nil))
	s = s.replica()
	s.equal("the culprit", s.groupOf("bob").Culprit, "charge (src/charge.js)")
	s.equal("the tables with the remaining code", tablesWith(t, s.DatabaseURL, "ACCT_BOB"), all)
}

// withMissingSample stores a signature of older rules whose sample no longer exists.
func (r *rig) withMissingSample() {
	r.sql(`WITH g AS (INSERT INTO clienterrors_group (title) VALUES ('Zelda has no cart') RETURNING id)
		INSERT INTO clienterrors_group_signature (signature, group_id, sample_id, app_version, first_seen, title, rules, due)
		SELECT 1, id, 100000, '', now(), 'Zelda has no cart', 1, 'text' FROM g`)
}

func TestAMissingSampleHoldsUpNoNewGroup(t *testing.T) {
	r := newRig(t)
	r.catchUp()
	r.withMissingSample()
	r.shows("the new group's reports", "1", r.grouped(row{version: "1"}).Count)
}

func TestAnUpgradeForgetsTheTextsOfAMissingSample(t *testing.T) {
	r := newRig(t)
	r.withMissingSample()
	r.catchUp()
	r.shows("the tables", "[]", tablesWith(t, r.url, "zelda"))
}
