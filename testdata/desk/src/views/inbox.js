import { h, render } from 'preact'
import { ping, readDraft, request } from '../lib/api.js'
import { formatDay, initials } from '../lib/format.js'
import { plural } from '../lib/format.js' //+

export const button = (id, onClick) => h('button', { id, onClick }, id)
export const show = (text) => (document.title = text)

function countUnread(folder) {
  const label = folder.title.toUpperCase()
  return label + folder.unread.length // top:length-unread
}

function countStarred(folder) { //+
  return folder.starred.length + ' starred' //+ top:length-starred
} //+
//+
function countTags(folder) {
  show('Counting') //+
  return folder.tags.length > 3 ? 'many' : 'few' // top:length-tags
}

function openedOn(ticket) {
  return 'Opened ' + formatDay(ticket.opened)
}

function dueOn(ticket) {
  const day = formatDay(ticket.due)
  return ticket.urgent ? day + '!' : day
}

async function loadTickets() {
  show((await request('tickets', 'status/500')).length)
}

async function loadAgents() {
  show((await request('agents', 'status/503')).length)
}

function mountPreview() {
  render(h('p', null, 'Preview'), document.getElementById('preview')) // top:vendor-top
}

export function Inbox() {
  const folder = JSON.parse('{"title":"Inbox"}')
  return h(
    'main',
    null,
    h('h1', null, plural(3, 'ticket')), //+
    button('length-unread', () => show(countUnread(folder))),
    button('length-starred', () => show(countStarred(folder))), //+
    button('length-tags', () => show(countTags(folder))),
    button('date-opened', () => show(openedOn(folder))),
    button('date-due', () => show(dueOn(folder))),
    button('initials', () => show(initials(folder))),
    button('http-tickets', loadTickets),
    button('http-agents', loadAgents),
    button('network', ping),
    button('bad-json', () => show(readDraft('{"subject": "Pri'))),
    button('vendor-top', mountPreview),
  )
}
