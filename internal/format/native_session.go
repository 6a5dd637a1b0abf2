package format

import (
	"bytes"

	"github.com/clienterrors/clienterrors/internal/problem"
	"github.com/clienterrors/clienterrors/internal/sessions"
)

var errSession = problem.New(problem.Validation, "The body is not one JSON object.",
	`Send an object such as {"app":"shop","environment":"production","appVersion":"1.4.0","started":true}.`)

// Session decodes the service's own session request. An empty body starts no session.
func Session(body []byte) (update sessions.Update, err error) {
	body = bytes.TrimSpace(bytes.TrimPrefix(body, byteOrderMark))
	if len(body) == 0 {
		return update, nil
	}
	valid := walkObject(body, func(r *reader) {
		for name := range r.members() {
			switch string(name) {
			case "app":
				update.App = r.stringOnly()
			case "environment":
				update.Environment = r.stringOnly()
			case "appVersion":
				update.Version = r.stringOnly()
			case "started":
				if r.isTrue() {
					update.Started = 1
				}
			}
		}
	})
	if !valid {
		return sessions.Update{}, errSession
	}
	return update, nil
}
