package auth

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
)

// whoAmI asks the app about cred. An answer that comes with an error may still hold a rotation.
func (s *sessions) whoAmI(ctx context.Context, cred credential) (answer, error) {
	name, value := cred.header()
	reply, err := s.app.get(ctx, http.Header{name: {value}})
	got := answer{rotation: rotationIn(reply.header, cred, s.cookie, s.now())}
	if err == nil {
		got.identity, err = s.userIn(reply)
	}
	return got, err
}

// userIn returns the user whom the app's reply names, or an empty Identity if it says that there is none.
func (s *sessions) userIn(reply reply) (Identity, error) {
	switch {
	case signedOut(reply.status, reply.body):
		if reply.status != http.StatusUnauthorized {
			s.hint(reply.status, "the app does not take this service's request: check the hosts that it allows, and any redirect to https")
		}
		return Identity{}, nil
	case reply.status != http.StatusOK:
		return Identity{}, statusError(reply.status)
	}
	var doc any
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(reply.body, []byte("\uFEFF"))))
	decoder.UseNumber()
	if decoder.Decode(&doc) != nil {
		return Identity{}, errors.New("its answer is not JSON")
	}
	id, ok := identityIn(doc, s.userField)
	if !ok {
		// Many apps answer 200 with null or {} for a visitor, so this is no failure.
		s.hint(reply.status, "CLIENTERRORS_SESSION_USER_FIELD is wrong: the answer has no id at "+s.userField)
	}
	return id, nil
}

// hint logs the first of each answer that may mean either a visitor or a wrong setting.
func (s *sessions) hint(status int, otherwise string) {
	if _, logged := s.hinted.LoadOrStore(otherwise+strconv.Itoa(status), true); !logged {
		s.app.log.Warn(s.app.setting+" named no user; if that caller was signed in, "+otherwise, "status", status)
	}
}

// signedOut tells an app's ways of saying no from a wrong URL or an outage.
func signedOut(status int, body []byte) bool {
	switch status {
	case http.StatusOK, http.StatusNoContent:
		return len(body) == 0
	case http.StatusFound, http.StatusSeeOther, http.StatusTemporaryRedirect: // to its sign-in page
		return true
	case http.StatusNotFound, http.StatusMethodNotAllowed:
		return false
	}
	return status >= http.StatusBadRequest && !statusError(status).temporary()
}
