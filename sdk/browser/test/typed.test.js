import assert from 'node:assert/strict'
import { test } from 'node:test'
import { removeEntered } from '../dist/personal.js'
import { shared } from '../dist/shared.js'
import { rememberAppWords, rememberField, rememberUrl } from '../dist/typed.js'

globalThis.location = new URL('https://a.example/')

function type(value) {
  const field = { type: 'text' }
  for (let length = 1; length <= value.length; length++) rememberField(field, value.slice(0, length))
}

/** Starts a page afresh, in which the values are typed key by key or URLs are visited, and gives its remover. */
function afterTyping(...values) {
  shared().own.clear()
  shared().entered.clear()
  for (const value of values) (value.startsWith('https://') ? rememberUrl : type)(value)
  return (text) => removeEntered(text, true)
}

test('a typed value goes, and so does a part of it', () => {
  for (const [typed, text, expected] of [
    ['knee surgery', 'No results for knee surgery', 'No results for [personal]'],
    ['  Knee Surgery ', 'No results for "knee surgery".', 'No results for "[personal]".'],
    ['12 Rose Lane, Leeds', 'GET /api/geocode/12%20Rose%20Lane,%20Leeds 500', 'GET /api/geocode/[personal] 500'],
    ['Marta Lind', 'No customer Lind', 'No customer [personal]'],
    ['Li Wu', 'Li Wu has no cart', '[personal] has no cart'],
    ['knee surgery', 'No results for knee su', 'No results for [personal]'],
    ['knee surgery', "Cannot read properties of undefined (reading 'Knee')", "Cannot read properties of undefined (reading '[personal]')"],
    ['knee surgery', "Cannot read properties of undefined (reading 'knee surgery')", "Cannot read properties of undefined (reading '[personal]')"],
    ['marigold', 'marigold is not a valid choice', '[personal] is not a valid choice'],
    ['diabetes', 'diabetes: no results', '[personal]: no results'],
    ['Dear all\nabout Zoë', '{"note":"Dear all\\nabout Zoë"}', '{"note":"[personal]\\n[personal]"}'],
    ['p@$$(w0rd', 'Refused p@$$(w0rd twice', 'Refused [personal] twice'],
    ['lind', 'No account for marta.lind.x@corp.example', 'No account for [personal]'],
    ['4829', 'Card 4829 1733 0000 1111 refused', 'Card [personal] refused'],
    ['田中', '田中さんが見つかりません', '[personal]さんが見つかりません'],
    ['İzmir', 'İİ: no depot in İzmir today', 'İİ: no depot in [personal] today'],
    ['https://a.example/find?q=knee+surgery&page=2', 'Page 2 of knee surgery failed', 'Page 2 of [personal] failed'],
    ['https://a.example/#/find?q=m%C3%BCller', 'No Müller here', 'No [personal] here'],
  ]) {
    assert.equal(afterTyping(typed)(text), expected)
  }
})

test('whatever is typed goes, however the app has written it', () => {
  const words = ['Rose', 'Åsa', 'Müller', 'Zoë', 'Иван', 'Νίκος', 'Nguyễn', '田中', '김철수', 'محمد', '90210', 'x7Kq2']
  const asciiJSON = (text) => JSON.stringify(text).slice(1, -1).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
  const spellings = [
    (text) => text.toUpperCase(),
    (text) => text.normalize('NFD').replace(/[\u0300-\u036f]/g, '').normalize().toLowerCase().replace(', ', '-'),
    (text) => text.replaceAll(' ', '_'),
    (text) => String(new URLSearchParams({ '': text })).slice(1),
    (text) => encodeURIComponent(encodeURIComponent(text)),
    encodeURIComponent,
    encodeURI,
    asciiJSON,
  ]
  for (const first of words) {
    for (const second of words) {
      const remove = afterTyping(`${first}, ${second}`)
      for (const spell of spellings) {
        for (const part of [`${first}, ${second}`, first, second]) assert.equal(remove(`See /x/${spell(part)}/y`), 'See /x/[personal]/y', `${spell(part)} by ${spell}`)
      }
    }
  }
})

test('a typed word garbles neither code nor wording, and hides nothing from the service', () => {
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
    ['username', 'GET /api/user 500'],
    ['checkout', '    at checkout (https://a.example/checkout.js:1:2)'],
    ['checkout', 'checkout@https://a.example/checkout.js:1:2'],
    ['password', 'password: hunter'],
    ['street', '{"street":"14 Larch Road"}'],
    ['https://a.example/login?next=/cart', '/cart'],
    ['https://a.example/shop/orders?tab=orders', 'No orders in /shop/orders'],
  ]) {
    assert.equal(afterTyping(typed)(text), text)
  }
})

test("a word is the app's own only if the page used it first", () => {
  const remove = afterTyping('https://a.example/invoices', 'invoices Marta')
  rememberAppWords('/customers/Marta')
  assert.equal(remove('No invoices in /customers/Marta'), 'No invoices in /customers/[personal]')
})

test('half a word counts once the page has sent it', () => {
  const remove = afterTyping()
  const field = { type: 'text' }
  rememberField(field, 'Ros')
  rememberAppWords('/suggest/Ros')
  rememberField(field, 'Rose')
  assert.equal(remove('/suggest/Ros'), '/suggest/[personal]')
})

test('old values outlast much typing', () => {
  const remove = afterTyping('Marta Lind', Array.from({ length: 300 }, (_, index) => `word${index}`).join(' '))
  assert.equal(remove('Hello Marta Lind and Marta too'), 'Hello [personal] and [personal] too')
})
