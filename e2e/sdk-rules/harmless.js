// The app cannot tell that the SDK is there.
import assert from 'node:assert/strict'
import { join } from 'node:path'
import { test } from 'node:test'
import { bundle, until } from '../harness/index.js'

const messages = (rows) => rows.map(({ message }) => message).sort()

export function harmlessRules(startVisit) {
  test('a hung service holds one connection, also after timeouts, and loses nothing', async (t) => {
    const visit = await startVisit(t, { attributes: 'data-timeout-ms="200" data-retries="0"' })
    const { site } = visit
    site.serve('/api/cart', 'cart')
    site.outage = { hold: new Promise(() => {}) }
    await visit.run(() => {
      for (let i = 0; i < 8; i++) reportError(new Error(`crash ${i}`))
    })
    await until(() => site.posts.length >= 7)
    assert.equal(await visit.run(async () => (await fetch('/api/cart')).text()), 'cart')
    // The site may hear of a closed connection just after the next has opened.
    assert.ok(site.mostOpen <= 2, `${site.mostOpen} requests were open at once`)
    site.outage = undefined
    await visit.run(() => clientErrors.configure({ timeoutMs: 60_000 }))
    await visit.idle()
    assert.equal((await visit.settled(8)).length, 8)
  })

  test('a crash as the page is left arrives', async (t) => {
    const visit = await startVisit(t, { body: `<script>addEventListener('pagehide', () => reportError(new Error('last moment')))</script>` })
    await visit.tab.clear()
    assert.deepEqual((await visit.rows(1)).map(({ message, userId }) => [message, userId]), [['last moment', 'ada']])
  })

  test('wrappers from before and after the SDK are called, and a rejection stays unhandled', async (t) => {
    const wrapAll = `for (const [owner, name] of [[History.prototype, 'pushState'], [window, 'fetch'], [XMLHttpRequest.prototype, 'open'], [console, 'error']]) {
      const original = owner[name]
      owner[name] = function (...args) {
        if (!String(args[0]).includes('client-errors')) (window.calls ??= []).push(name)
        return original.apply(this, args)
      }
    }`
    const visit = await startVisit(t, { body: `<script>${wrapAll}</script>` })
    const seen = await visit.run((code) => {
      ;(0, eval)(code)
      history.pushState(null, '', '/cart')
      new XMLHttpRequest().open('GET', '/data')
      console.error('text')
      fetch('/data', { signal: AbortSignal.abort() })
      return new Promise((resolve) => addEventListener('unhandledrejection', ({ reason }) => resolve([...window.calls, reason.name])))
    }, wrapAll)
    assert.deepEqual(seen, ['pushState', 'pushState', 'open', 'open', 'error', 'error', 'fetch', 'fetch', 'AbortError'])
  })

  test('the snippet can run twice', async (t) => {
    const visit = await startVisit(t, { open: false })
    const crash = (message) => `<script>throw new Error('${message}')</script>`
    visit.page('/twice', visit.snippet + crash('between') + visit.snippet + crash('after'))
    await visit.goto('/twice')
    assert.deepEqual(messages(await visit.settled(2)), ['after', 'between'])
    assert.deepEqual([visit.site.posts.length, visit.site.sessions.length], [2, 1])
  })

  test('two micro-frontends each have a client, beside the snippet, and nothing is lost or doubled', async (t) => {
    const visit = await startVisit(t, { open: false })
    const sdk = join(import.meta.dirname, '../../sdk/browser/dist/index.js')
    for (const name of ['cart', 'search']) {
      visit.site.serve(`/${name}.js`, await bundle(`import { init } from ${JSON.stringify(sdk)}; window.${name} = init({ environment: '${name}' })`))
    }
    visit.page('/both', `${visit.snippet}<script>throw new Error('early')</script><script src="/cart.js"></script><script src="/search.js"></script>`)
    await visit.goto('/both')
    await visit.run(async () => {
      const logged = new Error('logged and captured')
      console.error(logged)
      window.cart.capture(logged)
      reportError(new Error('uncaught'))
      await window.search.report('by search')
      await window.search.flush()
      window.search.close()
      reportError(new Error('after search has gone'))
    })
    const rows = await visit.settled(5)
    assert.deepEqual(rows.map(({ message, environment, userId }) => [message, environment === 'search', userId]).sort(), [
      ['after search has gone', false, 'ada'],
      ['by search', true, 'ada'],
      ['early', false, 'ada'],
      ['logged and captured', false, 'ada'],
      ['uncaught', true, 'ada'],
    ])
    assert.equal(visit.site.posts.length, 5)
  })
}
