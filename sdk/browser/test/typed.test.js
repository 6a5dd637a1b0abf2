import assert from 'node:assert/strict'
import { test } from 'node:test'

let copies = 0

/** The remover of a page of its own, in which the values were typed key by key. */
async function afterTyping(...values) {
  const { rememberField, rememberQuery, typedValueRemover } = await import(`../dist/typed.js?${copies++}`)
  for (const value of values) {
    if (value.startsWith('https://')) rememberQuery(value)
    else for (let length = 1; length <= value.length; length++) rememberField({ type: 'text', value: value.slice(0, length) })
  }
  return typedValueRemover()
}

test('a typed value goes, however the app has written it', async () => {
  for (const [typed, text, expected] of [
    ['knee surgery', 'No results for knee surgery', 'No results for [personal]'],
    ['  Knee Surgery ', 'No results for "knee surgery".', 'No results for "[personal]".'],
    ['knee surgery', 'GET /search/knee%20surgery 500', 'GET /search/[personal] 500'],
    ['knee surgery', '/topics/knee-surgery', '/topics/[personal]'],
    ['knee surgery', 'No results for knee su', 'No results for [personal]'],
    ['knee surgery', "Cannot read properties of undefined (reading 'knee surgery')", "Cannot read properties of undefined (reading '[personal]')"],
    ['Marta', "Cannot read properties of null (reading 'Marta')", "Cannot read properties of null (reading '[personal]')"],
    ['diabetes', 'diabetes: no results', '[personal]: no results'],
    ['diabetes', "Nothing matching 'diabetes'", "Nothing matching '[personal]'"],
    ['diabetes', "Error loading 'diabetes'", "Error loading '[personal]'"],
    ['say "hi"\nto Zoë', '{"note":"say \\"hi\\"\\nto Zoë"}', '{"note":"[personal]\\n[personal]"}'],
    ['a long note about my health', 'Too long: a long note ab…', 'Too long: [personal]…'],
    ['p@$$(w0rd', 'Refused p@$$(w0rd twice', 'Refused [personal] twice'],
    ['田中', '田中さんが見つかりません', '[personal]さんが見つかりません'],
    ['Иван', 'Нет пользователя иван', 'Нет пользователя [personal]'],
    ['İzmir', 'İİ: no depot in İzmir today', 'İİ: no depot in [personal] today'],
    ['https://a.example/find?q=knee+surgery&page=2', 'Page 2 of knee surgery failed', 'Page 2 of [personal] failed'],
    ['https://a.example/#/find?q=m%C3%BCller', 'No Müller here', 'No [personal] here'],
  ]) {
    assert.equal((await afterTyping(typed))(text), expected)
  }
})

test('a typed word garbles neither code nor wording, and hides nothing from the service', async () => {
  for (const [typed, text] of [
    ['undefined', "Cannot read properties of undefined (reading 'name')"],
    ['name', "Cannot read properties of undefined (reading 'name')"],
    ['Cannot read', "Cannot read properties of undefined (reading 'name')"],
    ['cart', 'cart.items.map is not a function'],
    ['cart', 'can\'t access property "total", cart is undefined'],
    ['TypeError', 'TypeError: Failed to fetch'],
    ['500', 'Request failed with status code 500'],
    ['an', 'Not an order'],
    ['art', 'The cart has no article'],
    ['Checkout later', 'Checkout broke down'],
    ['username', 'GET /api/user 500'],
    ['checkout', '    at checkout (https://a.example/checkout.js:1:2)'],
    ['checkout', 'checkout@https://a.example/checkout.js:1:2'],
    ['password', 'password: hunter'],
    ['street', '{"street":"14 Larch Road"}'],
    ['lind', 'No account for marta.lind.x@corp.example'],
    ['https://a.example/login?next=/cart', '/cart'],
  ]) {
    assert.equal((await afterTyping(typed))(text), text)
  }
})

test('the longest value wins, and old values outlast much typing', async () => {
  const remove = await afterTyping('Marta', 'Marta Lind', 'word '.repeat(300))
  assert.equal(remove('Hello Marta Lind and Marta too'), 'Hello [personal] and [personal] too')
})
