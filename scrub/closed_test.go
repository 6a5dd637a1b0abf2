package scrub_test

import (
	"fmt"
	"math/big"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/scrub"
)

// The rules by which the scrubber fails closed, each over generated keys, values and syntaxes.

var (
	secretKeys   = strings.Fields(`password newPassword db_pwd pin passphrase apiKey X-Api-Key access_token token client_secret Authorization cookie пароль 密码`)
	personalKeys = strings.Fields(`firstName last_name city username phone zip dob street passport_no nachname фамилия 姓名 rejectedValue`)
	// disguises are words by which a value may pass for prose, code or no value at all.
	disguises = strings.Fields(`too long must not be is required invalid Blank Nan null undefined true false none string REDACTED *** 42 0 404
		Error TypeError expired the a Bearer 2025-03-14 v1.2.3 ${x} <token> [object Object] n/a onClick ERR_NETWORK , } ] : = ! ungültig 必須`)
	quotedSyntaxes = []string{
		`{"%s":"%s"}`, `{"id":7,"%s": "%s","version":3}`, `{'%s': '%s'}`, `{ %s: '%s' }`, `%s="%s"`, "%s = `%s`", `'%s' => '%s'`,
		`{\"%s\":\"%s\"}`, `%%22%s%%22%%3A%%22%s%%22`, `{&quot;%s&quot;:&quot;%s&quot;}`, `User(%s='%s', age=4)`, `%s: Some("%s")`,
		`<user %s="%s"/>`, `<%[1]s>%[2]s</%[1]s>`, `{"field":"%s","value":"%s"}`, `run --%s "%s"`, `%s: “%s”`,
		`%s = """%s"""`, `%s=r"%s"`, `%s = @"%s"`, `Map { "%s" → "%s" }`,
	}
)

func (d dice) disguised() string {
	words := make([]string, 1+d.IntN(4))
	for i := range words {
		words[i] = d.pick(disguises...)
	}
	return strings.Join(words, " ")
}

func TestAQuotedValueUnderAKeyGoesWhateverItSays(t *testing.T) {
	d, own := newDice(), scrub.New(scrub.Options{Keys: []string{"diagnosis", "key"}})
	for placeholder, keys := range map[string][]string{"[secret]": append(secretKeys, "diagnosis", "sortKey"), "[personal]": personalKeys} {
		for range 10_000 {
			key, syntax, value := d.pick(keys...), d.pick(quotedSyntaxes...), d.disguised()
			text, want := fmt.Sprintf(syntax, key, value), fmt.Sprintf(syntax, key, placeholder)
			if got := own.Clean(scrub.Message, text, 0); got != want && got != fmt.Sprintf(syntax, key, "[number]") {
				t.Fatalf("\n  in: %s\n got: %s\nwant: %s", text, got, want)
			}
			if got := own.CleanTag(key, "a "+value, 0, nil); got != placeholder {
				t.Fatalf("the tag %s=a %s became %s", key, value, got)
			}
		}
	}
}

func TestAQuotedValueOfSeveralLinesGoesAndAFrameAfterACutOneStays(t *testing.T) {
	d := newDice()
	for range 2000 {
		key, value := d.pick(secretKeys...), d.disguised()+d.pick("\n", "\nsee https://a.example\n")+d.disguised()
		removes(t, scrub.Secret, fmt.Sprintf(`{"%s":"⟦%s⟧","n":1}`, key, value),
			fmt.Sprintf("%s: \"⟦cut sho⟧\n%s", key, d.pick(`    at Map["get"] (a.js:1:2)`, `f["a"]@https://a.example/a.js:1:2`, `next "line"`)))
	}
}

func TestAnEmptyValueANullAndABooleanStay(t *testing.T) {
	for _, key := range append(secretKeys, personalKeys...) {
		for _, value := range []string{`""`, "[]", "{}", "null", "true", "false"} {
			keeps(t, fmt.Sprintf(`{"%s":%s,"n":1}`, key, value), fmt.Sprintf(`{ %s: %s }`, key, value))
		}
	}
}

func TestUnderAnAmbiguousKeyOnlyCodeStays(t *testing.T) {
	d := newDice()
	for range 2000 {
		key := d.pick("name", "owner", "author", "user", "displayName", "address", "nombre")
		value := d.pick("Ana Ruiz", "anna", "Blank", "Nan", "ana-ruiz", "AnaRuiz", "McDonald", "Ольга", "jdoe88", "a "+d.disguised())
		syntax := d.pick(quotedSyntaxes[:12]...)
		cleansTo(t, scrub.Message, fmt.Sprintf(syntax, key, value), fmt.Sprintf(syntax, key, "[personal]"))
		keeps(t, fmt.Sprintf(syntax, "name", d.pick("ChunkLoadError", "account-settings", "useCartTotals", "ERR_NETWORK", "cart/addItem", "email")))
	}
}

func TestTheValueOfAnOwnKeyGoesUnquotedToo(t *testing.T) {
	d, own := newDice(), scrub.New(scrub.Options{Keys: []string{"diagnosis"}})
	for range 5000 {
		value := d.pick("type 2 diabetes", "is required", "none", "true", "not found, see notes", "Error in St. John's ward", "404", "must be 8 characters", "感冒")
		syntax := d.pick("%s: %s", "%s=%s", "%s = %s\nnext line", "{ %s: %s }", "%s: %s, plan: pro", "%s=%s plan=pro", "%s=%s&plan=pro", "(%s: %s)", "%s is %s", "%s\t%s", "%s - %s")
		key := d.pick("diagnosis", "Diagnosis", "primaryDiagnosis", "X-Diagnosis", "diagnosis_text")
		if got, want := own.Clean(scrub.Message, fmt.Sprintf(syntax, key, value), 0), fmt.Sprintf(syntax, key, "[secret]"); got != want {
			t.Fatalf("%s\n got: %s\nwant: %s", value, got, want)
		}
	}
}

func TestAnOwnKeyCountsWithinALongerKey(t *testing.T) {
	own := scrub.New(scrub.Options{Keys: []string{"diagnosis"}})
	for text, want := range map[string]string{
		`{"diagnosis_notes":"bad flu"}`: `{"diagnosis_notes":"[secret]"}`,
		"lastDiagnosisSummary: bad flu": "lastDiagnosisSummary: [secret]",
		"diagnosis_count=2":             "diagnosis_count=2",
	} {
		if got := own.Clean(scrub.Message, text, 0); got != want {
			t.Errorf("%s became %s", text, got)
		}
	}
}

func TestUnderASessionOrEmailKeyOnlyCodeStays(t *testing.T) {
	removes(t, scrub.Secret, `{"auth":"⟦opensesame⟧","credential":"⟦sunshine⟧","salt":"⟦pepper⟧"}`)
	removes(t, scrub.Personal, `{"email":"⟦ana.ruiz⟧","billingEmail":"⟦ana at example dot org⟧"}`)
	keeps(t, `{"credentials":"include"} {"credentials":"same-origin"} {"auth":"none"}`, `{"email":["has already been taken"]}`, "email: is required")
}

func TestAColumnsValueGoesInAnyLanguage(t *testing.T) {
	d := newDice()
	for range 2000 {
		syntax := d.pick("Key %s already exists.", `Ключ "%s" уже существует.`, "キー%sはすでに存在します。", "Klucz %s już istnieje. (SQLSTATE 23505)", "%s")
		column := d.pick("(title)", "(a, b)", `("Title")`, "(lower(title::text))", "(заголовок)")
		value := d.pick("Ольга Верескова", "a (b) c", "smile :) now", "x, y", "line\nbreak", "is required", "7")
		cleansTo(t, scrub.Message, fmt.Sprintf(syntax, column+"=("+value+")"), fmt.Sprintf(syntax, column+"=([personal])"))
	}
}

func TestASegmentThatIsATextGoes(t *testing.T) {
	d := newDice()
	for range 2000 {
		text := d.pick("12", "Rose", "St.", "Müller", "東京") + d.pick(" ", ", ", ",", "'", " & ", "+") + d.pick("Lane", "a/b c", "Leeds", "7")
		path := d.pick("/api/geocode/%s", "/find/%s/results", "/a#/b/%s")
		segment := d.pick(url.PathEscape(text), url.QueryEscape(text), url.PathEscape(url.PathEscape(text)))
		cleansTo(t, scrub.Route, fmt.Sprintf(path, segment), fmt.Sprintf(path, "[personal]"))
		request := d.pick("GET %s 404", "Failed to fetch https://a.example%s.")
		path = fmt.Sprintf(request, path)
		cleansTo(t, scrub.Message, fmt.Sprintf(path, segment), fmt.Sprintf(path, "[personal]"))
	}
	for _, route := range []string{"/users/:id", "/shop/[slug]", "/(shop)/%5Bid%5D", "/wiki/%E6%9D%B1%E4%BA%AC", "/app#!/cart", "/trpc/cart.get,user.me"} {
		cleansTo(t, scrub.Route, route, route)
	}
	removes(t, scrub.Personal, "GET /ask/⟦why%3F⟧ 404", "GET /find/⟦tag%3Aflu⟧ 404")
	keeps(t, "Accept: text/html,application/xml", "    at f (file:///C:/Program%20Files/My%20App/main.js:1:2)")
}

func TestAnIBANGoesWhole(t *testing.T) {
	d := newDice()
	for range 2000 {
		country, account := d.pick("FR", "GB", "MT", "NO"), d.text(digits, 7)+d.text(digits+"ABCMXZ", 4+d.IntN(19))
		var decimal string
		for _, r := range account + country + "00" {
			value, _ := strconv.ParseInt(string(r), 36, 0)
			decimal += fmt.Sprint(value)
		}
		number, _ := new(big.Int).SetString(decimal, 10)
		iban := fmt.Sprintf("%s%02d%s", country, 98-number.Mod(number, big.NewInt(97)).Int64(), account)
		separator := d.pick("", " ", "-")
		for i := (len(iban) - 1) / 4 * 4; i > 0; i -= 4 {
			iban = iban[:i] + separator + iban[i:]
		}
		if got := scrubber.Clean(scrub.Message, "Sent to "+d.pick(iban, strings.ToLower(iban))+", failed", 0); got != "Sent to [number], failed" && got != "Sent to [token], failed" {
			t.Fatalf("%s became %s", iban, got)
		}
	}
}
