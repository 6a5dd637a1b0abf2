package scrub_test

import (
	"testing"

	"github.com/clienterrors/clienterrors/scrub"
)

func TestSpokenSecret(t *testing.T) {
	removes(t, scrub.Secret,
		"password rejected: ⟦hunter22⟧, token expired (⟦a8Kd92Ls⟧)",
		"Password - ⟦hunter22⟧",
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
		"POST /session/token 1500ms",
		"Token refresh failed: Auth0Error, password reset failed: PGRST116, token timeout (5000ms)",
		"Missing Bearer token in Authorization header",
		"No provider for InjectionToken API_BASE_URL!",
		"Token expired 300 seconds ago; token RS256 rejected; API key 401 Unauthorized",
	)
}
