// A crash that the user sees arrives.
import assert from 'node:assert/strict'
import { test } from 'node:test'

const announcements = `<script>
  function announce() {
    dispatchEvent(Object.assign(new Event('vite:preloadError'), { payload: new Error('missing chunk') }))
    dispatchEvent(new CustomEvent('unhandledrejection', { detail: { reason: new Error('from a library') } }))
    const frame = document.documentElement.appendChild(document.createElement('iframe'))
    console.error('Saving failed:', new frame.contentWindow.RangeError('from another realm'))
    const rendered = new Error('while rendering')
    console.error(rendered)
    console.error('React Router caught the following error during render', rendered, { componentStack: '\\n    at Cart' })
  }
</script>`

export function captureRules(startVisit) {
  for (const [when, early] of [['before', '<script>announce()</script>'], ['after', '']]) {
    test(`what frameworks and libraries announce arrives, ${when} the SDK has loaded`, async (t) => {
      const visit = await startVisit(t, { body: announcements + early })
      if (!early) await visit.run(() => window.announce())
      const rows = await visit.settled(4)
      assert.deepEqual(rows.map(({ message, scope, errorName, componentStack }) => [message, scope, errorName, componentStack?.trim()]).sort(), [
        ['from a library', 'unhandledrejection', 'Error', undefined],
        ['from another realm', 'console.error', 'RangeError', undefined],
        ['missing chunk', 'vite:preloadError', 'Error', undefined],
        ['while rendering', 'console.error', 'Error', 'at Cart'],
      ])
    })
  }

  test('a stack arrives whole, with its cause', async (t) => {
    const visit = await startVisit(t, { open: false, body: '<script src="/pay.js"></script>' })
    visit.site.serve('/pay.js', `function total(cart) { return cart.lines.length }
      function pay() { try { total({}) } catch (cause) { throw new Error('unpaid', { cause }) } }
      setTimeout(pay)`)
    await visit.goto('/app')
    const [{ id, stack }] = await visit.rows(1)
    assert.match(stack, /^Error: unpaid\n.*pay.*pay\.js:2:\d+[^]*Caused by: TypeError: .*\n.*total.*pay\.js:1:\d+/)
    const { frames } = await visit.admin.get(`/${id}`)
    assert.deepEqual([frames[0].function, frames[0].line], ['pay', 2])
  })

  test('typing takes no place of an early crash, and each early report that is called queued arrives', async (t) => {
    const visit = await startVisit(t, { open: false, body: '<textarea></textarea>' })
    let resume
    visit.site.outage = { hold: new Promise((resolve) => (resume = resolve)) }
    await visit.tab.goto(`${visit.site.origin}/app`)
    const results = await visit.run(() => {
      const field = document.querySelector('textarea')
      for (const key of `${'lorem '.repeat(300)}Uppsala`) {
        field.value += key
        field.dispatchEvent(new Event('input'))
      }
      field.remove()
      reportError(new Error('No depot in Uppsala'))
      return Promise.all(Array.from({ length: 27 }, (_, index) => clientErrors.report(`early ${index}`)))
    })
    visit.site.outage = undefined
    resume()
    assert.deepEqual(results, [...Array(25).fill({}), { accepted: false }, { accepted: false }])
    const rows = await visit.settled(0)
    assert.deepEqual(rows.map(({ message }) => message).sort(), ['No depot in [personal]', ...Array.from({ length: 25 }, (_, index) => `early ${index}`)].sort())
  })
}
