import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { after, before, test } from 'node:test'
import { startBrowser, startService, startSite, until } from './harness/index.js'

const providerScript = join(import.meta.dirname, '../internal/signin/testprovider/provider.js')
let service, site, chromium, provider, sharedPage

before(async () => {
  // The provider is on another site than the console, as it is in practice, so that SameSite applies.
  const placeholder = await startSite()
  const issuer = placeholder.origin.replace('127.0.0.1', 'localhost')
  placeholder.stop()
  site = await startSite()
  ;[service, chromium] = await Promise.all([
    startService({
      URL: site.origin,
      ADMINS: 'ada@example.com,grace',
      CONSOLE_OIDC_ISSUER: issuer,
      CONSOLE_OIDC_CLIENT_ID: 'console',
      CONSOLE_OIDC_CLIENT_SECRET: 'not a secret',
    }),
    startBrowser(),
  ])
  site.service = service
  const home = `${site.origin}${service.path}/console`
  sharedPage = `${home}/reports?q=cart+%26+till&appVersion=1.0`
  provider = spawn(process.execPath, [providerScript, new URL(issuer).host, `${home}/sign-in/callback`], { stdio: 'ignore' })
  await until(() => fetch(`${issuer}/jwks`).then((answer) => answer.ok, () => false), 'the provider')

  const { token } = await service.user()
  const body = JSON.stringify({ scope: 'test', message: 'the cart & till broke', appVersion: '1.0' })
  await fetch(service.url, { method: 'POST', headers: { authorization: `Bearer ${token}` }, body })
})

after(() => {
  site?.stop()
  return Promise.all([provider?.kill() && once(provider, 'exit'), chromium?.stop(), service?.stop()])
})

/** Opens the shared page in a new browser, after the app has put these values in its localStorage. */
async function arrive(t, stored = {}) {
  const page = await chromium.page(t)
  await page.route('https://**', (route) => route.abort()) // the provider's pages ask for a web font
  const faults = []
  page.on('pageerror', (error) => faults.push(error.message))
  page.on('console', (line) => /Content.Security.Policy/.test(line.text()) && faults.push(line.text()))
  t.after(() => assert.deepEqual(faults, []))
  await page.goto(site.serve('/app', '<title>App</title>'))
  await page.evaluate((values) => Object.assign(localStorage, values), stored)
  await page.goto(sharedPage)
  return page
}

async function seesSharedPage(page, name) {
  await page.getByText('the cart & till broke').first().waitFor()
  assert.equal(page.url(), sharedPage)
  await page.getByRole('banner').getByText(name).waitFor()
}

async function signInAtProvider(page, login) {
  await page.getByRole('link', { name: 'Sign in with localhost' }).click()
  await page.locator('[name=login]').fill(login)
  await page.locator('[name=password]').fill('any')
  await page.getByRole('button', { name: 'Sign-in' }).click()
  await page.getByRole('button', { name: 'Continue' }).click()
}

test('the provider signs an admin in, after it has refused someone else', async (t) => {
  const page = await arrive(t)
  await signInAtProvider(page, 'bob')
  await page.getByText('Your account is not one of the admins').waitFor()
  await signInAtProvider(page, 'ada')
  await seesSharedPage(page, 'Ada Lovelace')

  const cookies = await page.context().cookies(sharedPage)
  await page.getByRole('button', { name: 'Sign out' }).click()
  await page.getByRole('heading', { name: 'Sign in' }).waitFor()
  await page.context().addCookies(cookies)
  assert.equal((await page.goto(sharedPage)).status(), 401)
})

test("the token in the app's localStorage signs its owner in, once it is picked", async (t) => {
  const { token } = await service.user({ id: 'grace' })
  const postsBefore = site.posts.length
  const page = await arrive(t, { theme: 'dark', auth: JSON.stringify({ session: { access_token: token } }), refresh_token: 'r'.repeat(32) })
  const offered = page.getByRole('button', { name: /^Continue/ })
  assert.deepEqual(await offered.allTextContents(), ['Continue as grace'])
  assert.equal(site.posts.length, postsBefore)
  await offered.click()
  await seesSharedPage(page, 'grace')
})

test("a picked token's session follows the app's storage: it is renewed, and ends with the app's sign-out", async (t) => {
  const shortLived = await service.run('token', 'grace', '--ttl', '5m')
  const page = await arrive(t, { token: shortLived })
  await page.getByRole('button', { name: 'Continue as grace' }).click()
  await seesSharedPage(page, 'grace')
  const app = await page.context().newPage()
  await app.goto(`${site.origin}/app`)

  const renewal = page.waitForResponse('**/console/session')
  await app.evaluate((token) => localStorage.setItem('token', token), (await service.user({ id: 'grace' })).token)
  assert.equal((await renewal).status(), 204)

  // A session that has expired while no page was open is renewed too.
  await page.goto('about:blank')
  await page.context().clearCookies({ name: 'clienterrors_console' })
  await app.evaluate((token) => localStorage.setItem('token', token), await service.run('token', 'grace', '--ttl', '3h'))
  await page.goto(sharedPage, { waitUntil: 'commit' })
  await seesSharedPage(page, 'grace')

  await app.evaluate((token) => localStorage.setItem('token', token), (await service.user({ id: 'next' })).token)
  await page.getByRole('button', { name: 'Continue as next' }).waitFor()
  assert.equal((await page.goto(sharedPage)).status(), 401)
})

test('a pasted token signs in, and a bad one says why', async (t) => {
  const page = await arrive(t)
  const paste = async (text) => {
    await page.getByLabel('Access token').fill(text)
    await page.keyboard.press('Enter')
  }
  await paste('nonsense')
  await page.getByText('The token or session is not valid').waitFor()
  await paste(` "Bearer ${(await service.user({ id: 'grace' })).token}" `)
  await seesSharedPage(page, 'grace')
})

test('a link that is opened in another tab leads to the shared page', async (t) => {
  const tab = await (await arrive(t)).context().newPage()
  await tab.goto(await service.run('console'))
  await seesSharedPage(tab, 'Admin (by link)')
})
