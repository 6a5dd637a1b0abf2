// Groups that are ticked stay ticked through other pages and searches, until something is done
// with them. The tab's storage keeps their ids.

const storageKey = 'clienterrors.selection'
const form = document.querySelector('.groups')
const boxes = [...document.querySelectorAll('.groups .tick [name=group]')]
const wholePage = form?.querySelector('[data-tick-page]')
const allThatMatch = form?.elements.all
let ids = new Set()

/** Stores the selection, and makes the form show and send it. */
function show() {
  sessionStorage.setItem(storageKey, JSON.stringify([...ids]))
  if (!form) return
  for (const box of boxes) box.checked = allThatMatch.checked || ids.has(box.value)
  wholePage.checked = boxes.length > 0 && boxes.every((box) => box.checked)

  const elsewhere = allThatMatch.checked ? [] : [...ids].filter((id) => !boxes.some((box) => box.value === id))
  Object.assign(form.querySelector('[data-elsewhere]'), { value: elsewhere.join(), disabled: elsewhere.length === 0 })
  const count = `${ids.size} selected${elsewhere.length ? `, ${elsewhere.length} not on this page` : ''}`
  form.querySelector('.selection output').textContent = allThatMatch.checked ? `${allThatMatch.dataset.total} selected` : count
}

form?.addEventListener('change', ({ target }) => {
  if (target === allThatMatch) return show()
  allThatMatch.checked = false
  for (const box of boxes) {
    if (target === wholePage ? wholePage.checked : box.checked) ids.add(box.value)
    else ids.delete(box.value)
  }
  show()
})

form?.querySelector('[data-clear]').addEventListener('click', () => {
  ids.clear()
  allThatMatch.checked = false
  show()
  wholePage.focus()
})

// Only a page that follows a finished action ends the selection, so a refusal does not lose it.
const actionIsDone = document.querySelector('[data-done]') && performance.getEntriesByType('navigation')[0].type === 'navigate'
if (actionIsDone) sessionStorage.removeItem(storageKey)

addEventListener('pageshow', () => {
  ids = new Set(JSON.parse(sessionStorage.getItem(storageKey)))
  show()
})
