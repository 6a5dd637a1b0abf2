import { h } from 'preact'
import { depth, requireOpen } from '../lib/format.js'
import { button, show } from './inbox.js'

const queues = { 7: 'refunds', 81: 'hardware', 9034: 'late delivery' }

class Thread {
  constructor(id) {
    this.id = id
    this.state = 'closed'
    this.replies = [this]
    this.watchers = [] //+
  }

  route() {
    throw new Error(`No agent serves the queue ${queues[this.id]} today`) // top:unquoted-value
  }

  attachment() {
    throw new Error(`Attachment ${crypto.randomUUID()} of /tickets/${this.id} is ${this.id * 1.5} MB too large`) // top:ids
  }

  field() {
    return this.custom[queues[this.id]] // top:dynamic-key
  }

  watch(agent) { //+
    this.watchers.push(agent) //+
  } //+
//+
  assign(agent) {
    requireOpen(this).agent = agent
  }

  merge(other) {
    other.replies.push(...requireOpen(this).replies)
  }

  notify() {
    setTimeout(() => {
      const { channel } = this.owner //- top:timer
      const { channel, quiet } = this.owner //+ top:timer
      if (quiet) return //+
      show(channel)
    })
  }
}

export function Ticket({ id }) {
  const thread = new Thread(id)
  return h(
    'article',
    null,
    button('watch', () => thread.watch('me')), //+
    button('unquoted-value', () => thread.route()),
    button('ids', () => thread.attachment()),
    button('dynamic-key', () => show(thread.field())),
    button('invariant-assign', () => thread.assign('me')),
    button('invariant-merge', () => thread.merge(new Thread(1))),
    button('timer', () => thread.notify()),
    button('recursion', () => show(depth(thread))),
    button('rejected-object', () => Promise.reject({ code: 'LOCKED', ticket: Number(id) })),
    button('rejected-string', () => Promise.reject('Ticket ' + id + ' is being edited')),
  )
}
