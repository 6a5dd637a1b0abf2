// Every page works without this script, but for the copy and test buttons.

async function copy(button) {
  const code = button.previousElementSibling
  try {
    await navigator.clipboard.writeText(code.textContent)
    button.textContent = 'Copied'
  } catch {
    // A page on plain HTTP has no clipboard.
    getSelection().selectAllChildren(code)
    button.textContent = 'Selected'
  }
  setTimeout(() => (button.textContent = 'Copy'), 2000)
}

async function sendTestReport(button) {
  const home = button.dataset.testReport
  const { name, message, stack } = new Error('Test report for ada@example.com')
  button.disabled = true
  try {
    const answer = await fetch(`${home}/test-report`, {
      method: 'POST',
      body: JSON.stringify({ scope: 'console.test', errorName: name, message, stack, route: location.pathname }),
    })
    if (!answer.ok) throw new Error(`the service answered ${answer.status}`)
    if (!(await answer.json()).accepted) throw new Error('too many reports, so try again in a minute')
    location.assign(`${home}/reports`) // which has it at once, unlike the groups
  } catch (error) {
    button.nextElementSibling.textContent = `Not stored: ${error.message}.`
  }
  button.disabled = false
}

function moveRow(step) {
  const rows = [...document.querySelectorAll('.rows .title')]
  rows[Math.max(0, rows.indexOf(document.activeElement) + step)]?.focus()
}

const keys = new Map([
  ['/', () => document.querySelector('[type=search]')?.focus()],
  ['j', () => moveRow(1)],
  ['k', () => moveRow(-1)],
])

addEventListener('keydown', (event) => {
  if (!keys.has(event.key) || event.ctrlKey || event.metaKey || event.altKey || event.target.matches('input, select')) return
  event.preventDefault()
  keys.get(event.key)()
})

addEventListener('click', ({ target }) => {
  if (target.matches('[data-copy]')) copy(target)
  if (target.matches('[data-test-report]')) sendTestReport(target)
})

if (document.querySelector('[data-reload]')) setTimeout(() => location.reload(), 1500)
