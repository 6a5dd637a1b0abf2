import assert from 'node:assert/strict'
import { test } from 'node:test'
import { until } from '../harness/index.js'

const started = ({ sessions }) => sessions.filter((session) => session.started).map(({ appVersion }) => appVersion)
const firstCrashes = ({ posts }) => posts.map(({ body }) => JSON.parse(body)).filter(({ firstCrash }) => firstCrash).map(({ message }) => message)

export function sessionRules(startVisit) {
  test("a tab's visit is one session for each release, and crashes once", async (t) => {
    const visit = await startVisit(t)
    await visit.run(() => {
      history.pushState(null, '', '/cart')
      document.documentElement.click()
    })
    await visit.idle()
    assert.equal(visit.site.sessions.length, 1)

    for (const message of ['first', 'second']) {
      await visit.run((text) => clientErrors.report(text), message)
      await visit.goto(`/next?${message}`)
    }
    await visit.run(() => clientErrors.configure({ appVersion: '2.0.0' }))
    await visit.idle()
    assert.deepEqual([started(visit.site), firstCrashes(visit.site)], [['1.0.0', '2.0.0'], ['first']])

    const releases = await until(async () => {
      const { items } = await visit.admin.get(`/releases?app=${visit.app}`)
      return items.filter(({ sessions }) => sessions).length === 2 && items.some(({ crashFreeRate }) => crashFreeRate === 0) && items
    })
    assert.deepEqual(releases.map(({ appVersion, sessions, crashFreeRate }) => [appVersion, sessions, crashFreeRate]).sort(), [['1.0.0', 1, 0], ['2.0.0', 1, 1]])
  })

  test('a visit that begins signed out is counted after the sign-in', async (t) => {
    const visit = await startVisit(t, { open: false })
    for (const name of ['nobody', 'ada', 'bob']) await visit.goto(`/form/as/${name}`)
    assert.deepEqual(visit.site.sessions.map((session) => session.started), [true, true, false])
  })

  test('with sessions off nothing is counted, and a report keeps its user and its breadcrumbs', async (t) => {
    const visit = await startVisit(t, { attributes: 'data-sessions="false"' })
    await visit.run(() => clientErrors.report('uncounted'))
    const [{ userId, breadcrumbs }] = await visit.rows(1)
    assert.deepEqual([started(visit.site), firstCrashes(visit.site), userId, breadcrumbs.length], [[], [], 'ada', 1])
  })
}
