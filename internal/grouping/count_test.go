package grouping_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

func randomChange(random *rand.Rand) string {
	some := fmt.Sprintf("hashint8(id + %d) & 1023 < %d", random.Int32(), []int{2, 30, 400}[random.IntN(3)])
	switch random.IntN(13) {
	case 0:
		return `DELETE FROM assistant_client_error WHERE ` + some
	case 1:
		return fmt.Sprintf(`DELETE FROM assistant_client_error WHERE user_id = 'u%d' OR message LIKE '%%' || word(%[1]d)`, random.IntN(8))
	case 2:
		return `UPDATE assistant_client_error SET create_date = create_date - interval '40 days' WHERE ` + some
	case 3:
		return `UPDATE assistant_client_error SET user_id = NULL, route = '/moved' WHERE ` + some
	case 4:
		return `DELETE FROM assistant_client_error WHERE create_date < now() - interval '2 days'`
	case 5:
		return `SELECT count(nextval('assistant_client_error_id_seq')) FROM generate_series(1, 700)`
	case 6:
		return `UPDATE assistant_client_error SET environment = 'staging' WHERE ` + some
	}
	return fmt.Sprintf(`SELECT setseed(%f);
		INSERT INTO assistant_client_error (create_date, user_id, scope, message, stack, app, environment, app_version, browser, os, route, tags)
		SELECT now() - random() * interval '%d hours', nullif('u' || floor(random() * 30), 'u9'), 'test',
		       'broke ' || word(bug), E'Error\n    at a (https://app.test/assets/' || word(bug) || floor(random() * 2) || '.js:1:20)',
		       (ARRAY['shop', 'desk'])[floor(random() * 3)], (ARRAY['production', 'staging'])[floor(random() * 3)], nullif('1.' || floor(random() * 3), '1.0'),
		       'Chrome ' || floor(random() * 4), nullif(floor(random() * 2), 0), '/' || floor(random() * 20),
		       jsonb_build_object('plan', 'p' || floor(random() * 200), 'note', 'a "b", ')
		FROM (SELECT floor(5 * random() ^ 3)::int AS bug FROM generate_series(1, %d)) bugs`, random.Float64(), 1+random.IntN(100), 1+random.IntN(400))
}

func pick[T any](random *rand.Rand, values ...T) T { return values[random.IntN(len(values))] }

func randomFilter(random *rand.Rand) figures.Filter {
	hoursAgo := func(from, to int) time.Time {
		return pick(random, time.Time{}, ago(time.Duration(from*60+random.IntN((to-from)*60))*time.Minute).Truncate(time.Microsecond))
	}
	return figures.Filter{
		App: pick(random, "", "", "shop", "desk"), Environment: pick(random, "", "", "production", "staging"), AppVersion: pick(random, "", "", "1.1", "1.2"),
		Since: hoursAgo(10, 90), Until: hoursAgo(0, 20),
	}
}

// randomAction does something that goes through the engine.
func (r *rig) randomAction(random *rand.Rand) {
	groups := r.list(figures.GroupQuery{Filter: figures.Filter{App: "shop"}, Sort: figures.ByCount}).Groups
	switch action := random.IntN(8); {
	case action == 0:
		_, err := r.Erase(r.Context(), fmt.Sprint("u", random.IntN(30)))
		r.must(err)
	case action == 1:
		r.must(r.ForgetDeleted(r.Context()))
	case action <= 3:
		for script := range 2 {
			r.upload(pick(random, "1.1", "1.2"), fmt.Sprint(apptest.Word(random.IntN(2)), script, ".js"), pick(random, "charge", "refund"))
		}
	case len(groups) < 3:
	case action <= 5:
		r.must(r.Merge(r.Context(), groups[random.IntN(2)].ID, []int64{pick(random, groups[2:]...).ID}, grouping.Actor{}))
	case action == 6:
		r.must(r.Unmerge(r.Context(), groups[random.IntN(2)].ID, nil, grouping.Actor{}))
	default:
		r.setStatus(pick(random, groups...).ID, pick(random, grouping.Resolved, grouping.Ignored))
	}
}

func TestEveryFigureEqualsARecountAfterAnyChanges(t *testing.T) {
	testkit.Slow(t)
	r := newRig(t)
	random := rand.New(rand.NewPCG(*seed, 2))
	for round := range 14 {
		for range 1 + random.IntN(4) {
			r.sql("%s", randomChange(random))
			if random.IntN(2) == 0 {
				r.randomAction(random)
			}
		}
		r.catchUp()
		r.audit()
		r.auditLabels()
		sorts := []figures.Sort{figures.ByLastSeen, figures.ByFirstSeen, figures.ByCount, figures.ByUsers}
		r.auditFilter(figures.Filter{}, sorts[round%4])
		for range 2 {
			r.auditFilter(randomFilter(random), pick(random, sorts...))
		}
	}
	r.sql(`TRUNCATE assistant_client_error RESTART IDENTITY`)
	first := r.report("ann", "", "after the truncation")
	r.catchUp()
	r.audit()
	r.equal("title", r.groupOf(first).Title, "after the truncation")
}

var seed = flag.Uint64("seed", 1, "the seed of the random changes")

func TestReplicasAndWritersAtOnce(t *testing.T) {
	testkit.Slow(t)
	r := newRig(t)
	var writers, workers sync.WaitGroup
	done := make(chan struct{})
	for _, work := range []func() error{
		func() error { return r.CatchUp(t.Context()) },
		func(other *rig) func() error {
			return func() error { return other.CatchUp(t.Context()) }
		}(rigOn(t, r.url)),
		func() error { return r.ForgetDeleted(t.Context()) },
	} {
		workers.Go(func() {
			for {
				select {
				case <-done:
					return
				default:
					if err := work(); err != nil {
						t.Error(err)
						return
					}
				}
			}
		})
	}
	for seed := range uint64(3) {
		writers.Go(func() {
			random := rand.New(rand.NewPCG(seed, 7))
			for range 30 {
				if _, err := testkit.TrySQL(r.url, randomChange(random)); err != nil && !strings.Contains(err.Error(), "deadlock") {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	close(done)
	workers.Wait()
	r.catchUp()
	r.audit()
	r.auditLabels()
	r.equal("groups announced twice", r.sql(`SELECT group_id FROM clienterrors_outbox GROUP BY 1 HAVING count(*) > 1`), [][]string(nil))
}

func TestSlowTransactionIsCountedWhenItCommits(t *testing.T) {
	r := newRig(t)
	conn, err := pgx.Connect(t.Context(), r.url)
	r.must(err)
	defer conn.Close(t.Context())
	_, err = conn.Exec(t.Context(), `BEGIN; INSERT INTO assistant_client_error (scope, message) VALUES ('test', 'slow')`)
	r.must(err)
	r.sql(`INSERT INTO assistant_client_error (scope, message) SELECT 'test', 'quick' FROM generate_series(1, 600)`)
	r.catchUp()
	r.equal("groups before the commit", len(r.groups()), 1)

	_, err = conn.Exec(t.Context(), `COMMIT`)
	r.must(err)
	r.catchUp()
	r.equal("the slow report's group", r.groupOf(1).Title, "slow")
	r.audit()
}

func TestAppNeedsNoPrivilegeOnOurTables(t *testing.T) {
	r := newRig(t)
	testkit.SQL(t, r.url, `DROP ROLE IF EXISTS shop; CREATE ROLE shop; GRANT ALL ON assistant_client_error TO shop;
		SET ROLE shop; SET search_path = '';
		CREATE TEMPORARY TABLE clienterrors_group_change (block bigint);
		INSERT INTO public.assistant_client_error (scope, message) VALUES ('test', 'one'), ('test', 'one');
		UPDATE public.assistant_client_error SET route = '/';
		DELETE FROM public.assistant_client_error WHERE id = 2;
		RESET ROLE; DROP OWNED BY shop; DROP ROLE shop`)
	r.catchUp()
	r.equal("count", r.groupOf(1).Count, int64(1))
}

func TestOddRowsStopNothing(t *testing.T) {
	url := testkit.Database(t)
	ascii := fmt.Sprintf("ascii_%d", rand.Uint32())
	testkit.SQL(t, url, `CREATE DATABASE `+ascii+` ENCODING 'SQL_ASCII' LOCALE 'C' TEMPLATE template0`)
	r := rigOn(t, strings.Replace(url, "/"+testkit.SQL(t, url, `SELECT current_database()`)[0][0], "/"+ascii, 1))
	r.sql(`INSERT INTO assistant_client_error (id, create_date, scope, message, stack, route, app_version) VALUES
		(-300, 'infinity', '', '', '', '', ''),
		(9223372036854775807, '-infinity', 'test', repeat('x', 100000), repeat(E'    at (\n', 100000), repeat('/', 100000), NULL),
		(1000000, '0001-01-01', E'\xff', E'bytes \xff\xfe', E'\xc3', E'/\x80', E'\xf0')`)
	sound := r.report("ann", "1", "sound")
	r.catchUp()
	r.equal("title", r.groupOf(sound).Title, "sound")
	r.equal("counted", r.number(`SELECT sum(reports) FROM clienterrors_group`), int64(4))
	r.sql(`DELETE FROM assistant_client_error WHERE id <> %d`, sound)
	r.catchUp()
	r.audit()
}

func TestTitleIsTakenFromARemainingReport(t *testing.T) {
	r := newRig(t)
	r.report("ann", "1", `No such list "holiday with Ann"`)
	other := r.report("bob", "1", `No such list "tools"`)
	r.catchUp()
	before := r.groupOf(other)
	r.equal("count", before.Count, int64(2))

	erased, err := r.Erase(t.Context(), "ann")
	r.must(err)
	r.equal("erased", erased.Reports, int64(1))
	after := r.groupOf(other)
	if after.ID != before.ID || strings.Contains(after.Title, "Ann") || !strings.HasPrefix(after.Title, "No such list") {
		t.Errorf("%+v became %+v", before, after)
	}
	r.audit()
}

func TestDatabaseThatPublishesAllTables(t *testing.T) {
	r := newRig(t)
	r.sql(`CREATE PUBLICATION everything FOR ALL TABLES`)
	id := r.report("ann", "1", "broke")
	r.catchUp()
	r.equal("count", r.groupOf(id).Count, int64(1))
}

func TestDeletesAcrossMoreBlocksThanOnePassTakes(t *testing.T) {
	testkit.Slow(t)
	r := newRig(t)
	r.sql(`INSERT INTO assistant_client_error (id, create_date, scope, message, user_id, app_version)
		SELECT n * 128, now() - (2400 - n) * interval '1 minute', 'test', word(n / 200 * (n %% 2)), 'u' || n %% 9, n / 700
		FROM generate_series(1, 2400) n`)
	r.catchUp()
	r.sql(`DELETE FROM assistant_client_error WHERE user_id = 'u1'`)
	r.must(r.ForgetDeleted(t.Context()))
	r.audit()
	r.sql(`DELETE FROM assistant_client_error WHERE id < 2300 * 128`)
	r.catchUp()
	r.audit()
	r.auditLabels()
}

func TestUpdatedTextFollowsIntoAllThatWasDerived(t *testing.T) {
	r := newRig(t)
	r.sql(`INSERT INTO assistant_client_error (signature, scope, message, stack, route, app_version, environment)
		VALUES (7, 'test', 'No cart for Zelda', E'Error\n    at a (https://app.test/zelda.js:1:20)', '/zelda', 'zelda-1', 'zelda')`)
	r.catchUp()
	before := r.groupOf(1)
	r.setStatus(before.ID, grouping.Resolved)
	r.sql(`UPDATE assistant_client_error SET message = 'No cart for [personal]', stack = replace(stack, 'zelda', 'cart'), route = '/', app_version = '1', environment = NULL`)
	r.must(r.ForgetDeleted(t.Context()))
	r.equal("tables with the old text", tablesWith(t, r.url, "zelda"), []string(nil))
	r.catchUp()
	after := r.groupOf(1)
	r.shows("the group", "true resolved No cart for [personal] cart.js", after.ID == before.ID, after.Status, after.Title, after.Culprit)
	r.audit()
}

func TestNothingUnscrubbedIsDerivedFromTheAppsOwnRows(t *testing.T) {
	r := newRig(t)
	r.sql(`INSERT INTO assistant_client_error (scope, error_name, message, stack, route, app, environment, app_version, browser, os)
		SELECT 'test', a, 'No mail for ' || a, E'Error\n    at a (https://app.test/' || a || '.js:1:20)', '/users/' || a, a, a, 'for ' || a, a, a
		FROM (VALUES ('zelda@example.com')) address (a)`)
	r.catchUp()
	r.equal("tables with the address", tablesWith(t, r.url, "zelda"), []string{"assistant_client_error"})
	r.equal("its group", r.groupOf(1).Count, int64(1))
}

func TestNothingUnscrubbedIsDerivedFromARowThatTheAppUpdates(t *testing.T) {
	const insert = `INSERT INTO assistant_client_error (signature, scope, message) VALUES (7, 'test', 'broke')`
	for name, countedBefore := range map[string]bool{"before it is counted": false, "after it is counted": true} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			if r.sql(insert); countedBefore {
				r.catchUp()
			}
			r.sql(`UPDATE assistant_client_error SET route = '/users/' || a, app = a, environment = a, app_version = 'for ' || a, browser = a, os = a
				FROM (VALUES ('zelda@example.com')) address (a)`)
			r.catchUp()
			r.equal("tables with the address", tablesWith(t, r.url, "zelda"), []string{"assistant_client_error"})
			r.sql(insert) // Its block is counted again, though nothing in it was updated.
			r.catchUp()
			r.equal("tables with the address later", tablesWith(t, r.url, "zelda"), []string{"assistant_client_error"})
		})
	}
}

func TestTrackedEnvironmentsAreBoundedButAllCanBeFiltered(t *testing.T) {
	r := newRig(t, "live")
	r.sql(`INSERT INTO assistant_client_error (scope, message, environment) SELECT 'test', 'broke', word(n) FROM generate_series(1, 500) n`)
	r.catchUp()
	r.sql(`INSERT INTO assistant_client_error (scope, message, environment) SELECT 'test', 'broke', 'busy' FROM generate_series(1, 20)`)
	r.insert(row{environment: "live", message: "broke"})
	r.insert(row{environment: "zzz", message: "broke"})
	r.catchUp()
	choices, err := r.Choices(t.Context(), "")
	r.must(err)
	r.shows("the choices", "52 [busy live]", len(choices.Environments), choices.Environments[:2])
	r.shows("environments in the hourly counts", "53", r.number(`SELECT count(DISTINCT environment) FROM clienterrors_group_hour`))
	r.shows("reports in an untracked one", "1", r.list(figures.GroupQuery{Filter: figures.Filter{Environment: "zzz"}}).Overall.Count)

	r.sql(`DELETE FROM assistant_client_error WHERE environment NOT IN ('busy', 'zzz')`)
	r.catchUp()
	r.audit()
	r.shows("what is still tracked", "[[busy]]", r.sql(`SELECT value FROM clienterrors_label`))
}
