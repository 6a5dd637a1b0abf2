package scrub_test

import (
	"testing"

	"github.com/clienterrors/clienterrors/scrub"
)

func TestPrivateKey(t *testing.T) {
	removes(t, scrub.Secret,
		"-----BEGIN OPENSSH PRI{{}}VATE KEY-----\n⟦b3BlbnNzaC1r\nabcd⟧\n-----END OPENSSH PRIVATE KEY----- failed",
		`{"pem":"-----BEGIN RSA PRI{{}}VATE KEY-----\n⟦BbU7rbZm\nO5/N9⟧\n-----END RSA PRIVATE KEY-----"}`,
		"-----BEGIN EC PRI{{}}VATE KEY-----\n⟦U84iYYmzlq1X⟧\n    at load (a.js:1:2)",
	)
}
