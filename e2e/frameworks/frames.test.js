// A page and its same-origin frames, each with the snippet, as the manual says.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { snippet, startSite, until } from '../harness/index.js'
import { frameworkSuite, messagesOf, settle } from './rig.js'

const suite = frameworkSuite()

const documentOf = (name) => `<!doctype html>${snippet('data-app="frames"')}
  <input aria-label="name"><button onclick="throw new Error('The ${name} cannot greet ' + document.querySelector('input').value)">crash</button>`

test('a page and its frames report each crash once, and count as one session', async (t) => {
  const site = await startSite()
  t.after(site.stop)
  site.serve('/frame', documentOf('frame'))
  const srcdoc = documentOf('srcdoc').replaceAll('&', '&amp;').replaceAll('"', '&quot;')
  site.serve('/', `${documentOf('page')}<iframe src="/frame"></iframe><iframe srcdoc="${srcdoc}"></iframe>`)
  const { page, stored } = await suite.open(t, await suite.proxy(t, site.origin))

  for (const frame of page.frames()) {
    await frame.getByLabel('name').fill('Quillon Marsh')
    await frame.getByRole('button').click()
    await settle(frame)
  }
  assert.deepEqual(messagesOf(await stored(3)), ['frame', 'page', 'srcdoc'].map((name) => `The ${name} cannot greet [personal]`))

  const admin = await suite.service.user({ admin: true })
  const release = await until(async () => (await admin.get('/releases?app=frames')).items.find(({ crashFreeRate }) => crashFreeRate === 0), 'the crashed session')
  assert.equal(release.sessions, 1)
})
