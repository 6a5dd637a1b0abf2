package grouping_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/clienterrors/clienterrors/internal/query"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

// found returns the ids on all pages.
func (r *rig) found(filter query.ReportFilter) (ids [][]string) {
	for _, report := range r.allPages(filter, 150) {
		ids = append(ids, []string{fmt.Sprint(report.ID)})
	}
	return ids
}

func TestSearchFindsWhatTheTableHoldsWhetherCountedOrNot(t *testing.T) {
	r := newRig(t)
	random := rand.New(rand.NewPCG(3, 4))
	compare := func() {
		for where, filter := range map[string]query.ReportFilter{
			`message LIKE '%ke whg%'`:              {Text: "KE Whg"},
			`message LIKE '%wo%'`:                  {Text: "wo"},
			`message LIKE '%edited%'`:              {Text: "edited"},
			`route = '/moved'`:                     {Route: "/moved"},
			`app_version = '1.2' AND route = '/7'`: {AppVersion: "1.2", Route: "/7", Scope: "test"},
			`error_name = 'Rare'`:                  {ErrorName: "Rare"},
		} {
			r.equal(where, r.found(filter), r.sql(`SELECT id FROM assistant_client_error WHERE %s ORDER BY create_date DESC, id DESC`, where))
		}
	}
	for round := range 6 {
		for range 4 {
			testkit.SQL(t, r.url, randomChange(random))
		}
		compare()
		r.catchUp()
		// This changes no fact that is counted.
		r.sql(`UPDATE assistant_client_error SET message = 'edited', error_name = 'Rare' WHERE id %% 400 = %d`, round)
		compare()
		r.catchUp()
		compare()
	}
}

func TestSearchIgnoresCaseInEveryScript(t *testing.T) {
	r := newRig(t)
	id := r.report("ann", "1", "ОШИБКА: Größe ΣΟΦΟΣ 読み込み at 5 \u212A")
	r.catchUp()
	for _, text := range []string{"ошибка", "GRÖßE", "σοφος", "読み込み", "at 5 k"} {
		r.equal(text, r.found(query.ReportFilter{Text: text}), [][]string{{fmt.Sprint(id)}})
	}
}

func TestBlocksFromBeforeTheSieveAreStillSearched(t *testing.T) {
	r := newRig(t)
	id := r.report("ann", "1", "an old report")
	r.catchUp()
	r.sql(`ALTER TABLE clienterrors_group_block DROP COLUMN sieve; DELETE FROM clienterrors_migration WHERE version_id >= 5`)
	r.must(r.db.Migrate(t.Context()))
	r.equal("found", r.found(query.ReportFilter{Text: "old", AppVersion: "1"}), [][]string{{fmt.Sprint(id)}})
	r.catchUp()
	r.equal("blocks without a sieve", r.number(`SELECT count(*) FROM clienterrors_group_block WHERE bit_count(sieve) > 100`), int64(0))
	r.audit()
}

func TestSearchThatNoSieveNarrows(t *testing.T) {
	r := newRig(t)
	r.sql(`INSERT INTO assistant_client_error (id, scope, message, route)
		SELECT n * 128, CASE WHEN n = 3 THEN 0 ELSE n %% 2 END, 'broke', '/' || n %% 2 FROM generate_series(1, 1200) n`)
	r.catchUp()
	r.equal("found", r.found(query.ReportFilter{Scope: "0", Route: "/1"}), [][]string{{"384"}})
}
