// A report is stored under a user only if that user was signed in when its crash and its breadcrumbs happened.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { picker } from '../harness/seeded.js'

const attributes = 'data-retries="0"'
const down = { status: 502 }

const crash = (visit, message) => visit.run((text) => reportError(new Error(text)), message)
const step = (visit, text) => visit.run((crumb) => void clientErrors.addBreadcrumb(crumb), text)
const stepsOf = ({ breadcrumbs }) => (breadcrumbs ?? []).filter(({ type }) => type === 'custom').map(({ text }) => text)
const summary = (rows) => rows.map((row) => [row.message, row.userId, ...stepsOf(row)])

/** The ways in which the user changes. */
const signIn = {
  byForm: (visit, name) => visit.goto(`/form/as/${name}`),
  inThePage: (visit, name) => visit.run((path) => (document.documentElement.click(), fetch(path, { method: 'POST' }).then(() => {})), `/as/${name}`),
  // A browser with no desktop does not move the focus, so the page is told as it would be.
  inAnotherTab: (visit, name) =>
    visit.run(async (path) => {
      dispatchEvent(new Event('blur'))
      await window.unseenFetch(path)
      dispatchEvent(new Event('focus'))
    }, `/as/${name}`),
  async elsewhereAndBack(visit, name) {
    await visit.tab.goto(`${visit.site.origin}/as/${name}?${Math.random()}`)
    await visit.tab.leave(() => void setTimeout(() => history.back()))
  },
}

/** A change of which the page gets no sign. */
const signInUnseen = (visit, name) => visit.run((path) => window.unseenFetch(path).then(() => {}), `/as/${name}`)

export function ownerRules(startVisit, engine) {
  for (const sequence of [1, 2, 3]) {
    test(`no report has the wrong user or their breadcrumbs, and none is lost: random sequence ${sequence}`, async (t) => {
      const visit = await startVisit(t, { attributes })
      const pick = picker(sequence + engine.length * 10)
      const log = []
      const crashes = new Map()
      let user = 'ada'

      const actions = {
        async crash() {
          // The service refuses a signed-out page's crash, as it is set up here.
          if (user === 'nobody') return
          // What the snippet keeps is lost with the page.
          if (!(await visit.hasLoaded())) return
          const message = `crash ${log.length}`
          crashes.set(message, { user, mustKeepUser: !visit.site.outage })
          await crash(visit, message)
        },
        async signIn() {
          const [way, name] = [pick(Object.keys(signIn)), pick(['ada', 'bob', 'ada', 'bob', 'nobody'])]
          log.push(`${way} ${name}`)
          await signIn[way](visit, (user = name))
        },
        navigate: () => visit.goto(`/next?${log.length}`),
        reload: () => visit.tab.leave(() => void setTimeout(() => location.reload())),
        outage: () => void (visit.site.outage = visit.site.outage ? undefined : down),
      }
      for (let count = 0; count < 16; count++) {
        const name = pick(['crash', 'crash', 'crash', 'signIn', 'signIn', 'signIn', 'outage', 'outage', 'navigate', 'reload'])
        log.push(name)
        await actions[name]()
        await visit.idle()
        await step(visit, `by ${user}`)
      }
      visit.site.outage = undefined
      await signIn.byForm(visit, 'ada')

      const rows = await visit.settled(0)
      const story = `${log.join(', ')}\n${JSON.stringify(summary(rows))}`
      assert.deepEqual(rows.map(({ message }) => message).sort(), [...crashes.keys()].sort(), story)
      for (const row of rows) {
        const { user: owner, mustKeepUser } = crashes.get(row.message)
        assert.ok(row.userId === owner || (row.userId === null && !mustKeepUser), `${row.message} is ${owner}'s: ${story}`)
        assert.ok(stepsOf(row).every((text) => text === `by ${owner}`), `${row.message} has another's steps: ${story}`)
      }
    })
  }

  test('an early crash keeps its user and its breadcrumbs', async (t) => {
    const visit = await startVisit(t, { body: `<script>clientErrors.addBreadcrumb('booting'); throw new Error('early')</script>` })
    assert.deepEqual(summary(await visit.settled(1)), [['early', 'ada', 'booting']])
  })

  test("a crash just after a sign-in is the new user's, with their breadcrumbs alone", async (t) => {
    const visit = await startVisit(t, { attributes })
    await step(visit, 'by ada')
    await visit.run(async () => {
      document.documentElement.click()
      await fetch('/as/bob', { method: 'POST' })
      clientErrors.addBreadcrumb('by bob')
      reportError(new Error('seen'))
    })
    await visit.settled(1)
    await signInUnseen(visit, 'ada')
    await crash(visit, 'unseen')
    assert.deepEqual(summary(await visit.settled(2)), [['seen', 'bob', 'by bob'], ['unseen', 'ada']])
  })

  test("a page from the back/forward cache gives the next user neither the last one's report nor their breadcrumbs", async (t) => {
    const visit = await startVisit(t, { attributes })
    await step(visit, 'by ada')
    visit.site.outage = down
    await crash(visit, 'of ada')
    await visit.idle()
    await visit.run(() => (window.isCached = true))
    await visit.tab.goto(`${visit.site.origin}/as/bob`)
    visit.site.outage = undefined
    await visit.tab.leave(() => void setTimeout(() => history.back()))
    // Firefox caches no page that has a request open, as the one for this harness's commands is.
    if (engine !== 'Firefox') assert.ok(await visit.run(() => window.isCached))
    await step(visit, 'by bob')
    await crash(visit, 'of bob')
    const [[, ownerOfFirst], second] = summary(await visit.settled(2))
    assert.notEqual(ownerOfFirst, 'bob')
    assert.deepEqual(second, ['of bob', 'bob', 'by bob'])
  })

  test("a report that waits keeps its user through an outage and a reload, and is nobody's after an unseen change", async (t) => {
    const visit = await startVisit(t, { attributes })
    for (const [count, next] of [[1, 'ada'], [2, 'bob'], [3, 'nobody']]) {
      await signIn.byForm(visit, 'ada')
      visit.site.outage = down
      await step(visit, 'paying')
      await crash(visit, `before ${next}`)
      await visit.idle()
      await visit.goto('/next')
      await signInUnseen(visit, next)
      visit.site.outage = undefined
      await visit.settled(count)
    }
    assert.deepEqual(summary(await visit.rows()), [['before ada', 'ada', 'paying'], ['before bob', null, 'paying'], ['before nobody', null, 'paying']])
  })

  test("bob's crash in an outage is not ada's when she returns, however they change", async (t) => {
    const visit = await startVisit(t, { attributes })
    for (const [index, [way, change]] of Object.entries(signIn).entries()) {
      visit.site.outage = down
      await change(visit, 'bob')
      await visit.idle()
      await crash(visit, way)
      await visit.idle()
      await change(visit, 'ada')
      await visit.idle()
      visit.site.outage = undefined
      await visit.settled(index + 1)
      await visit.goto(`/next?${way}`)
    }
    assert.deepEqual(summary(await visit.rows()), Object.keys(signIn).map((way) => [way, null]))
  })

  test("a crash on a page that loaded in an outage is not the next user's", async (t) => {
    const visit = await startVisit(t, { open: false })
    visit.site.outage = down
    await visit.tab.goto(`${visit.site.origin}/app`)
    await crash(visit, 'with no SDK')
    await signInUnseen(visit, 'bob')
    visit.site.outage = undefined
    assert.deepEqual(summary(await visit.settled(1)), [['with no SDK', null]])
  })

  test('with tokens, a refresh keeps the user and their breadcrumbs, and a change of user does not', async (t) => {
    const visit = await startVisit(t, { attributes, open: false })
    const { ada, bob } = visit.tokens
    const renewed = await visit.site.service.run('token', 'ada', '--ttl', '7m')
    await visit.goto('/form/as/nobody')
    const as = async (token, user) => {
      await visit.run((settings) => clientErrors.configure(settings), { token, user })
      await visit.idle()
    }
    await as(ada, 7)
    await step(visit, 'by ada')
    visit.site.outage = down
    await crash(visit, 'before the refresh')
    await as(renewed, 7)
    visit.site.outage = undefined
    await visit.settled(1)
    await as(bob, null)
    await crash(visit, 'by bob')
    assert.deepEqual(summary(await visit.settled(2)), [['before the refresh', 'ada', 'by ada'], ['by bob', 'bob']])
  })
}
