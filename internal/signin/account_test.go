package signin

import "testing"

type claims = map[string]any

func TestWhichAccountsAnEntryOfAdminsNames(t *testing.T) {
	const entry = "kim@example.com"
	for name, c := range map[string]struct {
		idToken, userInfo claims
		want              bool
	}{
		"verified":                  {claims{"email": "Kim@Example.com", "email_verified": true}, nil, true},
		"verified, as a string":     {claims{"email": entry, "email_verified": "true"}, nil, true},
		"verified by Entra ID":      {claims{"email": entry, "xms_edov": true}, nil, true},
		"Entra ID's digit":          {claims{"email": entry, "xms_edov": "1"}, nil, true},
		"Entra ID's number":         {claims{"email": entry, "xms_edov": 1.0}, nil, true},
		"Entra ID's refusal":        {claims{"email": entry, "xms_edov": "0"}, nil, false},
		"verified in UserInfo":      {claims{"email": entry}, claims{"email": entry, "email_verified": true}, true},
		"no flag":                   {claims{"email": entry}, nil, false},
		"not verified":              {claims{"email": entry, "email_verified": "false", "xms_edov": true}, nil, false},
		"a flag of another type":    {claims{"email": entry, "email_verified": []any{true}}, nil, false},
		"another address's flag":    {claims{"email": entry}, claims{"email": "eve@example.com", "email_verified": true}, false},
		"a flag with no address":    {claims{"email_verified": true}, claims{"email": entry}, false},
		"a user name":               {claims{"preferred_username": entry, "email_verified": true}, nil, false},
		"a letter that looks alike": {claims{"email": "\u212Aim@example.com", "email_verified": true}, nil, false},
	} {
		// The subject is the entry too, which must count for nothing.
		account := accountIn(entry, c.idToken).completedBy(accountIn(entry, c.userInfo))
		if got := account.matches(entry); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
