package scrub

// The names of keys match the end of a key, in any case, and in the plural. A space stands
// for any separator or none. A name that starts with ^ has to start a word, so that
// pin covers cardPin but not spin.
const (
	passwordNames = `password, pass word, passwd, pwd, ^pw, ^pass, ^pword, ^psw, pswd, pass code, passkey, secret,
		^pin, ^otp, ^totp, ^hotp, ^cvc, ^cvv, ^csc, ^cvn, ^psk,
		security code, verification code, recovery code, backup code, access code, auth code, authorization code,
		one time code, mfa code, 2fa code, sms code, reset code, security answer, secret answer,
		passwort, passwörter, kennwort, kennwörter, geheimzahl, mot de passe, mots de passe, ^mdp, contraseña, contrasena,
		contrasenya, ^clave, senha, palavra passe, parola d'ordine, ^parola, ^parolă, wachtwoord, wachtwoorden,
		lösenord, losenord, passord, adgangskode, kodeord, salasana, lykilorð, hasło, haslo, hasła, ^heslo, ^geslo,
		jelszó, jelszo, lozinka, slaptažodis, ^parool, ^parole, şifre, şifresi, sifre, kata sandi, kata laluan, mật khẩu, mat khau,
		пароль, пароля, пароли, паролем, парола, лозинка, пин, пин код, κωδικός, κωδικός πρόσβασης, συνθηματικό,
		סיסמה, סיסמא, كلمة المرور, كلمة السر, كلمة مرور, رمز عبور, گذرواژه, पासवर्ड, পাসওয়ার্ড, รหัสผ่าน,
		密码, 密碼, 口令, 验证码, 驗證碼, パスワード, パスコード, 暗証番号, 비밀번호, 암호, 패스워드`
	passphraseNames = `pass phrase, mnemonic, seed phrase, recovery phrase`
	tokenNames      = `token, ^jwt, api key, private key, priv key, subscription key, secret key, access key, auth key, app key,
		application key, client key, consumer key, license key, licence key, master key, account key, admin key,
		service key, role key, signing key, encryption key, session key, shared key, ssh key, stream key, write key,
		functions key, secret key base, access key id, session id, sess id, sessid, ^csrf, ^xsrf, code verifier,
		client assertion, session identifier, session ticket, deploy key, server key, secure key, crypto key, hmac key,
		aes key, rsa key, jwt key, token key, sas key, pre shared key, developer key, integration key, webhook key, saml response, shared access signature, токен, トークン, 令牌, 密钥, 金鑰, 토큰, apiキー, 秘密鍵`
	sessionNames = `^auth, authentication, session, ^sess, ^sid, ^sig, signature, credential, ^cred, ^salt, ^hmac`
	// secretQualifiers may follow a name and leave it secret: password_confirmation.
	secretQualifiers = `confirmation, confirm, confirmed, repeat, again, retype, verify, new, old, current, plain, plaintext, raw,
		text, value, val, string, str, hash, digest, encrypted, enc, hex, base, pem, code, number, list, header, input, data,
		primary, secondary, backup, admin, for admin, temp, tmp, prev, previous, attempt, b64, base64, json, param,
		prod, production, live, test, dev, staging, provided, given, received, used, entered, is, was, ist, est, es,
		neu, alt, wiederholung, lautet, actuel, actual, atual, attuale, nova, nueva, nuova, antiga, anterior, confirmación,
		は, が, 是, 为, 為, 는, 은`
)

var (
	// counts come before "tokens" where it is a quantity.
	counts = words(`max min num total count prompt completion input output cached reasoning remaining used`)
	// tokenSenses come before "token" where it means no secret.
	tokenSenses = words(`unexpected expected design injection`)
	// authSchemes start the value of an Authorization header.
	authSchemes = words(`bearer basic token digest negotiate ntlm oauth apikey api-key key jwt dpop hawk hmac ssws bot
		sharedkey signature aws aws4-hmac-sha256 client-id splunk mac`)
	cookieAttributes = words("path domain expires max-age samesite priority")
	// nonValues stand where a value is missing or already hidden, or name its type.
	nonValues = words(`null undefined true false nil none nan fn function object string number boolean redacted filtered
		hidden masked empty missing required yes n/a array bigint symbol date integer int float double decimal str bool void unknown infinity invalid`)
	// factNames end a key that says something about a secret: token_type.
	factNames = words(`type kind name label url uri endpoint path file count length size limit usage version algorithm alg
		format standard address encoding model error status state reason policy strength expiry expires expiration at in ms ttl timeout
		field form page dialog modal screen component provider service context store handler`)
)
