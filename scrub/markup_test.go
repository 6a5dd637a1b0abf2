package scrub_test

import (
	"testing"

	"github.com/clienterrors/clienterrors/scrub"
)

func TestSecretInMarkup(t *testing.T) {
	removes(t, scrub.Secret,
		`set("pin", ⟦4821⟧)`,
		`<wsse:Password Type="text">⟦a b⟧</wsse:Password>`,
		`<add key="ApiKey" value="⟦abcd⟧"/> <input value="⟦abcd⟧" type="password">`,
		`{"name":"X-Api-Key","value":"⟦abcd⟧"} {"value":"⟦abcd⟧","name":"pin"}`,
		`[["x-auth-token","⟦ab12⟧"],["accept","text/html"]]`,
		"Content-Disposition: form-data; name=\"password\"\n\n⟦a b⟧\n--boundary",
	)
}

func TestMarkupWithoutAValueStays(t *testing.T) {
	keeps(t,
		`<input type="password" name="password" autocomplete="current-password">`,
		`{"path":["password"],"fields":["token","email"]}`,
		"at <SecretField modelValue=undefined >\nat <Password>",
	)
}
