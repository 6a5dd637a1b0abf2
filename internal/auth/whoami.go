package auth

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
)

// whoAmI returns the app's user for cred, or "" if the app says there is none.
func (s *sessions) whoAmI(ctx context.Context, cred credential) (string, error) {
	name, value := cred.header()
	status, body, err := s.app.get(ctx, http.Header{name: {value}})
	switch {
	case err != nil:
		return "", err
	case signedOut(status, body):
		if status != http.StatusUnauthorized {
			s.hint(status, "the app does not take this service's request: check the hosts that it allows, and any redirect to https")
		}
		return "", nil
	case status != http.StatusOK:
		return "", statusError(status)
	}
	var doc any
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(body, []byte("\uFEFF"))))
	decoder.UseNumber()
	if decoder.Decode(&doc) != nil {
		return "", errors.New("its answer is not JSON")
	}
	user, ok := userAt(doc, s.field)
	if !ok {
		// Many apps answer 200 with null or {} for a visitor, so this is no failure.
		s.hint(status, "CLIENTERRORS_SESSION_USER_FIELD is wrong: the answer has no id at "+s.field)
		return "", nil
	}
	return user, nil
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
	return status >= http.StatusBadRequest && !statusError(status).passing()
}
