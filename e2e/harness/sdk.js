import assert from 'node:assert/strict'
import { after, before } from 'node:test'
import { snippet, startBrowser, startService, startSite } from './index.js'

/**
 * Runs a service and a browser for one test file. `other` is a second origin
 * that the service allows.
 */
export function sdkSuite(settings) {
  const suite = {
    /** Opens /app, with the script tag or the README's snippet and then `script`, for a new user on a site of its own. */
    async open(t, { attributes = '', script = '', headers, site, src, signedIn = true, withSnippet = false } = {}) {
      if (!site) {
        site = await startSite(suite.service)
        t.after(site.stop)
      }
      const user = await suite.service.user()
      const page = await suite.chromium.page(t, signedIn ? user : undefined)
      const uncaught = []
      const warnings = []
      page.on('pageerror', (error) => uncaught.push(error.message))
      page.on('console', (line) => line.type() === 'warning' && warnings.push(line.text()))
      site.serve('/app.js', script)
      const tag = withSnippet ? snippet(attributes) : `<script src="${src ?? suite.service.path}/sdk.js" ${attributes}></script>`
      await page.goto(`${site.serve('/app', `<!doctype html>${tag}<script src="/app.js"></script>`, headers)}?q=private#private`)

      /** The stored rows, once the page has nothing more to send. There must be exactly `count`. */
      const settled = async (count) => {
        await user.reports(count)
        await page.waitForFunction(() => !clientErrors.early)
        await page.evaluate(() => clientErrors.flush())
        const rows = await user.reports()
        assert.equal(rows.length, count, JSON.stringify(rows.map(({ message }) => message)))
        return rows
      }
      return { page, site, user, uncaught, warnings, settled }
    },
  }

  before(async () => {
    suite.other = await startSite()
    suite.service = await startService({ ALLOWED_ORIGINS: suite.other.origin, ...settings })
    suite.chromium = await startBrowser()
  })
  after(async () => {
    suite.other.stop()
    await suite.chromium?.stop()
    await suite.service?.stop()
  })
  return suite
}
