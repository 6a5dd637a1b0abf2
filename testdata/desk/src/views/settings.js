import { h, render } from 'preact'
import { ValidationError } from '../lib/errors.js'
import { button, show } from './inbox.js'

function saveProfile(form) {
  show('Saving') //+
  if (!form.email) throw new ValidationError('email') // top:subclass-email
}

function saveTeam(form) {
  if (!(form.seats > 0)) throw new ValidationError('seats') // top:subclass-seats
}

function Signature({ agent }) {
  return h('p', null, agent.signature.text) // top:render-settings
}

function listShortcuts(form) {
  for (const key of form.count) show(key) // top:not-iterable
}

function applyTheme(form) { //-
function applyColors(form) { //+
  form.theme.activate() // top:not-a-function
}

export function Settings() {
  const form = JSON.parse('{"theme":{},"count":3}')
  return h(
    'form',
    { onSubmit: (event) => event.preventDefault() },
    button('subclass-email', () => saveProfile(form)),
    button('subclass-seats', () => saveTeam(form)),
    button('render-settings', () => render(h(Signature, { agent: form }), document.createElement('div'))),
    button('not-iterable', () => listShortcuts(form)),
    button('not-a-function', () => applyTheme(form)), //-
    button('not-a-function', () => applyColors(form)), //+
    button('undefined-global', () => deskAnalytics.track('saved')), // top:undefined-global
  )
}
