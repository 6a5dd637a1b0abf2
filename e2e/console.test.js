import assert from 'node:assert/strict'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { after, before, test } from 'node:test'
import { startBrowser, startService, startSite, until } from './harness/index.js'

const shop = join(import.meta.dirname, '../testdata/shop')
let service, chromium, admin

before(async () => {
  ;[service, chromium] = await Promise.all([startService({ PER_USER_PER_MINUTE: '1000' }), startBrowser()])
  admin = await service.user({ admin: true })
})
after(() => Promise.all([chromium?.stop(), service?.stop()]))

/** A page that fails the test on a script error, a breach of the CSP or a request to anywhere else. */
async function open(t, user, options) {
  const page = await chromium.page(t, user, options)
  const faults = []
  page.on('pageerror', (error) => faults.push(error.message))
  page.on('console', (line) => /Content.Security.Policy/.test(line.text()) && faults.push(line.text()))
  page.on('request', (request) => request.url().startsWith(service.url) || faults.push(request.url()))
  t.after(() => assert.deepEqual(faults, []))
  return page
}

async function send(user, report, userAgent = 'test') {
  const headers = { authorization: `Bearer ${user.token}`, 'user-agent': userAgent }
  const answer = await fetch(service.url, { method: 'POST', headers, body: JSON.stringify(report) })
  assert.deepEqual(await answer.json(), { accepted: true })
}

/** The user's newest report, once it has a group. */
const grouped = (user) => until(async () => (await user.get('?limit=1')).items.find((report) => report.groupId))
const click = (page, role, name) => page.getByRole(role, { name, exact: true }).first().click()
const sees = (page, text) => page.getByText(text).first().waitFor()

test('a link leads from the empty console to a first group, and leaves no trace', async (t) => {
  const page = await open(t, undefined, { permissions: ['clipboard-read', 'clipboard-write'] })
  const link = await service.run('console')
  const ticket = new URL(link).searchParams.get('ticket')
  const referrers = []
  page.on('request', (request) => referrers.push(request.headers().referer))

  await page.goto(link)
  assert.equal(page.url(), `${service.url}/console`)
  await click(page, 'button', 'Copy')
  await sees(page, 'Copied')
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /^<script .*'\/qqq\/.*\/sdk\.js'.*<\/script>$/s)
  await click(page, 'button', 'Send a test report')
  await page.waitForURL('**/console/reports')
  await sees(page, 'Test report for [email]')
  await page.getByText('Finish setting up').click()
  await page.getByRole('heading', { name: 'Paste the snippet into your pages' }).waitFor()
  await click(page, 'link', 'Groups')
  await page.locator('.groups').getByText('Test report for [email]').waitFor()
  await page.locator('.groups .title').click()
  await sees(page, 'This report has no stack')
  assert.equal(await page.evaluate(() => document.cookie), '')

  await click(page, 'button', 'Sign out')
  await page.getByRole('heading', { name: 'Sign in' }).waitFor()
  await page.goto(link)
  await sees(page, 'That link did not sign you in')
  assert.ok(![page.url(), service.log(), ...referrers].join().includes(ticket))
  assert.ok(!service.log().includes('ticket='), 'the greeting shows a link to what is no terminal')
})

test('from DEGRADED to the line of code, and on to resolved and regressed', async (t) => {
  const user = await service.user()
  const captured = (await readFile(join(shop, 'reports.jsonl'), 'utf8')).trim().split('\n').map((line) => JSON.parse(line))
  const bug = captured.findLast((line) => line.bug === 'render-typeerror' && line.browser === 'chromium')
  for (const line of captured) await send(user, line.report, line.userAgent)
  await send(user, { ...bug.report, requestId: 'req-to-copy' }, bug.userAgent)
  const { id, groupId } = await grouped(user)

  const page = await open(t, admin, { permissions: ['clipboard-read', 'clipboard-write'] })
  await until(async () => {
    await page.goto(`${service.url}/console`)
    return (await page.locator('.state').textContent()) === 'DEGRADED'
  })
  await page.getByRole('list', { name: 'The groups of the last hour' }).getByRole('link').first().waitFor()
  await page.getByRole('link', { name: 'Skip the chart' }).focus()
  await page.keyboard.press('Tab')
  await page.keyboard.press('ArrowRight') // to the second bar, if the hour has just turned
  await page.keyboard.press('Enter')
  await page.waitForURL(/since=.*until=/)
  await page.keyboard.press('/')
  await page.keyboard.type('NAME')
  await page.keyboard.press('Enter')
  await page.waitForURL(/q=NAME/)
  assert.match(page.url(), /since=/)
  await page.keyboard.press('j')
  await page.keyboard.press('Enter')
  await page.waitForURL(`**/groups/${groupId}?q=NAME&since=*`)
  await sees(page, /No source map for assets\/index-.*\.js in version 1\.\d\.0/)

  const version = bug.report.appVersion
  await service.run('sourcemaps', 'upload', '--app-version', version, '--url', service.origin, '--token', admin.token, join(shop, version))
  await until(async () => (await admin.get(`/groups?q=${bug.origin.file}`)).items.some((group) => group.latestReportId === id))
  await page.reload()
  const line = page.locator('.source [aria-current]').first()
  assert.equal(await line.getAttribute('data-line'), String(bug.origin.line))
  assert.match(await line.innerText(), /author\.name/)
  assert.ok((await page.locator('.components').innerText()).includes(bug.origin.file))
  const libraryFrame = page.locator('.library .frame').first()
  assert.equal(await libraryFrame.isVisible(), false)
  await page.getByText('library frames').first().press('Enter')
  await libraryFrame.waitFor()

  await page.evaluate(() => scrollTo(0, 0))
  for (const [action, shown] of [['Ignore', '.badge.ignored'], ['Reopen', '.badge.new'], ['Resolve', '.badge.resolved']]) {
    // The second click of a slow double click lands on the page that the first one brought.
    const { x, y, width, height } = await page.getByRole('button', { name: action, exact: true }).boundingBox()
    await page.mouse.click(x + width / 2, y + height / 2)
    await page.locator(shown).waitFor()
    const underPointer = await page.evaluate((at) => document.elementFromPoint(...at).outerHTML, [x + width / 2, y + height / 2])
    assert.match(underPointer, new RegExp(`disabled="">${action}<`))
  }
  await click(page, 'button', 'Copy as Markdown')
  await sees(page, 'Copied')
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /^# `TypeError.*\n> +\d+ \|[^\n]*author\.name/s)
  await click(page, 'link', `Report ${id}`)
  await page.waitForURL(`**/reports/${id}?*`)
  await click(page, 'button', 'Copy')
  await sees(page, 'Copied')
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), 'req-to-copy')

  await send(user, { ...bug.report, appVersion: '1.2.0' }, bug.userAgent)
  await grouped(user)
  await click(page, 'link', 'Open its group')
  await page.locator('.badge.regressed').waitFor()
})

test('markup in every field stays text, and the longest text fits a phone', async (t) => {
  const markup = `"'><img src=x onerror=alert(1)>`
  const user = await service.user({ id: markup + 'W'.repeat(200) })
  const long = markup + 'W'.repeat(600)
  const stack = `${markup}\n    at ${long} (https://app.test/${long}.js:1:1)`
  const fields = ['scope', 'message', 'errorName', 'requestId', 'partType', 'renderType', 'appVersion', 'app', 'environment', 'errorCode']
  const lists = { tags: { [long]: long }, breadcrumbs: [{ at: Date.now(), type: 'click', text: long }] }
  await send(user, { ...Object.fromEntries(fields.map((field) => [field, long])), route: `/${long}`, stack, componentStack: stack, ...lists })
  const { id, groupId } = await grouped(user)

  const page = await open(t, admin, { viewport: { width: 360, height: 700 } })
  for (const path of ['', `?q=${encodeURIComponent(markup)}`, `/groups/${groupId}`, `/groups/${groupId}/users`, '/releases', '/reports', `/reports/${id}`]) {
    await page.goto(`${service.url}/console${path}`)
    assert.ok((await page.locator('main').innerText()).includes(markup), path)
    assert.equal(await page.locator('main img').count(), 0, path)
    for (const fontSize of ['100%', '200%']) {
      await page.evaluate((size) => (document.documentElement.style.fontSize = size), fontSize)
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, `${path} at ${fontSize}`)
    }
  }
})

test('a filter applies when it is chosen, and ticked groups merge', async (t) => {
  const user = await service.user()
  for (const app of ['mail', 'chat']) {
    for (const message of ['inbox is lost', 'folder has gone']) await send(user, { scope: 'test', message, app })
  }
  await grouped(user)

  const page = await open(t, admin)
  await page.goto(`${service.url}/console?period=7d`)
  await page.getByLabel('App', { exact: true }).selectOption('mail')
  await page.waitForURL(/period=7d&app=mail/)
  assert.equal(await page.getByRole('button', { name: 'Merge' }).isVisible(), false)
  for (const key of 'jxjx') await page.keyboard.press(key)
  await click(page, 'button', 'Merge')
  await sees(page, 'Merged into this group')
  assert.equal((await admin.get('/groups?app=mail')).total, 1)

  await page.getByText('With a note…').click()
  await page.getByLabel('Note').fill('One cause, in the sync')
  await page.getByLabel('First version with the fix').fill('2.0.0')
  await click(page, 'button', 'Save as resolved')
  await page.locator('.history').getByText('One cause, in the sync').waitFor()
  await click(page, 'button', 'Undo the merge')
  await sees(page, 'Merge undone')
  assert.equal((await admin.get('/groups?app=mail')).total, 2)
})

test('ticks last through searches, and end with the action', async (t) => {
  const user = await service.user()
  for (const message of ['kettle is cold', 'toaster has jammed', 'oven will not heat']) await send(user, { scope: 'test', message, app: 'kitchen' })
  await grouped(user)
  const page = await open(t, admin)
  for (const word of ['kettle', 'toaster']) {
    await page.goto(`${service.url}/console?app=kitchen&q=${word}`)
    await page.getByLabel('Select this page').check()
  }
  await sees(page, '2 selected, 1 not on this page')
  for (const key of ['Enter', 'a', 'Enter']) await page.keyboard.press(key) // the first, on a box, does nothing
  await sees(page, 'Resolved 2 groups.')
  assert.equal((await admin.get('/groups?app=kitchen&status=resolved')).total, 2)

  await page.goto(`${service.url}/console?app=kitchen&status=all&limit=1`)
  assert.equal(await page.locator('.selection').isVisible(), false)
  await page.getByLabel('Select this page').check()
  await page.getByLabel('All 3 that match').check()
  await click(page, 'button', 'Delete…')
  await click(page, 'button', 'Delete for good')
  await sees(page, 'Deleted 3 groups.')
  assert.equal((await admin.get('/groups?app=kitchen')).total, 0)
})

test('filters wait for Enter under the keys, leave a version with its app, and stay true after Back', async (t) => {
  const user = await service.user()
  for (const app of ['atlas', 'board']) await send(user, { scope: 'test', message: 'tile is lost', app, appVersion: `${app}@1` })
  await grouped(user)
  const page = await open(t, admin)
  const start = `${service.url}/console?app=atlas&appVersion=atlas%401`
  await page.goto(start)
  const app = page.getByLabel('App', { exact: true })
  await app.press('ArrowDown')
  await page.getByRole('button', { name: 'Apply' }).waitFor()
  assert.equal(page.url(), start)
  await page.keyboard.press('Enter')
  await page.waitForURL(/app=board/)
  assert.doesNotMatch(page.url(), /atlas/)
  await page.locator('[name=app]:focus').waitFor()

  await page.goBack()
  assert.equal(await app.inputValue(), 'atlas')
})

test('every part of a row opens it, and the way back leads to the same page of the list', async (t) => {
  const user = await service.user()
  for (const message of ['first', 'second']) await send(user, { scope: 'test', message, appVersion: '3.0' })
  const page = await open(t, user)
  await page.goto(`${service.url}/console/reports?limit=1`)
  await click(page, 'link', 'Next page')
  await page.waitForURL(/cursor=/)
  const secondPage = page.url()
  for (const part of await page.locator('.rows li > span:not(:empty)').all()) {
    await part.click({ force: true })
    await page.locator('.crumbs a').click()
    await page.waitForURL(secondPage)
    await page.locator('.rows .title:focus').waitFor()
  }
})

test('a user sees their own reports alone, in the colours that they prefer', async (t) => {
  const user = await service.user()
  await send(user, { scope: 'test', message: 'mine alone' })
  const page = await open(t, user)
  await page.goto(`${service.url}/console`)
  assert.deepEqual(await page.locator('.rows .title').allInnerTexts(), ['mine alone'])
  assert.equal(await page.getByRole('link', { name: 'Groups' }).count(), 0)

  const red = () => page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]))
  assert.ok((await red()) > 200)
  await page.emulateMedia({ colorScheme: 'dark' })
  assert.ok((await red()) < 50)
})

test("another origin's form changes nothing", async (t) => {
  const user = await service.user()
  await send(user, { scope: 'test', message: 'stays open' })
  const { groupId } = await grouped(user)
  const site = await startSite(service)
  t.after(() => site.stop())

  const page = await chromium.page(t, admin)
  await page.goto(site.serve('/', `<form method="post" action="${service.url}/console/groups/${groupId}"><button name="status" value="ignored">Go</button></form>`))
  await click(page, 'button', 'Go')
  await sees(page, 'This change was asked for by another site.')
  assert.equal((await admin.get(`/groups/${groupId}`)).status, 'open')
})
