package format

import "github.com/clienterrors/clienterrors/internal/sessions"

// mostSessions bounds a number in an aggregate, so that sums cannot overflow.
const mostSessions = 1 << 30

// sessionReaders read the items about sessions, by their types.
var sessionReaders = map[string]func(*reader) sessions.Update{"session": readSentrySession, "sessions": readSentryAggregates}

// readSentrySession reads a session item, which tells of one session as it starts or changes.
// It takes nothing that says whose session that is.
func readSentrySession(r *reader) (u sessions.Update) {
	var crashed bool
	for name := range r.members() {
		switch string(name) {
		case "sid":
			u.ID = r.text()
		case "init":
			if r.isTrue() {
				u.Started = 1
			}
		case "status":
			status := r.text()
			crashed = crashed || status == "crashed" || status == "unhandled"
		case "errors":
			crashed = r.integer() > 0 || crashed
		case "attrs":
			u.Release = readSessionAttributes(r)
		}
	}
	if crashed {
		u.Crashed = 1
	}
	return u
}

// readSentryAggregates reads a sessions item, which counts ended sessions by how they ended.
func readSentryAggregates(r *reader) (u sessions.Update) {
	for name := range r.members() {
		switch string(name) {
		case "attrs":
			u.Release = readSessionAttributes(r)
		case "aggregates":
			for range r.elements() {
				addAggregate(r, &u)
			}
		}
	}
	return u
}

func addAggregate(r *reader, u *sessions.Update) {
	for ending := range r.members() {
		count := min(max(r.integer(), 0), mostSessions)
		switch string(ending) {
		case "errored", "crashed", "unhandled":
			u.Started, u.Crashed = u.Started+count, u.Crashed+count
		case "exited", "abnormal":
			u.Started += count
		}
	}
}

func readSessionAttributes(r *reader) (release sessions.Release) {
	for name := range r.members() {
		switch string(name) {
		case "release":
			release.Version = r.text()
		case "environment":
			release.Environment = r.text()
		}
	}
	return release
}
