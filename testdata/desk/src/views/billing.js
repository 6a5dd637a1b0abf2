import { h, render } from 'preact'
import { button, show } from './inbox.js'

function Notice({ plan }) { //+
  return plan ? h('aside', null, `You are on ${plan}`) : null //+
} //+
//+
function Footer({ invoice }) {
  return h('footer', null, invoice.terms.text) // top:render-billing
}

function portal(account) {
  return new URL(account.portal).host // top:bad-url
}

function receipt(account) {
  return atob(account.receipt) // top:dom-exception
}

async function charge(account) {
  await new Promise((resolve) => setTimeout(resolve))
  return account.cards
    .filter((card) => card.valid)
    .at(0)
    .token.slice(-4) // top:async-chain
}

export function Billing() {
  const account = JSON.parse('{"portal":"billing","receipt":"%","cards":[]}')
  return h(
    'section',
    null,
    h(Notice, account), //+
    button('render-billing', () => render(h(Footer, { invoice: account }), document.createElement('div'))),
    button('bad-url', () => show(portal(account))),
    button('dom-exception', () => show(receipt(account))),
    button('async-chain', async () => show(await charge(account))),
  )
}
