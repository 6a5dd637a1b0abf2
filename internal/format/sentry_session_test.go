package format

import (
	"testing"

	"github.com/clienterrors/clienterrors/internal/sessions"
)

func sessionsOf(kind, payload string) []sessions.Update {
	envelope, _ := Sentry([]byte("{}\n" + `{"type":"` + kind + `"}` + "\n" + payload))
	return envelope.Sessions
}

func TestWhichSentrySessionsStartAndCrash(t *testing.T) {
	for _, c := range []struct {
		kind, payload    string
		started, crashed int64
	}{
		{"session", `{"init":true,"status":"ok","errors":0}`, 1, 0},
		{"session", `{"init":true,"status":"crashed"}`, 1, 1},
		{"session", `{"init":false,"status":"unhandled","errors":0}`, 0, 1},
		{"session", `{"errors":3,"status":"exited"}`, 0, 1},
		{"session", `{"status":"abnormal"}`, 0, 0},
		{"sessions", `{"aggregates":[{"started":"2027-01-01T00:00:00Z","exited":5,"errored":2},{"abnormal":1,"crashed":1,"unhandled":1,"exited":-4}]}`, 10, 4},
	} {
		if got := sessionsOf(c.kind, c.payload); len(got) != 1 || got[0].Started != c.started || got[0].Crashed != c.crashed {
			t.Errorf("%s: got %+v", c.payload, got)
		}
	}
}

func FuzzSessions(f *testing.F) {
	f.Add(`{"sid":"a","init":true,"errors":1,"attrs":{"release":"1"},"aggregates":[{"exited":1e15,"crashed":2}]}`)
	f.Add(`{"app":"shop","appVersion":1,"started":true,"owner":"a.b"`)
	f.Fuzz(func(t *testing.T, body string) {
		NativeOwner([]byte(body))
		own, _ := Session([]byte(body))
		for _, u := range append(append(sessionsOf("session", body), sessionsOf("sessions", body)...), own) {
			if u.Started < 0 || u.Crashed < 0 || u.Crashed > max(u.Started, 1) {
				t.Errorf("got %+v", u)
			}
		}
	})
}
