// Offers the app's stored tokens. None is sent until the person has picked its account.
import { forgetPick, picked, signIn, storedAccounts } from './tokens.js'

const page = document.querySelector('.sign-in')

async function continueAs(account) {
  const refusal = await signIn(account)
  if (refusal) page.querySelector('output').textContent = refusal
  else location.replace(page.dataset.next)
}

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className })
  made.append(...children)
  return made
}

page.querySelector('.token').addEventListener('submit', (event) => {
  event.preventDefault()
  // People paste a token with the quotes of the browser's tools, or with its scheme.
  const pasted = event.target.elements[0].value.replace(/["'\s]/g, '')
  continueAs({ tokens: [pasted.replace(/^(authorization:)?bearer/i, '')] })
})

for (const account of storedAccounts()) {
  const { key, subject, name = subject } = account
  const button = element('button', 'primary', element('span', 'cut', name ? `Continue as ${name}` : 'Continue with this token'))
  button.addEventListener('click', () => continueAs(account))
  page.querySelector('.accounts').append(element('li', '', button, element('small', 'dim cut', `stored as ${key}`)))
}

// A session has ended with its token, but the app has a newer one for the same account.
const pick = picked()
if ('ended' in page.dataset && pick?.account && !pick.current) continueAs(pick.account)
else if (!pick?.account) forgetPick()
