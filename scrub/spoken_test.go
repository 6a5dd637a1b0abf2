package scrub_test

import (
	"testing"

	"github.com/clienterrors/clienterrors/scrub"
)

func TestSpokenSecret(t *testing.T) {
	removes(t, scrub.Secret,
		"sent Bearer ⟦GIdSt4KE⟧ to the API",
		"Your OTP is ⟦482913⟧, PIN ⟦4821⟧ is wrong",
		`the password was "⟦blue moon⟧" then`,
		"password for admin: ⟦hunter2⟧",
		"the token ⟦e81aykaemf⟧ is bad",
		"psql --password ⟦hunter⟧ --host db",
	)
}

func TestWordsAfterASecretNameStay(t *testing.T) {
	keeps(t,
		"Missing Bearer token in Authorization header",
		"No provider for InjectionToken API_BASE_URL!",
		"Token expired 300 seconds ago; token RS256 rejected; API key 401 Unauthorized",
	)
}
