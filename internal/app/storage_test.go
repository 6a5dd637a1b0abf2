package app_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/internal/api"
	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

func TestWhatTheLastReleaseThinnedIsStillCounted(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	s := apptest.StartOn(t, restoreDump(t, "0.2.0", `
		INSERT INTO clienterrors_thinned_day
		SELECT id, date_trunc('day', first_seen), 1000, last_seen FROM clienterrors_group WHERE reports > 0 ORDER BY id LIMIT 1`), "--sweep-every", "0")
	s.Settle()
	largest := decoded[api.GroupPage](t, s.Get("/groups?status=all&sort=count", s.AdminToken())).Items[0]
	if stored := len(s.Reports(fmt.Sprint("groupId=", largest.ID))); largest.Thinned != 1000 || largest.Count != 1000+int64(stored) {
		t.Errorf("with %d stored reports the group is %+v", stored, largest)
	}
	inVersion := decoded[api.GroupDetail](t, s.Get(fmt.Sprint("/groups/", largest.ID, "?appVersion=", *largest.LastVersion), s.AdminToken()))
	if f := inVersion.Filtered; f.Thinned != 0 || !f.CountIsLowerBound {
		t.Errorf("in one version the figures are %+v", f)
	}
}

func TestAThinnedGroupShowsItsLowerBoundsAndItsScrubbedTags(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, "--max-reports", "100")
	s.Exec(`INSERT INTO assistant_client_error (scope, message, user_id, tags)
		SELECT 'test', bug, 'user' || n, jsonb_build_object('plan', plan, 'contact', 'zelda' || n % 2 || '@example.com')
		FROM (VALUES ('storm', 'pro', 500), ('other', 'free', 40)) bugs (bug, plan, reports), generate_series(1, reports) n`)
	apptest.Eventually(t, "the cap", func() bool { return s.Count("true") == 100 })

	group := decoded[api.GroupPage](t, s.Get("/groups?q=PLAN:pro", s.AdminToken())).Items[0]
	detail := decoded[api.GroupDetail](t, s.Get(fmt.Sprint("/groups/", group.ID), s.AdminToken()))
	testkit.WantText(t, fmt.Sprint(detail.Count, detail.Thinned, detail.Users, detail.UsersIsLowerBound), "500 440 500 true")
	testkit.WantText(t, fmt.Sprint(detail.Breakdown.Tags), "[{contact [{[email] 60}]} {plan [{pro 60}]}]")
	ticket := s.Get(fmt.Sprint("/groups/", group.ID, "/markdown"), s.AdminToken()).Body
	for _, want := range []string{"reports 500, users at least 500", "60 reports, which the lists below cover", "tag `plan: pro`, in 100% of these reports and 0%"} {
		if !strings.Contains(ticket, want) {
			t.Errorf("the ticket lacks %q:\n%s", want, ticket)
		}
	}
}
