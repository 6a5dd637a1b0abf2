import { h, render } from 'preact'
import { install } from './report.js'
import { Inbox } from './views/inbox.js'
import { Ticket } from './views/ticket.js'
import { flags } from './lib/flags.js' //+

const views = {
  inbox: async () => Inbox,
  tickets: async () => Ticket,
  settings: async () => (await import('./views/settings.js')).Settings,
  billing: async () => (await import('./views/billing.js')).Billing,
}

async function start() {
  install()
  window.deskFlags = flags(location.search) //+
  const [, section, id] = location.pathname.split('/')
  render(h(await views[section](), { id }), document.body)
  document.getElementById(location.hash.slice(1)).click()
}

start()
