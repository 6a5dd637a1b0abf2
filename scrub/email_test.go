package scrub_test

import (
	"testing"

	"github.com/clienterrors/clienterrors/scrub"
)

func TestEmail(t *testing.T) {
	removes(t, scrub.Email,
		"no account for ⟦mira.okafor+shop@mail.example.org⟧.",
		"Invite failed for <⟦JUNE@EXAMPLE.NET⟧>, <⟦p_ruiz77@corp.example.com⟧>",
		"Key (email)=(⟦dara.o'quillan@example.com⟧) exists",
		`⟦"bob smith"@example.com⟧ is not valid`,
		"to=⟦kim@163.com⟧&cc=⟦jo@2x.example.com⟧",
		"user.email=⟦ana@example.com⟧ and ⟦ana.ruiz=work@lists.example.com⟧",
		"⟦ann@example.md⟧ and ⟦root@[192.0.2.1]⟧ and ⟦lee@intranet⟧",
		"/lookup/⟦ines%40example.com⟧/⟦oskar%2540example.org⟧",
		`⟦freya\u0040example.com⟧ ⟦kofi&#64;example.net⟧ ⟦ida&commat;example&period;org⟧`,
		"⟦jürgen.weißhaupt@bücher.example⟧ ⟦василиса@почта.example⟧ ⟦用户@例子.中国⟧",
		"ユーザー⟦haruka＠example.com⟧が見つかりません",
		"avatars/⟦ana@example.com⟧.png",
		"sent to ⟦bob@exam⟧…",
		"    at ⟦bob@example.com⟧ (https://a.example.com/a.js:1:2)",
		"Import failed at ⟦petra@example.com⟧:12:7",
	)
}

func TestWhatIsNoEmail(t *testing.T) {
	keeps(t,
		"@scope/pkg@latest, lodash@^4.17.21, vue@3, left-pad@1.x, actions/checkout@v4",
		"image@3x.webp sprite@1.5x.png bg@2x-dark.jpg",
		"Unknown at-rule @tailwind, decorator @Input() or @click.prevent",
		"user.name@https://a.example.com/b.js:1:2\nsecret@app.js:1:2\nforEach@[native code]",
	)
}
