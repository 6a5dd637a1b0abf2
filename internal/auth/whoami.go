package auth

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
)

// whoAmI returns the app's user for cred, or "" if the app says there is none.
func (s *sessions) whoAmI(ctx context.Context, cred credential) (string, error) {
	name, value := cred.header()
	status, body, err := s.app.get(ctx, http.Header{name: {value}})
	switch {
	case err != nil:
		return "", err
	case signedOut(status, body):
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
		s.fieldHint.Do(func() {
			s.app.log.Warn("CLIENTERRORS_SESSION_URL answered 200 with no user id; if that caller was signed in, CLIENTERRORS_SESSION_USER_FIELD is wrong", "field", s.field)
		})
		return "", nil
	}
	return user, nil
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
