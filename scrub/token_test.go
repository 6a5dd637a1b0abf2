package scrub_test

import (
	"testing"

	"github.com/clienterrors/clienterrors/scrub"
)

func TestLongToken(t *testing.T) {
	removes(t, scrub.Token,
		"No such session ⟦f81{{}}195484eb3c68c56814802bd60405e⟧",
		"got ⟦uwr{{}}9mGuDjrytwntzXWl0A+teKpAWZQ/r2+jkOMxrB/U=⟧ from server",
		"https://api.example.com/share/⟦fza{{}}73Cbx87_1YQqItYzyHRjgkoMDthz5N8r⟧/meta",
		"client ⟦abc8Q{{}}~dEf9.gH1-iJ2kL3mN4oP5qR6sT7uV8wXyZ⟧ refused",
		"UNREGISTERED for ⟦V9oSN5PqxWu:APA{{}}91bQBoBk1hqLLmEou2NYsfICiyN7oj⟧: gone",
		"licence ⟦ABCDE-12FGH-IJ3KL-MNO45-PQRS6-TUV78⟧ refused",
		"Device {⟦7C1E94AB-52FD-4B0A-9E63-D81F0A47C2B5⟧}, order-⟦54cd781b-11ba-4749-9cf9-d1727b1c39c0⟧",
		"cut at ⟦54cd781b-11ba-4749-9cf9-d172⟧...",
	)
}

func TestLongNamesStay(t *testing.T) {
	keeps(t,
		"convertUtf8ToBase64UrlEncodedSha256Digest failed",
		"(0 , _utils_api__WEBPACK_IMPORTED_MODULE_3__.getToken) is not a function",
		"Feature flag enable_new_checkout_flow_v2_2025_q1_rollout is unknown",
		"/products/samsung-galaxy-s24-ultra-5g-512gb-sm-s928b",
		"/blog/top-10-es2024-features-for-b2b-saas-i18n-a11y",
		"/de/datenschutzgrundverordnung-2018-zusammenfassung",
	)
}
