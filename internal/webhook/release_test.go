package webhook

import (
	"fmt"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/sessions"
)

func judged(app, version string, verdict sessions.Verdict) figures.Release {
	return figures.Release{App: &app, AppVersion: version, Judgement: sessions.Judgement{Verdict: verdict, Text: version + " crashes more."}}
}

func TestAReleaseIsAnnouncedOnceWhenItTurnsWorse(t *testing.T) {
	r := newRig(t)
	settings := r.routeTo(r.url+"/webhook", "shop=@/shop,blog=@/blog")
	other := r.replicaWith(settings)
	r.releases = []figures.Release{judged("shop", "@all", sessions.Unknown), judged("blog", "@all", sessions.Better)}
	r.expect("", other)
	r.releases[0].Verdict = sessions.Worse
	got := r.expect("release.worse release.worse", other)
	if routesOf(got) != "shop webhook" || got[0].Data["appVersion"] != "@all" || got[0].Data["verdict"] != "worse" ||
		got[0].Text != "Release ＠all of shop is worse than the one before · ＠all crashes more." {
		t.Errorf("got %+v", got)
	}

	for _, verdict := range []sessions.Verdict{sessions.Same, sessions.Worse, sessions.Worse} {
		r.releases[0].Verdict = verdict
		r.pass(rememberWorse * 2 / 5)
		r.expect("", other, r.replicaWith(settings))
	}
	r.releases[1].Verdict = sessions.Worse
	if got := routesOf(r.expect("release.worse release.worse", other)); got != "blog webhook" {
		t.Errorf("it reached %s", got)
	}
}

func TestReleasesPastTheCapWait(t *testing.T) {
	r := newRig(t)
	for i := range stormCap.Events + 1 {
		r.releases = append(r.releases, judged(fmt.Sprint("app-", i), "2.0", sessions.Worse))
		r.releases[i].Users = int64(i)
	}
	r.expect(strings.Repeat("release.worse ", stormCap.Events))
	r.pass(stormCap.Window)
	if got := r.expect("release.worse")[0]; got.Data["app"] != "app-0" {
		t.Errorf("got %+v", got)
	}
}
