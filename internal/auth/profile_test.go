package auth

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/golang-jwt/jwt/v5"

	"github.com/clienterrors/clienterrors/scrub"
)

func TestNamesAndPhonesInTheirCommonShapes(t *testing.T) {
	const text = "Marta Kowalczyk is mkow77 on 5550142 at Zenqor"
	scrubber := scrub.New(scrub.Options{})
	for _, c := range []struct{ shape, idField, answer, name, gone string }{
		{"OpenID Connect", "sub", `{"sub":"1","name":"Marta Kowalczyk","preferred_username":"mkow77","phone_number":"555-0142"}`,
			"Marta Kowalczyk", "Marta Kowalczyk mkow77 5550142"},
		{"Cognito", "sub", `{"sub":"1","cognito:username":"mkow77","given_name":"Marta","custom:last-name":"Kowalczyk"}`,
			"Marta Kowalczyk", "Marta Kowalczyk mkow77"},
		{"Supabase", "sub", `{"sub":"1","phone":"5550142","user_metadata":{"full_name":"Marta Kowalczyk","user_name":"mkow77"},"app_metadata":{"name":"Zenqor"}}`,
			"Marta Kowalczyk", "Marta Kowalczyk mkow77 5550142"},
		{"ASP.NET", "sub", `{"sub":"1","unique_name":"mkow77","http://schemas.xmlsoap.org/ws/2005/05/identity/claims/mobilephone":"5550142"}`,
			"mkow77", "mkow77 5550142"},
		{"Auth.js", "user.id", `{"user":{"id":"1","name":"Marta Kowalczyk","organization":{"name":"Zenqor"}},"expires":"2030-01-01"}`,
			"Marta Kowalczyk", "Marta Kowalczyk"},
		{"Kratos", "identity.id", `{"identity":{"id":"1","traits":{"name":{"first":"Marta","last":"Kowalczyk"},"phone":5550142}}}`,
			"Marta Kowalczyk", "Marta Kowalczyk 5550142"},
		{"JSON:API", "data.id", `{"data":{"id":"1","attributes":{"first-name":"Marta","login":"mkow77"}},"included":[{"name":"Zenqor"}]}`,
			"Marta", "Marta mkow77"},
		{"SCIM", "id", `{"id":"1","userName":"mkow77","name":{"givenName":"Marta"},"phoneNumbers":[{"type":"Zenqor","value":"555 0142"}],"groups":[{"name":"Zenqor"}]}`,
			"Marta", "Marta mkow77 5550142"},
		{"an unusual wrapper", "customer.id", `{"customer":{"id":1,"FirstName":"Marta"},"profile":{"LastName":"Kowalczyk"}}`,
			"Marta Kowalczyk", "Marta Kowalczyk"},
		{"a name of several lines", "id", `{"id":"1","name":" Marta\n\u202eKowalczyk\u0000"}`, "Marta Kowalczyk", "Marta"},
		{"no name", "id", `{"id":"1","name":null,"phone":true,"roles":[{"name":"Zenqor"}]}`, "1", ""},
	} {
		f := newFixture(t, Config{SessionURL: newServer(t, answers(200, c.answer)).URL, SessionUserField: c.idField})
		id, err := f.Identify(http.Header{}, cookie("x"))
		if err != nil || id.Name != c.name {
			t.Errorf("%s: got the name %q, %v", c.shape, id.Name, err)
		}
		cleaned := scrubber.CleanKnown(scrub.Message, text, 1000, id.Known)
		for word := range strings.FieldsSeq(c.gone) {
			if strings.Contains(cleaned, word) {
				t.Errorf("%s: %s is left in %q", c.shape, word, cleaned)
			}
		}
		if !strings.HasSuffix(cleaned, "at Zenqor") {
			t.Errorf("%s: a name that is not the user's is gone from %q", c.shape, cleaned)
		}
	}
}

func TestKnownValuesArePreparedOnceForACredential(t *testing.T) {
	f := newFixture(t, Config{Secret: secret, SessionURL: newServer(t, answers(200, `{"id":1,"name":"Marta"}`)).URL})
	for _, r := range []*http.Request{bearer(hs256(t, jwt.MapClaims{"name": "Marta"})), cookie("x")} {
		first, _ := f.Identify(http.Header{}, r)
		if second, _ := f.Identify(http.Header{}, r); first.Known == nil || first.Known != second.Known {
			t.Errorf("got %p and then %p", first.Known, second.Known)
		}
	}
}

func FuzzIdentityIn(f *testing.F) {
	f.Add(`{"user":{"id":"1","name":{"first":["Ada"],"user":{}},"profile":{"phones":[{"value":"5550142"}]}}}`)
	f.Fuzz(func(t *testing.T, answer string) {
		var doc any
		_ = json.Unmarshal([]byte(answer), &doc)
		if id, ok := identityIn(doc, "user.id"); ok && !validUser(strings.ReplaceAll(id.Name, "\uFFFD", "?")) {
			t.Errorf("the name is %q", id.Name)
		}
	})
}
