// That the service does no worse with a redacted text is tested against the real service, in e2e/sdk-privacy.test.js.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { redact } from '../dist/redact.js'
import { cut } from '../dist/util.js'

test('plain secrets are masked, and keep their form', () => {
  for (const [text, expected] of [
    ['password=hunter2 next', 'password=qqqqqq0 next'],
    ['{"apiKey":"marigolds","n":1}', '{"apiKey":"qqqqqqqqq","n":1}'],
    ['GET /find?q=knee%20pain&page=2 failed', 'GET /find?q=qqqq%20qqqq&page=0 failed'],
    ['at f (https://a.example/app.js?v=7:1:2345)', 'at f (https://a.example/app.js?v=0:1:2345)'],
    ['postgres://ada:pw1@db/shop', 'postgres://qqq:qq0@db/shop'],
    ['No account for ada.byron@example.org.', 'No account for qqq.qqqqq@qqqqqqq.qqq.'],
  ]) {
    assert.equal(redact(text, []), expected)
  }
})

test('what only resembles a secret stays', () => {
  for (const text of [
    "Unexpected token: '<'",
    'Unexpected token: h1',
    'Invalid token: expired',
    'password=undefined',
    "Nothing matches '#cart[data-id=5]'",
    'icon@2x.png render@app.js react@19.0.0-rc.1',
    'visit https://react.dev/errors/31?args[]=object%20with%20keys for more',
    'visit https://reactjs.org/docs/error-decoder.html?invariant=31&args[]=object for more',
  ]) {
    assert.equal(redact(text, []), text)
  }
})

test("the value of one of the app's own keys goes whole", () => {
  for (const [text, expected] of [
    ['{"member_no":7391,"n":1}', '{"member_no":[secret],"n":1}'],
    ['{"member_no":"a \\"b\\" c","n":1}', '{"member_no":"[secret]","n":1}'],
    ['"{\\"member_no\\":\\"a b\\"}"', '"{\\"member_no\\":\\"[secret]\\"}"'],
    ['{"member_no":{"old":"a","new":"b"},"n":1}', '{"member_no":[secret],"n":1}'],
    ['{"member_no":{"old":{"a":1},"new":"b"}}', '{"member_no":[secret]'],
    ['memberNo: blue and more', 'memberNo: [secret] and more'],
    ["MEMBER-NO => 'it\\'s mine' next", "MEMBER-NO => '[secret]' next"],
    ['member_no=1&pin=2', 'member_no=[secret]&pin=2'],
    ['a(b=1', 'a(b=[secret]'],
    ['member_no=null', 'member_no=null'],
  ]) {
    assert.equal(redact(text, ['member_no', 'a(b']), expected)
  }
})

test('a cut never leaves the start of an address, and a blob does not crowd out the text after it', () => {
  for (let pad = 7950; pad < 8000; pad++) {
    assert.doesNotMatch(redact(cut(`${'.'.repeat(pad)} mira.okafor@example.com ${'and more '.repeat(20)}`), []), /mira/)
  }
  assert.match(cut(`data:image/png;base64,${'A'.repeat(50_000)} is too large`), /is too large$/)
})
