package app_test

import (
	"encoding/json"
	"net/http"
	"reflect"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

func TestCodesAppsTagsAndBreadcrumbsAreStoredAndReturned(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	for sent, want := range map[string]string{
		`"errorCode":502,"requestId":12345678901234567890,"app":"shop","environment":"staging","route":"https://a.example/#/cart?x=1",
		 "fingerprint":"checkout","tags":{"password":"x","seats":5,"beta":true,"none":null},
		 "breadcrumbs":[{"at":1700000000500,"type":"request","text":"GET /a?b=c 500"},{"type":"click","text":"button"},{"type":"log","text":"x"}]`: `{
		 "errorCode":"502","requestId":"12345678901234567890","app":"shop","environment":"staging","route":"/#/cart",
		 "fingerprint":["checkout"],"tags":{"password":"[secret]","seats":"5","beta":"true"},
		 "breadcrumbs":[{"at":"2023-11-14T22:13:20.5Z","type":"request","text":"GET /a?[query] 500"},{"at":null,"type":"click","text":"button"}]}`,
		`"errorCode":{},"app":1,"environment":[],"fingerprint":{},"tags":["a"],"breadcrumbs":"b"`: `{
		 "errorCode":null,"app":null,"environment":null,"fingerprint":null,"tags":null,"breadcrumbs":null}`,
	} {
		s.Report("ada", `{"scope":"s","message":"m",`+sent+`}`)
		var fields object
		apptest.Must(t, json.Unmarshal([]byte(want), &fields))
		stored := s.Reports("")[0]
		for name, value := range fields {
			if got, present := stored[name]; !present || !reflect.DeepEqual(got, value) {
				t.Errorf("%s is %#v, want %#v", name, got, value)
			}
		}
	}
}

func TestAFailedWriteGivesItsTokenBack(t *testing.T) {
	t.Parallel()
	for name, flags := range map[string]func(*testing.T) []string{
		"in memory": func(*testing.T) []string { return nil },
		"in Redis":  func(t *testing.T) []string { return []string{"--redis-url", testkit.Redis(t).URL} },
	} {
		t.Run(name, func(t *testing.T) {
			s, report := apptest.Start(t, append(flags(t), "--per-user-per-minute", "2")...), object{"scope": "s", "message": "m"}
			s.Exec(`CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
				CREATE TRIGGER refuse BEFORE INSERT ON assistant_client_error EXECUTE FUNCTION refuse()`)
			for range 6 {
				if answer := s.Post("ada", report); answer.Status != http.StatusServiceUnavailable {
					t.Fatalf("while writes fail: %s", answer)
				}
			}
			s.Exec(`DROP TRIGGER refuse ON assistant_client_error`)
			s.Report("ada", report)
			s.Report("ada", report)
			if answer := s.Post("ada", report); answer.Accepted() {
				t.Error("the bucket holds more than its burst")
			}
		})
	}
}

func TestTextThatTheAppUpdatesIsShownScrubbed(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	s.Report("ada", object{"scope": "s", "message": "m"})
	s.Exec(`UPDATE assistant_client_error SET message = 'failed for ada@example.com'`)
	if got := s.Reports("")[0]["message"]; got != "failed for [email]" {
		t.Errorf("the message is %q", got)
	}
	apptest.Eventually(t, "a scrubbed title", func() bool {
		return strings.Contains(s.Get("/groups", s.AdminToken()).Body, `"failed for [email]"`)
	})
}
