import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { connect } from 'node:net'
import { pipeline } from 'node:stream'
import { after, before, test } from 'node:test'
import { createServer } from 'node:tls'
import { startBrowser, startService, startSite, until } from './harness/index.js'

let service, chromium, site, tls, endpoint

/** Puts TLS in front of an origin: the Reporting API works over nothing else. */
async function startTLS(origin) {
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=127.0.0.1 -keyout - -out -'
  const pem = execFileSync('openssl', request.split(' '), { stdio: 'pipe' })
  const server = createServer({ key: pem, cert: pem }, (socket) => {
    pipeline(socket, connect(new URL(origin).port, '127.0.0.1'), socket, () => {})
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  return { origin: `https://127.0.0.1:${server.address().port}`, stop: () => server.close() }
}

before(async () => {
  service = await startService()
  site = await startSite(service)
  tls = await startTLS(site.origin)
  endpoint = `${service.path}/reporting?appVersion=1.4.2`
  chromium = await startBrowser({ args: ['--ignore-certificate-errors', '--short-reporting-delay'] })
  site.serve('/eval.js', 'eval("private")')
})

after(async () => {
  await chromium?.stop()
  tls?.stop()
  site?.stop()
  await service?.stop()
})

const violating = '<script>console.log("private")</script><script src="/eval.js?private"></script><img src="/a.png?private">'
const policy = `script-src 'self' 'report-sample'; img-src 'none'`

test('policy violations read and group alike by report-uri and report-to', async (t) => {
  site.serve('/by-uri', violating, { 'content-security-policy': `${policy}; report-uri ${endpoint}` })
  site.serve('/by-to', violating, {
    'content-security-policy': `${policy}; report-to default; report-uri ${endpoint}`,
    'reporting-endpoints': `default="${endpoint}"`,
  })
  const groups = []
  for (const [path, type] of [['/by-uri', 'application/csp-report'], ['/by-to', 'application/reports+json']]) {
    const user = await service.user()
    const page = await chromium.page(t, user)
    await page.goto(`${tls.origin}${path}?coupon=private`)
    const rows = await until(async () => {
      const rows = await user.reports(3)
      return rows.every((row) => row.groupId) && rows.sort((a, b) => (a.message < b.message ? -1 : 1))
    }, 'groups')

    assert.equal(site.posts.at(-1).headers['content-type'], type)
    assert.deepEqual(
      rows.map((row) => row.message.replace(/https:\S+/, 'ORIGIN')),
      ['img-src blocked ORIGIN', 'script-src blocked eval', 'script-src-elem blocked inline code'],
    )
    for (const row of rows) assert.deepEqual([row.scope, row.route, row.appVersion], ['csp-violation', path, '1.4.2'])
    assert.match(rows[1].stack, /\/eval\.js:1:1$/)
    assert.doesNotMatch(JSON.stringify(rows), /private/)
    groups.push(rows.map((row) => row.groupId))
  }
  assert.deepEqual(groups[0], groups[1])
  assert.equal(new Set(groups[0]).size, 3)
})

test('a crashed tab is reported', async (t) => {
  const user = await service.user()
  const page = await chromium.page(t, user)
  site.serve('/doomed', '<p>Cart</p>', { 'reporting-endpoints': `default="${endpoint}"` })
  await page.goto(`${tls.origin}/doomed?coupon=private`)
  const session = await page.context().newCDPSession(page)
  session.send('Page.crash').catch(() => {})

  const [row] = await user.reports(1)
  assert.deepEqual([row.scope, row.errorName, row.route], ['crash', 'PageCrash', '/doomed'])
  assert.ok(row.occurredAt)
})
