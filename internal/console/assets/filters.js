// A filter applies as soon as it is chosen. An arrow key or a letter changes a closed list
// at every step, so then it waits for Enter or the Apply button.

const form = document.querySelector('.scope')
/** The list that had the focus is noted under this key, so that the next page can give it back. */
const focusKey = 'clienterrors.focus'
const opensList = (event) => event.altKey || [' ', 'Enter', 'F4', 'Tab'].includes(event.key)
let byKeyboard = false
let stepping = false

function apply(select) {
  if (byKeyboard) sessionStorage.setItem(focusKey, select.name)
  form.requestSubmit()
}

form?.addEventListener('pointerdown', () => (byKeyboard = stepping = false))
form?.addEventListener('keyup', () => (stepping = false))
form?.addEventListener('keydown', (event) => {
  byKeyboard = true
  stepping = !opensList(event)
  if (event.key !== 'Enter' || !event.target.matches('.pending select')) return
  event.preventDefault()
  apply(event.target)
})

form?.addEventListener('change', ({ target }) => {
  if (stepping) form.classList.add('pending')
  else apply(target)
})

// Versions and groups belong to one app, so they do not follow to another.
form?.addEventListener('formdata', ({ formData }) => {
  if (form.elements.app?.selectedOptions?.[0].defaultSelected !== false) return
  for (const name of ['appVersion', 'newIn', 'regressedIn', 'groupId']) formData.delete(name)
})

// After Back, a browser puts back what was chosen last, which is not what this page was counted by.
addEventListener('pageshow', () => {
  for (const filters of document.querySelectorAll('.scope, [role=search]')) filters.reset()
  form?.classList.remove('pending')
  form?.elements[sessionStorage.getItem(focusKey)]?.focus()
  sessionStorage.removeItem(focusKey)
})
