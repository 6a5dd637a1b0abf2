import { invariant } from './errors.js'

export function plural(n, word) { //+
  return `${n} ${word}${n === 1 ? '' : 's'}` //+
} //+
//+
export function formatDay(value) {
  return new Date(value).toISOString().slice(0, 10) // top:date-opened top:date-due
}

export function initials(person) {
  return person.name // firefox-top:initials
    .split(' ') // top:initials
    .map((part) => part[0])
    .join('')
}

export function requireOpen(ticket) {
  invariant(ticket.state === 'open', 'the ticket is closed')
  return ticket
}

export function depth(node) {
  return 1 + deepest(node.replies)
}

function deepest(nodes) {
  let most = 0
  for (const node of nodes) most = Math.max(most, depth(node))
  return most
}
