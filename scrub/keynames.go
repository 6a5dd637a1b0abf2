package scrub

// keyKind says what a key's value is, which decides how it is told from prose.
type keyKind uint8

// Rules compare kinds, so their order matters. Among the personal kinds, and among the
// secret ones after them, a later kind is surer to name something private.
const (
	notKey keyKind = iota
	// qualifier may follow a name and leave it secret: password_confirmation.
	qualifier

	// inputKey, such as "value", holds what a user entered if it is part of a validator's error.
	inputKey
	// positionKey, such as "location", is personal if it holds coordinates.
	positionKey
	// longNumberKey, such as "mobile", is personal if it holds several digits.
	longNumberKey
	// nameKey, such as "name" or "owner", is personal if it holds what looks like a person's name.
	nameKey
	// accountKey, such as "login", is personal if it holds what looks like a user name.
	accountKey
	// numberKey names a phone number, postcode, date, document number or coordinate.
	numberKey
	// addressKey names a postal address, unless it holds a machine's.
	addressKey
	// displayNameKey names a person, unless it names a component.
	displayNameKey
	userNameKey
	// rejectedKey holds what a validator refused.
	rejectedKey
	// personKey names a person or their town. It is the last of the personal kinds.
	personKey

	// innerKey has a secret name in its middle, as DB_PASSWORD_EU has, so its value has to look like a password.
	innerKey
	// weakKey often names something else, so its value has to look random.
	weakKey
	// schemeKey is followed by a space and a credential.
	schemeKey
	// tokenKey names a value that a machine made, so a plain word after it is prose.
	tokenKey
	// passwordKey names a value that a person chose, which may be any word.
	passwordKey
	authorizationKey
	cookieKey
	// customKey is one of Options.Keys.
	customKey
)

func (k keyKind) isPersonal() bool { return k > qualifier && k <= personKey }

// removedAs is the Kind that the value of such a key is.
func (k keyKind) removedAs() Kind {
	if k.isPersonal() {
		return Personal
	}
	return Secret
}

// secretKeyNames match the end of a key, in any case, and in the plural. A space stands
// for any separator or none. A name that starts with ^ has to start a word, so that
// pin covers cardPin but not spin.
var secretKeyNames = map[keyKind]string{
	passwordKey: `password, pass word, passwd, pwd, ^pw, ^pass, ^pword, ^psw, pswd, pass phrase, pass code, passkey, secret,
		^pin, ^otp, ^totp, ^hotp, ^cvc, ^cvv, ^csc, ^cvn, ^psk, mnemonic, seed phrase, recovery phrase,
		security code, verification code, recovery code, backup code, access code, auth code, authorization code,
		one time code, mfa code, 2fa code, sms code, reset code, security answer, secret answer,
		passwort, passwörter, kennwort, kennwörter, geheimzahl, mot de passe, mots de passe, ^mdp, contraseña, contrasena,
		contrasenya, ^clave, senha, palavra passe, parola d'ordine, ^parola, ^parolă, wachtwoord, wachtwoorden,
		lösenord, losenord, passord, adgangskode, kodeord, salasana, lykilorð, hasło, haslo, hasła, ^heslo, ^geslo,
		jelszó, jelszo, lozinka, slaptažodis, ^parool, ^parole, şifre, şifresi, sifre, kata sandi, kata laluan, mật khẩu, mat khau,
		пароль, пароля, пароли, паролем, парола, лозинка, пин, пин код, κωδικός, κωδικός πρόσβασης, συνθηματικό,
		סיסמה, סיסמא, كلمة المرور, كلمة السر, كلمة مرور, رمز عبور, گذرواژه, पासवर्ड, পাসওয়ার্ড, รหัสผ่าน,
		密码, 密碼, 口令, 验证码, 驗證碼, パスワード, パスコード, 暗証番号, 비밀번호, 암호, 패스워드`,
	tokenKey: `token, ^jwt, api key, private key, priv key, subscription key, secret key, access key, auth key, app key,
		application key, client key, consumer key, license key, licence key, master key, account key, admin key,
		service key, role key, signing key, encryption key, session key, shared key, ssh key, stream key, write key,
		functions key, secret key base, access key id, session id, sess id, sessid, ^csrf, ^xsrf, code verifier,
		client assertion, session identifier, session ticket, deploy key, server key, secure key, crypto key, hmac key,
		aes key, rsa key, jwt key, token key, sas key, pre shared key, developer key, integration key, webhook key, saml response, shared access signature, токен, トークン, 令牌, 密钥, 金鑰, 토큰, apiキー, 秘密鍵`,
	weakKey:          `^auth, authentication, session, ^sess, ^sid, ^sig, signature, credential, ^cred, ^salt, ^hmac`,
	authorizationKey: `authorization, authorisation, auth header`,
	cookieKey:        `cookie`,
	schemeKey:        `^bearer, ^basic`,
	qualifier: `confirmation, confirm, confirmed, repeat, again, retype, verify, new, old, current, plain, plaintext, raw,
		text, value, val, string, str, hash, digest, encrypted, enc, hex, base, pem, code, number, list, header, input, data,
		primary, secondary, backup, admin, for admin, temp, tmp, prev, previous, attempt, b64, base64, json, param,
		prod, production, live, test, dev, staging, provided, given, received, used, entered, is, was, ist, est, es,
		neu, alt, wiederholung, lautet, actuel, actual, atual, attuale, nova, nueva, nuova, antiga, anterior, confirmación,
		は, が, 是, 为, 為, 는, 은`,
}

var (
	// counts come before "tokens" where it is a quantity or a matter of syntax.
	counts = words(`max min num total count prompt completion input output cached reasoning remaining used design unexpected expected`)
	// authSchemes start the value of an Authorization header.
	authSchemes = words(`bearer basic token digest negotiate ntlm oauth apikey api-key key jwt dpop hawk hmac ssws bot
		sharedkey signature aws aws4-hmac-sha256 client-id splunk mac`)
	cookieAttributes = words("path domain expires max-age samesite priority")
	// nonValues stand where a value is missing or already hidden.
	nonValues = words(`null undefined true false nil none nan fn function object string number boolean redacted filtered
		hidden masked empty missing required yes`)
	// factNames end a key that says something about a secret: token_type.
	factNames = words(`type kind name label url uri endpoint path file count length size limit usage version algorithm alg
		format standard address encoding model error status state reason policy strength expiry expires expiration at in ms ttl timeout
		field form page dialog modal screen component provider service context store handler`)
	// fieldNames follow a secret name in a list of fields, which is no header pair.
	fieldNames = words(`email username user login name password token phone id`)
)
