package scrub_test

import (
	"testing"

	"github.com/clienterrors/clienterrors/scrub"
)

func TestNamedSecret(t *testing.T) {
	removes(t, scrub.Secret,
		`{"auth":"{\"idToken\":\"⟦abcd⟧\",\"loading\":false}"}`,
		"password=⟦$$$⟧ senhaAtual=⟦abcd⟧",
		"pass_phrase: ⟦open the pod bay doors⟧",
		"password=⟦a⟧ next=1",
		"password: ⟦sunshine⟧",
		"passphrase: ⟦correct horse battery staple⟧",
		"Server=db;Pwd=⟦a b c⟧;Timeout=30",
		`:password => "⟦x y⟧", [pin] => ⟦12⟧`,
		"user%5Bpassword%5D=⟦abcd⟧&x=1",
		"password%253D⟦abcd⟧%2526next%253D1",
		`{"newPassword":"⟦two \"quoted\" words⟧","cvc":⟦829⟧,"n":1}`,
		`"{\"api_key\":\"⟦abcd⟧\",\"n\":1}" and &quot;token&quot;:&quot;⟦abcd⟧&quot;`,
		`password="⟦abcd\" is still open⟧`,
		`{"plan":"demo","password":"⟦cut sho⟧`,
		`passcodes=⟦1a,2b⟧ api_keys: ⟦["a","b"]⟧ cookies: ⟦{"a":"b"}⟧ done`,
		"passwordConfirm=⟦a⟧ password2=⟦b⟧ SECRET_KEY_2025=⟦c⟧ DB_PASSWORD_EU=⟦hunter2⟧",
		"ASP.NET_SessionId=⟦abcd⟧ Ocp-Apim-Subscription-Key: ⟦abcd⟧",
		"password:\n  - ⟦abcd⟧\nplan: demo",
		"Mot de passe : ⟦soleil⟧, ПАРОЛЬ=⟦abcd⟧ ｐｗｄ＝⟦ａｂ⟧",
		"密码：⟦abc123⟧，请重试 パスワード「⟦さくら2024⟧」が違います",
	)
}

func TestKeysThatOnlyHoldASecretWordStay(t *testing.T) {
	keeps(t,
		"max_tokens=1024, prompt_tokens: 1200, tokenizer: cl100k_base, token_type=bearer",
		`{"password":null,"hasPassword":false,"authorized":"team","spinner":"dots","bypass":"cache"}`,
		"mutation Login($password: String!) expected { token: string }",
		"password === confirmPassword and token == null",
	)
}

func TestAValueRunsOnPastBracketsAfterAStrayOne(t *testing.T) {
	if got := scrub.New(scrub.Options{}).Clean(scrub.Message, "passcode=48261}&x[1]/rest failed", 0); got != "passcode=[secret] failed" {
		t.Errorf("got %q", got)
	}
}
