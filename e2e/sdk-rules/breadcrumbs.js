// Breadcrumbs are true, and tell steps apart.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { startSite } from '../harness/index.js'

/** Reports, and gives the breadcrumbs that were stored. */
async function trailOf(visit) {
  await visit.run(() => clientErrors.report('done'))
  const [{ breadcrumbs }] = await visit.rows(1)
  return breadcrumbs.map(({ text }) => text)
}

export function breadcrumbRules(startVisit) {
  test("beacons and polling push out neither the click nor the app's failure, and another site's request has its host", async (t) => {
    const analytics = await startSite()
    t.after(analytics.stop)
    const collect = analytics.serve('/collect', '', { 'access-control-allow-origin': '*' }).replace('127.0.0.1', 'localhost')
    const visit = await startVisit(t, { body: '<button id="pay"></button>' })
    visit.site.serve('/api/poll', '')
    await visit.run(async (url) => {
      document.querySelector('#pay').click()
      await fetch('/api/pay', { method: 'POST' })
      for (let i = 0; i < 16; i++) await Promise.all([fetch(url, { method: 'POST', mode: 'no-cors' }), fetch(url, { method: 'POST' }), fetch('/api/poll')])
    }, collect)
    assert.deepEqual([...new Set(await trailOf(visit))].sort(), ['/app', 'GET /api/poll 200', 'POST /api/pay 404', `POST ${collect} 200`, 'button#pay'])
  })

  test('requests from before the SDK had loaded are there, and one that was never sent is not', async (t) => {
    const body = `<script>
      const kept = fetch
      const reused = new XMLHttpRequest()
      const send = (path) => new Promise((resolve) => {
        reused.open('GET', '/never-sent')
        reused.open('PUT', path)
        reused.onloadend = resolve
        reused.send()
      })
      const booted = fetch('/api/boot').then(() => send('/api/early'))
    </script>`
    const visit = await startVisit(t, { body })
    await visit.run(() => (0, eval)(`booted.then(() => send('/api/late')).then(() => kept('/api/kept')).then(() => {})`))
    assert.deepEqual(await trailOf(visit), ['/app', 'GET /api/boot 404', 'PUT /api/early 404', 'PUT /api/late 404', 'GET /api/kept 404'])
  })

  test("a control has its name from the app's code, and never from a user's text", async (t) => {
    const utilities = 'class="inline-flex items-center gap-2 rounded px-4"'
    const body = `<nav id="tools"><button ${utilities}>Cut</button><button id=":r5:" class="px-4 hover:underline">Paste</button></nav>
      <button data-testid="save" ${utilities} aria-label="Marta"></button><user-card name="Marta" class="card"></user-card>`
    const visit = await startVisit(t, { body })
    await visit.run(() => document.querySelectorAll('button,user-card').forEach((element) => element.click()))
    assert.deepEqual(await trailOf(visit), ['/app', 'nav#tools button:nth-child(1)', 'nav#tools button:nth-child(2)', 'button[data-testid=save]', 'user-card.card'])
  })
}
