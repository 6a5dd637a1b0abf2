// What was typed stays in the page, and the app's own words stay in the report.
import assert from 'node:assert/strict'
import { test } from 'node:test'

const body = `<h1>Invoices</h1><input id="where"><input type="password"><div contenteditable></div><p></p>
<script>
  function type(selector, text) {
    document.querySelector(selector).focus()
    for (const key of text) document.execCommand(key === '\\n' ? 'insertParagraph' : 'insertText', false, key)
  }
  // The page repeats what is typed, and asks for suggestions at each key.
  const suggestions = []
  where.oninput = () => {
    document.querySelector('p').textContent = where.value
    if (where.value.length % 3 === 0) suggestions.push(fetch('/api/geocode/' + encodeURIComponent(where.value)))
  }
</script>`

export function typedRules(startVisit) {
  test('nothing that was typed leaves the page, in any spelling', async (t) => {
    const visit = await startVisit(t, { body })
    await visit.run(async () => {
      window.type('#where', '12 Rosebery Lane, Leeds')
      window.type('[type=password]', 'marigold')
      window.type('div', 'Dear all\nabout Zoë\nOkafor')
      await (0, eval)('Promise.all(suggestions)')
      document.body.replaceChildren()
      history.pushState(null, '', '/places/rosebery-lane')
      await clientErrors.report(new Error('marigold is not a valid choice for Okafor in LEEDS', { cause: 'zoe' }))
    })
    const [{ message, route, breadcrumbs }] = await visit.rows(1)
    assert.deepEqual([message, route], ['[personal] is not a valid choice for [personal] in [personal]', '/places/[personal]'])
    assert.ok(breadcrumbs.some(({ text }) => text === 'GET /api/geocode/[personal] 404'))
    assert.doesNotMatch(visit.site.posts[0].body, /Ros|Lane|Leeds|marigold|Okafor|zoe/i)
  })

  test("a word that the page used first stays, and so does a query's in a route or a fingerprint", async (t) => {
    const visit = await startVisit(t, { body, open: false })
    await visit.goto('/app?tab=orders')
    await visit.run(async () => {
      window.type('#where', 'invoices')
      history.pushState(null, '', '/shop/orders')
      await clientErrors.report(new Error('No invoices'), { fingerprint: ['orders'] })
    })
    const [{ message, route, fingerprint }] = await visit.rows(1)
    assert.deepEqual([message, route, fingerprint], ['No invoices', '/shop/orders', ['orders']])
  })
}
