// Every page works without this script. It adds the copy and test buttons, and the keys.

/** Copies the text of the element that the button names, or of the one before it. */
async function copy(button) {
  const source = button.dataset.copy ? document.getElementById(button.dataset.copy) : button.previousElementSibling
  const label = (button.dataset.label ??= button.textContent)
  // A button that keeps its width does not move its neighbours under the pointer.
  button.style.minWidth = `${button.offsetWidth}px`
  try {
    await navigator.clipboard.writeText(source.textContent)
    button.textContent = 'Copied'
  } catch {
    // A page on plain HTTP has no clipboard, so the person copies the selection.
    source.closest('details')?.setAttribute('open', '')
    source.scrollIntoView({ block: 'nearest' })
    getSelection().selectAllChildren(source)
    button.textContent = 'Selected'
  }
  setTimeout(() => (button.textContent = label), 2000)
}

async function sendTestReport(button) {
  const home = button.dataset.testReport
  // It has no stack, which would be this script's and could never have a source map.
  const report = { scope: button.dataset.scope, errorName: 'Error', message: 'Test report for ada@example.com', route: location.pathname }
  const breadcrumbs = [
    { at: Math.round(performance.timeOrigin), type: 'navigation', text: location.pathname },
    { at: Date.now(), type: 'click', text: 'button.primary' },
  ]
  button.disabled = true
  try {
    const answer = await fetch(`${home}/test-report`, {
      method: 'POST',
      body: JSON.stringify({ ...report, breadcrumbs }),
    })
    if (!answer.ok) throw new Error(`the service answered ${answer.status}`)
    if (!(await answer.json()).accepted) throw new Error('too many reports, so try again in a minute')
    // The list of reports has it at once, while its group takes a moment.
    location.assign(`${home}/reports`)
  } catch (error) {
    button.nextElementSibling.textContent = `Not stored: ${error.message}.`
  }
  button.disabled = false
}

/** Moves the focus to the next or the previous element that matches the selector. */
function moveFocus(selector, step) {
  const elements = [...document.querySelectorAll(selector)]
  elements[Math.max(0, elements.indexOf(document.activeElement) + step)]?.focus()
}

function closeMenu() {
  const menu = document.querySelector('.menu[open]')
  if (menu?.contains(document.activeElement)) menu.querySelector('summary').focus()
  menu?.removeAttribute('open')
}

const pageKeys = new Map([
  ['/', () => document.querySelector('[type=search]')?.focus()],
  ['j', () => moveFocus('.rows .title', 1)],
  ['k', () => moveFocus('.rows .title', -1)],
  ['x', () => document.activeElement.closest('.rows li')?.querySelector('[type=checkbox]')?.click()],
  ['a', () => document.querySelector('.selection .primary')?.focus()],
  ['[', () => document.querySelector('[data-step=newer]')?.click()],
  [']', () => document.querySelector('[data-step=older]')?.click()],
])

const chartKeys = new Map([
  ['ArrowRight', () => moveFocus('.chart svg a', 1)],
  ['ArrowLeft', () => moveFocus('.chart svg a', -1)],
])

addEventListener('keydown', (event) => {
  const { key, target } = event
  if (key === 'Escape') closeMenu()
  if (event.ctrlKey || event.metaKey || event.altKey || target.matches('input:not([type=checkbox]), select, textarea')) return
  const action = pageKeys.get(key) ?? (target.closest('.chart svg') && chartKeys.get(key))
  if (!action) return
  event.preventDefault()
  action()
})

addEventListener('click', ({ target }) => {
  if (target.matches('[data-copy]')) copy(target)
  if (target.matches('[data-test-report]')) sendTestReport(target)
  if (!target.closest('.menu')) closeMenu()
})

// Back on a list, the keys go on from the row that was opened.
const cameFrom = URL.canParse(document.referrer) && new URL(document.referrer).pathname
if (cameFrom !== location.pathname && !document.querySelector('.crumbs')) {
  ;[...document.querySelectorAll('.rows .title')].find((link) => link.pathname === cameFrom)?.focus()
}

if (document.querySelector('[data-reload]')) setTimeout(() => location.reload(), 1500)

// A long search goes on by itself for as long as it has found nothing.
const restOfSearch = document.querySelector('[data-continue]')
if (restOfSearch) location.replace(restOfSearch.href)
