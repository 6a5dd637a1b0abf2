package grouping_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"

	. "github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

func randomChange(random *rand.Rand) string {
	some := fmt.Sprintf("hashint8(id + %d) & 1023 < %d", random.Int32(), []int{2, 30, 400}[random.IntN(3)])
	switch random.IntN(12) {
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
	}
	return fmt.Sprintf(`SELECT setseed(%f);
		INSERT INTO assistant_client_error (create_date, user_id, scope, message, app_version, browser, os, route)
		SELECT now() - random() * interval '%d hours', nullif('u' || floor(random() * 30), 'u9'), 'test',
		       'broke ' || word(floor(12 * random() ^ 3)::int), nullif('1.' || floor(random() * 3), '1.0'),
		       'Chrome ' || floor(random() * 4), nullif(floor(random() * 2), 0), '/' || floor(random() * 20)
		FROM generate_series(1, %d)`, random.Float64(), random.IntN(100), 1+random.IntN(400))
}

func TestFiguresFollowAnyChanges(t *testing.T) {
	r := newRig(t)
	random := rand.New(rand.NewPCG(1, 2))
	for range 15 {
		for range 1 + random.IntN(4) {
			testkit.SQL(t, r.url, randomChange(random))
			if random.IntN(4) == 0 {
				r.must(r.store.ForgetDeleted(t.Context()))
			}
		}
		r.catchUp()
		r.audit()
		r.auditBreakdowns()
	}
	r.sql(`TRUNCATE assistant_client_error RESTART IDENTITY`)
	first := r.report("ann", "", "after the truncation")
	r.catchUp()
	r.audit()
	r.equal("title", r.groupOf(first).Title, "after the truncation")
}

func TestReplicasAndWritersAtOnce(t *testing.T) {
	r := newRig(t)
	var writers, workers sync.WaitGroup
	done := make(chan struct{})
	for _, work := range []func() error{
		func() error { return r.worker.CatchUp(t.Context()) },
		func(other *rig) func() error {
			return func() error { return other.worker.CatchUp(t.Context()) }
		}(rigOn(t, r.url)),
		func() error { return r.store.ForgetDeleted(t.Context()) },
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
	r.auditBreakdowns()
	r.equal("announcements", r.events(GroupNew), r.number(`SELECT last_value FROM clienterrors_group_id_seq`))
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
	r.sql(`DROP ROLE IF EXISTS shop; CREATE ROLE shop; GRANT ALL ON assistant_client_error TO shop;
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

func TestRareValuesAreBoundedAndStillLeave(t *testing.T) {
	r := newRig(t)
	for range 3 {
		r.sql(`INSERT INTO assistant_client_error (scope, message, route)
			SELECT 'test', 'broke', CASE WHEN n %% 2 = 0 THEN '/cart' ELSE '/item/' || floor(random() * 300) END FROM generate_series(1, 400) n`)
		r.catchUp()
	}
	routes := func() []Share {
		b, err := r.store.GroupBreakdown(t.Context(), r.groups()[0].ID)
		r.must(err)
		return b.Routes
	}
	r.equal("routes kept", len(routes()), 50)
	r.sql(`DELETE FROM assistant_client_error WHERE route <> '/cart'`)
	r.catchUp()
	r.equal("routes left", routes(), []Share{{Value: "/cart", Count: 600}})
}

func TestTitleIsTakenFromARemainingReport(t *testing.T) {
	r := newRig(t)
	r.report("ann", "1", `No such list "holiday with Ann"`)
	other := r.report("bob", "1", `No such list "tools"`)
	r.catchUp()
	before := r.groupOf(other)
	r.equal("count", before.Count, int64(2))

	erased, err := r.store.Erase(t.Context(), "ann")
	r.must(err)
	r.equal("erased", erased, int64(1))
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
	r := newRig(t)
	r.sql(`INSERT INTO assistant_client_error (id, create_date, scope, message, user_id, app_version)
		SELECT n * 128, now() - (2400 - n) * interval '1 minute', 'test', word(n / 200 * (n %% 2)), 'u' || n %% 9, n / 700
		FROM generate_series(1, 2400) n`)
	r.catchUp()
	r.sql(`DELETE FROM assistant_client_error WHERE user_id = 'u1'`)
	r.must(r.store.ForgetDeleted(t.Context()))
	r.audit()
	r.sql(`DELETE FROM assistant_client_error WHERE id < 2300 * 128`)
	r.catchUp()
	r.audit()
	r.auditBreakdowns()
}
