const hasRecipe = location.search !== '?snippet'

function start(task) {
  if (task === 'missing') return new Worker('/missing.js')
  if (hasRecipe) return new Worker(new URL('./watched.js', import.meta.url), { type: 'module' })
  return new Worker(new URL('./worker.js', import.meta.url), { type: 'module' })
}

for (const button of document.querySelectorAll('button')) {
  button.onclick = () => {
    const worker = start(button.textContent)
    if (hasRecipe) {
      // recipe: Workers, 2
    }
    worker.onmessage = worker.onerror = ({ type }) => document.querySelector('output').append(`${type};`)
    worker.postMessage({ task: button.textContent, name: document.querySelector('input').value })
  }
}
