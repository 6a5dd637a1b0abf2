package scrub_test

import "testing"

func TestProseAfterASecretWordStays(t *testing.T) {
	keeps(t,
		"password must be at least 8 characters",
		"password: Password is required",
		"Invalid token: signature has expired",
		"Failed to reset password: user not found",
		"Failed to refresh token: AxiosError: timeout of 5000ms exceeded",
		"could not redeem auth code: context deadline exceeded",
		"Failed to execute 'add' on 'DOMTokenList': The token provided must not be empty.",
		"SyntaxError: Unexpected token: punc (})",
		"Passwort: Eingabe fehlt. Contraseña: debe tener 8 caracteres. 密码：不能为空",
		"Error: Invalid password:\n    at auth (https://a.example.com/app.js:1:2)",
	)
}
