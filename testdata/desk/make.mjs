// Builds the app in src/ twice with each bundler, and captures its errors in real browsers.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import http from 'node:http'
import os from 'node:os'
import path from 'node:path'
import { text } from 'node:stream/consumers'
import { promisify } from 'node:util'
import esbuild from 'esbuild'
import webpack from 'webpack'

const here = import.meta.dirname
const work = fs.mkdtempSync(path.join(os.tmpdir(), 'desk-'))
const filesIn = (dir) => fs.readdirSync(dir, { recursive: true }).filter((f) => fs.statSync(path.join(dir, f)).isFile())
function write(file, data) {
  fs.mkdirSync(path.dirname(file), { recursive: true })
  fs.writeFileSync(file, data)
}

// A line marked //- is in the first release alone, and one marked //+ in the second.
// "top:BUG" marks a bug's top frame, and "firefox-top:BUG" where that differs in Firefox.
function checkOut(root, without) {
  const origins = {}
  const visits = []
  for (const file of filesIn(`${here}/src`)) {
    const lines = fs.readFileSync(`${here}/src/${file}`, 'utf8').split('\n').filter((line) => !line.includes(without))
    lines.forEach((line, i) => {
      for (const [mark] of line.matchAll(/\S*top:\S+/g)) origins[mark] = { file: `src/${file}`, line: i + 1 }
      const bug = line.match(/button\('(?!watch)(.*?)'/)?.[1]
      const ids = ['unquoted-value', 'ids', 'dynamic-key', 'rejected-string'].includes(bug) ? [7, 81, 9034] : [7]
      const routes = file.endsWith('ticket.js') ? ids.map((id) => `/tickets/${id}`) : [`/${path.basename(file, '.js')}`]
      if (bug) visits.push(...routes.map((route) => ({ bug, route })))
    })
    write(`${root}/src/${file}`, lines.map((line) => line.replace(/ ?\/\/[-+ ].*|\/\/[-+]$| \/\/[-+]$/, '')).join('\n'))
  }
  fs.cpSync(`${here}/node_modules/preact`, `${root}/node_modules/preact`, { recursive: true })
  return { origins, visits }
}

const bundlers = {
  // Numbered chunks and hidden maps. Preact is in main.
  webpack: (root, VERSION) =>
    promisify(webpack)({
      mode: 'production',
      context: root,
      entry: './src/main.js',
      devtool: 'hidden-source-map',
      output: { path: `${root}/dist`, filename: 'js/[name].[contenthash:8].js', publicPath: '/cdn/', uniqueName: 'desk' },
      plugins: [new webpack.DefinePlugin({ VERSION })],
    }),
  // Modules, with the shared code and Preact in chunk-HASH.js.
  esbuild: (root, VERSION) =>
    esbuild.build({
      absWorkingDir: root,
      entryPoints: ['src/main.js'],
      entryNames: '[name]-[hash]',
      outdir: 'dist',
      define: { VERSION },
      format: 'esm',
      ...{ bundle: true, splitting: true, minify: true, sourcemap: true },
    }),
}

// The server is the browsers' proxy too, so nothing leaves the machine.
const browsers = {
  chromium: (url, profile) =>
    spawn('chromium', [
      ...['--headless', '--disable-gpu', '--no-first-run', '--disable-background-networking', '--disable-component-update'],
      ...(process.getuid() === 0 ? ['--no-sandbox'] : []),
      ...[`--proxy-server=${url.host}`, `--user-data-dir=${profile}`, '--remote-debugging-port=0', url.href],
    ], { stdio: 'ignore' }),
  firefox(url, profile) {
    const proxy = { type: 1, http: url.hostname, http_port: +url.port, ssl: url.hostname, ssl_port: +url.port, failover_direct: false, allow_bypass: false }
    const prefs = Object.entries(proxy).map(([name, value]) => [`network.proxy.${name}`, value])
    prefs.push(['network.connectivity-service.enabled', false], ['network.captive-portal-service.enabled', false], ['network.trr.mode', 5])
    write(`${profile}/user.js`, prefs.map((pref) => `user_pref(${JSON.stringify(pref).slice(1, -1)});\n`).join(''))
    return spawn('firefox-esr', ['--headless', '--no-remote', '--profile', profile, url.href], { stdio: 'ignore' })
  },
}

async function capture(browser, root, { origins, visits }) {
  const captured = []
  const next = () => {
    const visit = visits[captured.length]
    return visit ? `${visit.route}?visit=${captured.length}#${visit.bug}` : '/done'
  }
  const main = filesIn(`${root}/dist`).find((file) => /main.*\.js$/.test(file))
  const server = http.createServer(async (request, response) => {
    const { url } = request
    if (url === '/report') {
      const { bug } = visits[captured.length]
      const report = JSON.parse(await text(request))
      report.stack &&= report.stack.replaceAll(`http://${request.headers.host}`, 'https://desk.test').slice(0, 4000)
      const origin = (report.stack && (origins[`${browser}-top:${bug}`] ?? origins[`top:${bug}`])) || null
      captured.push({ bug, userAgent: request.headers['user-agent'], report, origin })
      response.end(next())
    } else if (url === '/done') server.emit('done')
    else if (url === '/api/drop' || !url.startsWith('/')) request.socket.destroy()
    else if (url.startsWith('/api/status/')) response.writeHead(+url.slice(-3)).end()
    else if (url.startsWith('/cdn/')) response.setHeader('Content-Type', 'text/javascript').end(fs.readFileSync(`${root}/dist/${url.slice(5)}`))
    else response.setHeader('Content-Type', 'text/html').end(`<body><script type="module" src="/cdn/${main}"></script>`)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const child = browsers[browser](new URL(next(), `http://127.0.0.1:${server.address().port}`), `${root}/${browser}`)
  try {
    await once(server, 'done', { signal: AbortSignal.timeout(600_000) })
  } finally {
    child.kill()
    await once(child, 'exit')
    server.close().closeAllConnections()
  }
  return captured
}

for (const [bundler, build] of Object.entries(bundlers)) {
  const captured = []
  fs.rmSync(`${here}/${bundler}`, { recursive: true, force: true })
  for (const [version, without] of [['2.3.0', '//+'], ['2.4.0', '//-']]) {
    const root = `${work}/${bundler}-${version}`
    const release = checkOut(root, without)
    await build(root, JSON.stringify(version))
    for (const browser in browsers) captured.push(...(await capture(browser, root, release)))
    for (const file of filesIn(`${root}/dist`).filter((name) => name.endsWith('.map'))) {
      const map = JSON.parse(fs.readFileSync(`${root}/dist/${file}`, 'utf8'))
      map.sourcesContent = map.sourcesContent.map((source, i) => (/node_modules|webpack\//.test(map.sources[i]) ? null : source))
      write(`${here}/${bundler}/${version}/${file}`, JSON.stringify(map))
    }
  }
  write(`${here}/${bundler}/reports.jsonl`, captured.map((line) => JSON.stringify(line) + '\n').join(''))
}
fs.rmSync(work, { recursive: true, maxRetries: 5 })
